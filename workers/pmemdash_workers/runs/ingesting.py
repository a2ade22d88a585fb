"""The last step: parse the files, and say how the run ended."""

from collections.abc import Sequence

from sqlalchemy import update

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
        files = ingest.result_files(db, run)
    readings = ingest.read_all(files)
    with context.edit() as (db, run):
        if run.kind == "upload":  # its outcome is only what its files say, and a hint can change that
            run.outcome = run.failure = None
        trials = ingest.save(db, run, readings)
        failure = _judge(run, readings, trials)
        set_outcome(db, run, "failed" if failure else "succeeded", failure)
        if run.outcome != "succeeded":
            run.headline = None
            db.execute(update(DataSet).where(DataSet.run_id == run.id).values(sound=False))
        finish(db, run)
        # Results do not wait for a host that went silent before it was cleaned up.
        return Next(Step.CLEAN_UP if holds.is_holding(db, run) else None)


def _judge(run: Run, readings: ingest.Readings, trials: Sequence[Trial]) -> Failure | None:
    parsed = [reading for reading in readings.values() if isinstance(reading, Parsed)]
    errors = [str(reading) for reading in readings.values() if isinstance(reading, ParseError)]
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
