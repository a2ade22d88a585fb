"""What is known of the storage under a trial, and how much of fio's traffic a collector saw there."""

from dataclasses import dataclass

from pmemdash.analysis.reduce import combine_parts
from pmemdash.analysis.validity.subject import Subject

DISK_COLLECTORS = ("iostat", "perfmon")
_IN_MEMORY = ("tmpfs", "ramfs")
_DAX_LABELS = {
    **dict.fromkeys(("1", "yes", "true", "on", "always", "dax"), True),
    **dict.fromkeys(("0", "no", "false", "off", "never"), False),
}
_MISALIGNED = ("clock_not_aligned", "no_overlap", "window_partly_covered", "since_boot")
_EDGES_S = 2.0  # a collector's samples can miss a second at each end of the window


def is_in_memory(subject: Subject) -> bool:
    if subject.volumes:
        return all(volume.get("filesystem") in _IN_MEMORY for volume in subject.volumes)
    return subject.labels.get("storage") in ("ram", *_IN_MEMORY)


def has_dax(subject: Subject) -> bool | None:
    """Whether any of its volumes has. None when nothing says."""
    if subject.volumes:
        return any(volume.get("dax") for volume in subject.volumes)
    return True if subject.labels.get("engine") == "dev-dax" else _DAX_LABELS.get(subject.labels.get("dax", "").lower())


def may_have_dax(subject: Subject) -> bool:
    if (known := has_dax(subject)) is not None:
        return known
    storage, engine = subject.labels.get("storage"), subject.labels.get("engine")
    if storage is not None:
        return storage in ("pmem", "pmem-aware") or engine == "libpmem"
    return engine in ("mmap", "libpmem") or any(name.startswith("pmem") for name in devices(subject, "iostat"))


def devices(subject: Subject, source: str) -> list[str]:
    """Those with a role, or else all."""
    rows = [row for row in subject.rows("iops", source) if "device" in row.labels and row.layer != "total"]
    return sorted({row.labels["device"] for row in [row for row in rows if "role" in row.labels] or rows})


@dataclass(frozen=True)
class Traffic:
    """Bytes a second. Unlike requests, they are the same however the kernel merges or splits them."""

    source: str
    asked: dict[str, float]  # by fio, for read and write
    seen: dict[str, float]
    slack: float  # the share of the window that the samples may miss

    def share(self, *directions: str) -> float:
        directions = directions or tuple(self.asked)
        return sum(self.seen[one] for one in directions) / sum(self.asked[one] for one in directions)


def traffic(subject: Subject) -> Traffic | None:
    """None unless fio and a collector measured the same span of time."""
    window = subject.window
    asked = {one: subject.figure("bandwidth", "fio", direction=one) or 0.0 for one in ("read", "write")}
    if window is None or window.end <= window.start or not any(asked.values()):
        return None
    for source in DISK_COLLECTORS:
        if any(one.code in _MISALIGNED and one.source in (None, source) for one in subject.findings):
            continue
        wholes = {one: combine_parts("bandwidth", subject.rows("bandwidth", source, direction=one)) for one in asked}
        seen = {one: whole.value for one, whole in wholes.items() if whole and not whole.approximate}
        if seen.keys() == asked.keys():
            return Traffic(source, asked, seen, _EDGES_S / (window.end - window.start))
    return None
