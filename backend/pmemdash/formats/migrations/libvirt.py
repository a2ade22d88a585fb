"""What `virsh domjobinfo` prints, plain or with --rawstats, in the C locale."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pmemdash.formats.numbers import read_number
from pmemdash.metrics.migration_journal import Poll
from pmemdash.metrics.migrations import Outcome, Sourced

# Both in the order of libvirt's enums, which --rawstats prints as numbers.
_STATES = ("none", "bounded", "unbounded", "completed", "failed", "cancelled")
_OPERATIONS = (
    "unknown",
    "start",
    "save",
    "restore",
    "incoming migration",
    "outgoing migration",
    "snapshot",
    "snapshot revert",
    "dump",
    "backup",
    "snapshot delete",
)
_OUTCOMES: dict[str, Outcome] = {
    "bounded": "running",
    "unbounded": "running",
    "completed": "completed",
    "failed": "failed",
    "cancelled": "aborted",
}
_RAW_NAMES = {
    "time elapsed": "time_elapsed",
    "time elapsed w/o network": "time_elapsed_net",
    "total downtime": "downtime",
    "downtime w/o network": "downtime_net",
    "expected downtime": "expected_downtime",
    "setup time": "setup_time",
    "memory bandwidth": "memory_bps",
    "file bandwidth": "disk_bps",
    "dirty rate": "memory_dirty_rate",
    "page size": "memory_page_size",
    "iteration": "memory_iteration",
    "postcopy requests": "memory_postcopy_requests",
    "auto converge throttle": "auto_converge_throttle",
} | {
    f"{label} {part}": f"{name}_{part}"
    for label, name in (("data", "data"), ("memory", "memory"), ("file", "disk"))
    for part in ("processed", "remaining", "total")
}
_SCALES = {"": 1, "ms": 1, "B": 1, "bytes": 1, "pages": 1} | {f"{p}iB": 1024**n for n, p in enumerate("KMGTP", 1)}
_COUNTS = ("memory_iteration", "memory_postcopy_requests", "auto_converge_throttle")  # printed with no unit
_LABELS = "|".join(["job type", "operation", "error message", "errmsg", *_RAW_NAMES, *_RAW_NAMES.values()])
_FIELD = re.compile(rf"(?<![\w/])({_LABELS}):[ \t]*(.*)", re.IGNORECASE)
_OTHER_FIELD = re.compile(r"\s*(?:\w+_\w+|(?:Constant|Normal|Compress\w+|Time) [\w ]+):.*")
_VALUE = re.compile(r"(\d[\d.,]*)\s*([A-Za-z]*)(?:/s)?")


@dataclass(slots=True)
class JobInfo:
    """One answer. `values` go by their --rawstats names, in bytes and milliseconds.

    A running job's downtime is only an estimate, and is always named expected_downtime.
    """

    state: str  # none, bounded, unbounded, completed, failed or cancelled
    line: int
    above: str = ""  # the text between the answer before and this one, where a poller writes its time
    is_raw: bool = False  # from --rawstats
    operation: str | None = None  # in lower case: outgoing migration, backup, ...
    error: str | None = None
    values: dict[str, float] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)  # of the values
    unread: list[int] = field(default_factory=list)  # lines whose values cannot be read

    @property
    def is_migration(self) -> bool:
        """Old versions name no operation."""
        return self.state != "none" and (self.operation is None or self.operation.endswith("migration"))

    @property
    def outcome(self) -> Outcome:
        return _OUTCOMES.get(self.state, "unknown")

    def seconds(self, name: str) -> float | None:
        """time_elapsed, downtime or setup_time."""
        return self.values[name] / 1000 if name in self.values else None

    def poll(self, at: float) -> Poll:
        def count(name: str) -> int | None:
            return round(self.values[name]) if name in self.values else None

        def part(kind: str, name: str) -> int | None:
            # --rawstats gives zeros for what has not begun to move.
            return count(f"{kind}_{name}") if self.values.get(f"{kind}_total") else None

        rates = [self.values[name] for name in ("memory_bps", "disk_bps") if name in self.values]
        dirty, page = self.values.get("memory_dirty_rate"), self.values.get("memory_page_size")
        # QEMU first measures the dirty rate as the second pass begins, and forgets it at the end.
        knows_dirty = dirty or (self.outcome == "running" and self.values.get("memory_iteration", 0) > 1)
        return Poll(
            at=at,
            memory_remaining_bytes=part("memory", "remaining"),
            memory_sent_bytes=part("memory", "processed"),
            disk_remaining_bytes=part("disk", "remaining"),
            disk_sent_bytes=part("disk", "processed"),
            transfer_bytes_per_s=sum(rates) if rates else None,
            dirty_bytes_per_s=dirty * page if knows_dirty and dirty is not None and page else None,
            iteration=count("memory_iteration") or None,
            throttle_percent=self.values.get("auto_converge_throttle"),
        )

    def figures(self, file: str | None = None) -> dict[str, Sourced]:
        """Of a completed job, by metric. libvirt counts RAM and NVDIMMs as one, so neither is among them."""
        if self.state != "completed":
            return {}
        wanted = [
            ("migration_duration", "time_elapsed", 1000, "elapsed time"),
            ("migration_downtime", "downtime", 1000, "downtime"),
            ("migration_transferred", "data_processed", 1, "data processed"),
            ("migration_bandwidth", "memory_bps", 1, "memory bandwidth"),
        ]
        if self.values.get("disk_total"):
            wanted.append(("disk_moved", "disk_total", 1, "disk total"))
        return {
            metric: Sourced(
                self.values[name] / per, f"libvirt's {words}" + (f" in {file}, line {self.lines[name]}" if file else "")
            )
            for metric, name, per, words in wanted
            if name in self.values
        }


def read_job_info(text: str) -> list[JobInfo]:
    """Every answer in the text, in order."""
    return list(read_answers(enumerate(text.splitlines(), 1)))


def read_answers(lines: Iterable[tuple[int, str]]) -> Iterator[JobInfo]:
    job: JobInfo | None = None
    between: list[str] = []
    for number, line in lines:
        if (match := _FIELD.search(line)) is None:
            if line.strip() and not _OTHER_FIELD.fullmatch(line):
                between = [*between[-4:], line]
            continue
        label, said = match[1].lower(), match[2].strip()
        if label == "job type":
            if job:
                yield job
            job = JobInfo(_named(said, _STATES), number, "\n".join([*between, line[: match.start()]]), said.isdigit())
        elif job:
            _add(job, _RAW_NAMES.get(label, label), said, number)
        between = []
    if job:
        yield job


def _named(said: str, names: tuple[str, ...]) -> str:
    return dict(zip(map(str, range(len(names))), names, strict=True)).get(said, " ".join(said.lower().split()))


def _add(job: JobInfo, name: str, said: str, line: int) -> None:
    if name == "operation":
        job.operation = _named(said, _OPERATIONS)
    elif name in ("error message", "errmsg"):
        job.error = said
    elif (match := _VALUE.fullmatch(said)) and match[2] in _SCALES and (match[2] or job.is_raw or name in _COUNTS):
        value = read_number(match[1].replace(",", "."))  # virsh never groups digits
        if value is None or value >= 2**64:
            job.unread.append(line)
            return
        name = "expected_downtime" if name == "downtime" and job.state != "completed" else name
        job.values[name], job.lines[name] = value * _SCALES[match[2]], line
    else:
        job.unread.append(line)
