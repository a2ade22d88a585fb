"""Following runs to their end, and what their end means for the exit status."""

from typing import TYPE_CHECKING

from pmemdash.cli.errors import CommandError, ExitStatus, Interrupted
from pmemdash.cli.output import Document
from pmemdash.cli.polling import poll
from pmemdash.cli.views.progress import RunProgress
from pmemdash.cli.views.runs import has_ended

if TYPE_CHECKING:
    from pmemdash.cli.api import Api


def runs_of(document: Document) -> list[Document]:
    """Of a batch's document, or of a run's."""
    runs: list[Document] = document.get("runs", [document])
    return runs


def follow(api: "Api", document: Document, timeout_s: float | None) -> Document:
    """The document of a run or a batch, once all of it has ended. An error on the way carries its last known state."""
    if all(map(has_ended, runs_of(document))):
        return document
    path = ("batches", document["batch"]) if "runs" in document else ("runs", document["id"])
    try:
        with RunProgress() as progress:
            progress.show(runs_of(document))
            for latest in poll(api, *path, timeout_s=timeout_s):
                document = document | latest
                progress.show(runs_of(document))
                if all(map(has_ended, runs_of(document))):
                    break
    except KeyboardInterrupt:
        raise Interrupted("interrupted", f"Stopped waiting. {_how_to_resume(document)}", document) from None
    except CommandError as error:
        raise type(error)(error.code, f"{error.detail} {_how_to_resume(document)}", document) from error
    return document


def handle(document: Document) -> str:
    """What `show` and `cancel` take to find this run or batch again."""
    runs = runs_of(document)
    return str(runs[0]["number"] if len(runs) == 1 else document["batch"])


def _how_to_resume(document: Document) -> str:
    runs = runs_of(document)
    subject = f"Run {runs[0]['number']}" if len(runs) == 1 else "The batch"
    lines = [f"{subject} goes on.", f"  Wait again:  pmemdash show {handle(document)} --wait"]
    if runs[0]["kind"] == "launch":
        lines.append(f"  Stop it:     pmemdash cancel {handle(document)}")
    return "\n".join(lines)


def exit_status(document: Document) -> ExitStatus:
    if any(file["error"] for file in document.get("skipped", ())):
        return ExitStatus.FAILED
    for run in runs_of(document):
        unreadable = run["kind"] == "upload" and any(one["code"] == "unreadable_file" for one in run["findings"])
        if unreadable or run["status"] in ("failed", "cancelled"):
            return ExitStatus.FAILED
    return ExitStatus.FINE
