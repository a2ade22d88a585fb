"""The last step: parse the files, and say how the run ended."""

from collections.abc import Sequence

from sqlalchemy import update
from sqlalchemy.orm import Session

from pmemdash.core.leases import now_of
from pmemdash.core.schemas import Failure
from pmemdash.formats.base import Parsed, ParseError
from pmemdash.results import ingest
from pmemdash.results.models import Trial
from pmemdash.runs import holds
from pmemdash.runs.models import DataSet, Run
from pmemdash.runs.steps import Step
from pmemdash_workers.runs.context import Next, RunContext
from pmemdash_workers.runs.outcomes import finish, set_outcome


def ingest_files(context: RunContext) -> Next:
    with context.edit() as (db, run):
        files = ingest.result_files(db, [run.id])
    readings = ingest.read_all(files)
    with context.edit() as (db, run):
        conclude(db, [run], readings)
        # Results do not wait for a host that went silent before it was cleaned up.
        return Next(Step.CLEAN_UP if holds.is_holding(db, run) else None)


def conclude(db: Session, runs: Sequence[Run], readings: ingest.Readings) -> None:
    """The runs must be locked."""
    for run in runs:
        if run.kind == "upload":  # its outcome is only what its files say, and a hint can change that
            run.outcome = run.failure = None
    ingested, now = ingest.save(db, runs, readings), now_of(db)
    for one in ingested:
        run, failure = one.run, _judge(one.run, one.readings, one.trials)
        set_outcome(db, run, "failed" if failure else "succeeded", failure)
        if run.outcome != "succeeded":
            run.headline = None
            db.execute(update(DataSet).where(DataSet.run_id == run.id).values(sound=False))
        run.finished_at = run.finished_at or now  # a plain value, so that all rows go in one statement
        finish(db, run)


def _judge(run: Run, readings: Sequence[Parsed | ParseError], trials: Sequence[Trial]) -> Failure | None:
    parsed = [reading for reading in readings if isinstance(reading, Parsed)]
    errors = [str(reading) for reading in readings if isinstance(reading, ParseError)]
    reasons = [trial.invalid_reason for trial in trials if trial.invalid_reason]

    def failure(code: str, message: str, advice: str) -> Failure:
        return Failure(code=code, step=Step.INGEST, message=message, advice=advice)

    owes_result = run.kind == "launch" and (run.definition is None or run.definition["numbers"])
    if owes_result and not any(each.results for each in parsed):
        message = errors[0] if errors else f"{run.workload} ended well, but left no result."
        return failure("no_result", message, "Look at its console, among the run's files.")
    # A command that ends within a second leaves the collectors' files empty, and may have had nothing else to leave.
    if errors and not parsed and (run.definition is None or run.definition["results"]):
        more = f" The other {len(errors) - 1} files cannot be read either." if len(errors) > 1 else ""
        advice = "The file is kept as it came. If a hint would help, add it on the run's page."
        return failure("unreadable_file", errors[0] + more, advice)
    if reasons and (run.kind == "launch" or len(reasons) == len(trials)):
        return failure("benchmark_failed", reasons[0], "Its numbers are shown, but take part in no comparison.")
    return None
