"""Rules on what iostat and perfmon can see, and on what they saw beside the benchmark.

A limit of a collector is only a note where the benchmark has figures of its own.
"""

from collections.abc import Iterator

from pmemdash.analysis.naming import listing, show_quantity
from pmemdash.analysis.reduce import combine_parts
from pmemdash.analysis.validity.fio_job import fio_job
from pmemdash.analysis.validity.storage import DISK_COLLECTORS, devices, has_dax, is_in_memory, may_have_dax, traffic
from pmemdash.analysis.validity.subject import Subject
from pmemdash.metrics.fio_engines import CACHED_ENGINES
from pmemdash.metrics.records import Finding

_IDLE_IOPS = 5  # a journal's commits
_NEXT_TO_NOTHING = 0.05
_OTHERS_SHARE = 0.2
_OTHERS_BYTES_PER_S = 2**20
_COPY_ON_WRITE = ("btrfs", "zfs")
_COARSE_STEPS = 2


def collector_blind(subject: Subject) -> Iterator[Finding]:
    for source in DISK_COLLECTORS:
        if subject.rows("iops", source) and not is_in_memory(subject) and (cause := _blindness(subject, source)):
            yield Finding("collector_blind", "info" if subject.has_benchmark else "warning", cause, source)


def _blindness(subject: Subject, source: str) -> str | None:
    if has_dax(subject):
        return f"With DAX, data does not pass the block layer, where {source} counts."
    if uncounted := [one for one in subject.volumes if one.get("io_statistics") is False and one.get("device")]:
        return f"{source} has no counts of the requests to {listing(sorted({one['device'] for one in uncounted}))}."
    watched = devices(subject, source)
    pmem = [name for name in watched if name.startswith("pmem")]
    storage = subject.labels.get("storage")
    suspects = pmem or (watched if storage == "pmem-aware" else [])
    is_meant = pmem == watched or storage in ("pmem", "pmem-aware")
    rates = [row.value for name in suspects for row in subject.rows("iops", source, device=name)]
    if is_meant and rates and max(rates) < _IDLE_IOPS:
        return f"{source} shows {listing(suspects)} as idle. It sees neither DAX nor a pmem device with statistics off."
    flow = traffic(subject)
    is_uncached = subject.labels.get("direct") == "1" or may_have_dax(subject)
    if flow and flow.source == source and is_uncached and flow.share() < _NEXT_TO_NOTHING:
        return f"{source} saw {flow.share():.1%} of the bytes that fio moved. It may have watched another device."
    return None


def other_io(subject: Subject) -> Iterator[Finding]:
    job, flow = fio_job(subject), traffic(subject)
    if job is None or flow is None or job.engine not in CACHED_ENGINES or subject.labels.get("neighbours") == "yes":
        return
    watched = devices(subject, flow.source)
    if len(watched) > len(subject.servers or [None]) or is_in_memory(subject) or has_dax(subject):
        return  # a mirror, or a disk that fio never used, would count as others' I/O
    # Read-ahead, journals and copy-on-write are the benchmark's own I/O, and have no known size.
    copies = any(volume.get("filesystem") in _COPY_ON_WRITE for volume in subject.volumes)
    is_exact = job.option("direct") == "1" and job.engine != "mmap" and not copies
    known = {"read": is_exact, "write": not flow.asked["write"] or (is_exact and not job.syncs)}
    extra = sum(max(flow.seen[one] - flow.asked[one], 0) for one in known if known[one])
    own = sum(flow.asked.values())
    if extra > max(own * (_OTHERS_SHARE + flow.slack), _OTHERS_BYTES_PER_S):
        others, fios = show_quantity(extra, "B/s"), show_quantity(own, "B/s")
        message = f"{flow.source} saw {others} on {listing(watched)} that was not fio's, beside fio's {fios}."
        yield Finding("other_io", "warning", message)


def below_resolution(subject: Subject) -> Iterator[Finding]:
    for source in (*DISK_COLLECTORS, "esxtop"):
        steps = [
            one.resolution for one in subject.series if (one.metric, one.labels["source"]) == ("latency_mean", source)
        ]
        step = max(filter(None, steps), default=None)
        whole = combine_parts("latency_mean", subject.rows("latency_mean", source))
        if step and whole and whole.value <= _COARSE_STEPS * step and (whole.weight or 0) >= _IDLE_IOPS:
            value = f"under {step * 1e6:,.3g}" if whole.value <= step and whole.bound else f"{whole.value * 1e6:,.3g}"
            message = f"{source} prints latency in steps of {step * 1e6:,.4g} µs, and the mean here is {value} µs."
            yield Finding("below_resolution", "info" if subject.has_benchmark else "warning", message, source)
    if rounded := [row.value for row in subject.rows("latency_p50", "fio") if row.approximate]:
        message = f"This fio counts in whole microseconds, and the median latency is {min(rounded) * 1e6:.0f} µs."
        yield Finding("below_resolution", "warning", message, "fio")
