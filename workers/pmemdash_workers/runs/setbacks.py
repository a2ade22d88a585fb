"""Where a run goes when a step does not work.

Up to the end of the benchmark, a setback fails the run, unless the host is only silent for a while. Wrapping up is
tried for ever, since the machine is held until it is clean; the run itself ends when patience does.
"""

import time

from sqlalchemy.orm import Session

from pmemdash.core.schemas import Failure
from pmemdash.core.settings import get_settings
from pmemdash.runs import holds
from pmemdash.runs.log import write_log
from pmemdash.runs.models import Run
from pmemdash.runs.steps import CANCELLABLE, FINAL, Step
from pmemdash_workers.runs.context import Next
from pmemdash_workers.runs.outcomes import finish, set_outcome

_BRIEF_PATIENCE_S = 30  # when no result is at stake
_LONGEST_RETRY_S = 30


def wind_down(run: Run) -> Next:
    return Next(Step.STOP if any(member.work_dir or member.on_host for member in run.targets) else Step.CLEAN_UP)


def after_setback(db: Session, run: Run, failure: Failure, *, passing: bool) -> Next:
    step = Step(run.step or Step.INGEST)
    if step == Step.INGEST:
        return _give_up_parsing(db, run, failure)
    if step in CANCELLABLE and not passing:
        set_outcome(db, run, "failed", failure)
        return wind_down(run)

    if "trouble_since" not in run.progress:
        write_log(db, run, f"{failure.message} {failure.output or ''} Trying again.".replace("  ", " "), "error")
    since = run.progress.get("trouble_since", time.time())
    if time.time() > _end_of_patience(run, step, since) and run.status not in FINAL:
        if step == Step.CLEAN_UP:
            return Next(Step.INGEST)
        set_outcome(db, run, "failed", failure)
        if step in CANCELLABLE:
            if any(member.work_dir for member in run.targets):
                finish(db, run)
            return wind_down(run)
        finish(db, run)
    delay_s = min(max((time.time() - since) / 4, 1), _LONGEST_RETRY_S)
    return Next(step, delay_s, run.progress | {"trouble_since": since}, failure.message)


def _end_of_patience(run: Run, step: Step, since: float) -> float:
    patience_s = get_settings().patience_s
    if step in (Step.CHECK, Step.CLEAN_UP) or run.outcome is not None:
        return since + min(patience_s, _BRIEF_PATIENCE_S)
    # The benchmark needs no connection, so the wait starts when it should have ended.
    expected_end: float = run.progress.get("expected_end", since)
    return max(since, expected_end) + patience_s


def after_crashes(db: Session, run: Run, failure: Failure) -> Next:
    """A step that keeps killing its worker is not tried again, unless the machine depends on it."""
    if run.step in (Step.COLLECT, Step.TEAR_DOWN):
        set_outcome(db, run, "failed", failure)
        return Next(Step.CLEAN_UP)
    return after_setback(db, run, failure, passing=False)


def _give_up_parsing(db: Session, run: Run, failure: Failure) -> Next:
    if run.status in FINAL and run.trial_count:
        message = f"Parsing again failed, so these figures are the earlier ones. {failure.message}"
        run.findings = [*run.findings, {"code": "stale_figures", "severity": "error", "message": message}]
    set_outcome(db, run, "failed", failure)
    finish(db, run)
    return Next(Step.CLEAN_UP if holds.is_holding(db, run) else None)
