"""Work that is taken back when it fails."""

from collections.abc import Callable

from pmemdash.core.schemas import Failure
from pmemdash_workers.errors import HostError
from pmemdash_workers.jobs.context import Cancelled, JobContext, failure_of

Step = Callable[[JobContext], None]
Undo = Callable[[JobContext], str]  # returns a sentence on how things stand now


def all_or_nothing(context: JobContext, work: Step, undo: Undo, if_stuck: str) -> None:
    """The failure is stored before the undoing starts, so a worker that takes over goes on undoing."""
    if "failure" not in context.progress:
        try:
            if context.job.cancel_requested and not context.progress:
                raise Cancelled
            work(context)
        except Exception as error:
            context.remember(failure=failure_of(error).model_dump())
        else:
            return

    failure = Failure.model_validate(context.progress["failure"])
    context.say("Undoing what was done.")
    try:
        aftermath = undo(context)
    except Exception as error:
        aftermath = f"Undoing it failed too: {failure_of(error).message} {if_stuck}"
    raise HostError(failure.code, f"{failure.message.rstrip('.')}. {aftermath}", failure.advice, failure.output)
