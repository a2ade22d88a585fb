"""Waiting for the jobs that contact hosts."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from pmemdash.cli.errors import CommandError
from pmemdash.cli.output import Document, tell
from pmemdash.cli.polling import poll
from pmemdash.cli.views.notes import failure_words
from pmemdash.cli.views.progress import spinner

if TYPE_CHECKING:
    from pmemdash.cli.api import Api

LOOK_TIMEOUT_S = 180


def finish(api: "Api", job: Document, title: str, timeout_s: float | None) -> Document:
    """The job once it has succeeded. Each thing that it says it is doing is told once."""
    told = None

    def has_ended(latest: Document) -> bool:
        nonlocal told
        if latest["doing"] not in (None, told):
            told = latest["doing"]
            tell((told, "dim"))
        return latest["finished_at"] is not None

    job = wait_until(api, ("jobs", job["id"]), has_ended, title, timeout_s)
    if failure := job["failure"]:
        raise CommandError(failure["code"], failure_words(failure), {"failure": failure})
    return job


def cancel(api: "Api", job: Document, title: str, timeout_s: float | None) -> Document:
    """The job once it has ended, which it may have done by itself."""
    api.post("jobs", job["id"], "cancel")
    return wait_until(api, ("jobs", job["id"]), lambda latest: latest["finished_at"] is not None, title, timeout_s)


def wait_until(
    api: "Api", path: tuple[str, ...], is_done: Callable[[Document], bool], title: str, timeout_s: float | None
) -> Document:
    try:
        with spinner(title):
            return next(filter(is_done, poll(api, *path, timeout_s=timeout_s)))
    except CommandError as error:
        if error.code != "timeout":
            raise
        advice = "The job goes on. If it never ends, see that a worker serves the host's site."
        raise CommandError(error.code, f"{title}: {error.detail} {advice}") from error
