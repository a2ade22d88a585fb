"""What is wrong with the service, and what to do about it."""

from collections.abc import Iterator

from pmemdash.core.queue import DEFAULT_SITE, LOCAL_SITE
from pmemdash.status.attendance import nobody_serves
from pmemdash.status.schemas import QueueStatus, StatusOut, StatusProblem

_BEHIND_S = 120  # twice the longest pause before a lost wake-up is sent again
_START = "python -m pmemdash_workers"


def find_problems(status: StatusOut, *, has_channels: bool) -> list[StatusProblem]:
    # Without Redis no process reports, and advice to start more of them would mislead.
    found = [*_absences(status, has_channels), *_backlogs(status)] if status.redis_answers else [_redis_away()]
    return sorted([*found, *_mixed_versions(status)], key=lambda problem: problem.severity != "error")


def _redis_away() -> StatusProblem:
    return StatusProblem(
        code="redis_away",
        severity="error",
        message="Redis does not answer, so no worker gets any work. Benchmarks that have started go on.",
        advice="Start Redis, or check PMEMDASH_REDIS_URL. Nothing is lost, and the workers come back by themselves.",
    )


def _absences(status: StatusOut, has_channels: bool) -> Iterator[StatusProblem]:
    for queue in status.queues:
        if not queue.worker_count:
            yield _no_ingest(queue) if queue.site is None else _no_worker(queue)
    alive = [one for one in status.processes if one.alive]
    if not any(one.kind == "scheduler" for one in alive):
        yield StatusProblem(
            code="no_scheduler",
            severity="error",
            message="No scheduler is running, so plans and schedules stall, and interrupted work is not taken up.",
            advice=f"Start one with `{_START} scheduler`.",
        )
    if has_channels and not any(DEFAULT_SITE in one.sites for one in alive):
        yield StatusProblem(
            code="no_notifier",
            severity="error",
            message=f"Notifications are not being sent: that takes a worker of the site {DEFAULT_SITE}.",
            advice=f"Start one that can reach the channels, with `{_START} worker`. The messages are kept.",
        )


def _no_ingest(queue: QueueStatus) -> StatusProblem:
    return StatusProblem(
        code="no_ingest",
        severity="error",
        message=f"{nobody_serves(queue.name)} No file is parsed, and no plan advances.",
        advice=f"Start one with `{_START} ingest`.",
    )


def _no_worker(queue: QueueStatus) -> StatusProblem:
    is_local = queue.site == LOCAL_SITE
    start = f"Start one that can reach them, with `{_START} worker --site {queue.site}`, or give them another site."
    return StatusProblem(
        code="no_worker",
        severity="warning" if is_local and not (queue.waiting_runs or queue.waiting_jobs) else "error",
        site=queue.site,
        message=f"{nobody_serves(queue.name)} Runs and checks on its hosts wait for one.",
        advice="Only `pmemdash up` serves it. Elsewhere, launch on another host." if is_local else start,
    )


def _backlogs(status: StatusOut) -> Iterator[StatusProblem]:
    for queue in status.queues:
        if queue.worker_count and queue.overdue_s and queue.overdue_s > _BEHIND_S:
            who = "an ingest worker" if queue.site is None else f"a worker of the site {queue.site}"
            yield StatusProblem(
                code="queue_behind",
                severity="warning",
                site=queue.site,
                message=f"Work has waited {queue.overdue_s / 60:,.0f} min for {who}, though there is one.",
                advice="If the workers are busy, start another. If not, see that they use the same Redis as the rest.",
            )


def _mixed_versions(status: StatusOut) -> Iterator[StatusProblem]:
    others = {
        f"{one.version} on {one.machine}" for one in status.processes if one.alive and one.version != status.version
    }
    if others:
        yield StatusProblem(
            code="mixed_versions",
            severity="warning",
            message=f"The API has version {status.version}, but others differ: {', '.join(sorted(others))}.",
            advice="Finish the upgrade: install one version everywhere, and restart the older processes.",
        )
