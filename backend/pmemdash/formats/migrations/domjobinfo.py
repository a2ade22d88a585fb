"""A file of `virsh domjobinfo` answers: one finished job, several, or polls."""

from collections.abc import Iterator

from pmemdash.formats.base import Parsed, ParseError
from pmemdash.formats.lines import MAX_LINE, signature
from pmemdash.formats.migrations.answers import Answer, gather, plain
from pmemdash.formats.migrations.libvirt import JobInfo, read_answers
from pmemdash.formats.migrations.stamps import poller_stamp
from pmemdash.formats.source import Parser, Source

_DETAILS = {
    "memory_iteration": "passes",
    "memory_total": "memory_total_bytes",
    "memory_postcopy_requests": "post_copy_requests",
}


def _answer(job: JobInfo, source: Source) -> Answer:
    elapsed_s = job.seconds("time_elapsed")
    details = {key: plain(job.values[name]) for name, key in _DETAILS.items() if job.values.get(name)}
    if job.operation:
        details["side"] = "destination" if job.operation.startswith("incoming") else "source"
    return Answer(
        job.outcome,
        poller_stamp(job.above, source),
        poll=None if elapsed_s is None else job.poll(elapsed_s),
        set_up_s=job.seconds("setup_time"),
        post_copy="post_copy_requests" in details,
        failure=job.error,
        figures=job.figures(source.name),
        details=details,
    )


def _read(source: Source, parsed: Parsed) -> None:
    open_line = 0

    def numbered() -> Iterator[tuple[int, str]]:
        nonlocal open_line
        for first, text in source.chunks():
            open_line = 0 if text.endswith("\n") else first
            yield from enumerate((line[:MAX_LINE] for line in text.removesuffix("\n").split("\n")), first)

    jobs = list(read_answers(numbered()))
    if jobs and open_line in jobs[-1].lines.values() and jobs[-1].is_raw:
        source.warn("The file may be cut off: its last line has no end.")
    for job in jobs:
        for line in job.unread:
            source.skip(line)
    answers = (_answer(job, source) for job in jobs if job.is_migration and job.outcome != "unknown")
    parsed.migrations = gather(answers, source)
    others = {job.operation: job.line for job in reversed(jobs) if job.operation and not job.is_migration}
    if not parsed.migrations and others:
        operation, line = others.popitem()
        raise ParseError(f"the job's operation is {operation}, not a migration", line)
    if not parsed.migrations:
        raise ParseError(
            "libvirt reports no migration. After one, run: LC_ALL=C virsh domjobinfo VM --completed --keep-completed"
        )
    if others:
        source.warn(f"Jobs that are no migration were left out: {', '.join(others)}.")


_SIGN = r"job type:\s+(?:none|bounded|unbounded|completed|failed|cancelled|\d)\b"
PARSER = Parser("domjobinfo", 1, signature(_SIGN), _read)
