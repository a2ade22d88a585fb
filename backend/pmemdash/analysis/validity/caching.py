"""Rules on whether I/O reached the storage."""

import re
from collections.abc import Iterator

from pmemdash.analysis.validity.fio_job import FioJob, fio_job
from pmemdash.analysis.validity.storage import devices, has_dax, is_in_memory, may_have_dax, traffic
from pmemdash.analysis.validity.subject import Subject
from pmemdash.metrics.fio_engines import CACHED_ENGINES, draining_option
from pmemdash.metrics.labels import spell_size
from pmemdash.metrics.records import Finding

_SMALL_ANYWHERE_BYTES = 16 * 2**30  # where the memory is not known
_TIMES_MEMORY = 2
_ENOUGH_SEEN = 0.8
_FAR_TOO_LITTLE = 0.5
_QUICKER_THAN_A_DISK_S = 4e-6


def page_cache(subject: Subject) -> Iterator[Finding]:
    job = fio_job(subject)
    if job is None or job.engine not in CACHED_ENGINES or is_in_memory(subject) or may_have_dax(subject):
        return
    if job.engine == "mmap" and subject.labels.get("storage") == "pmem-aware":
        return  # dax_missing names the cause
    if job.engine == "mmap" or job.option("direct") == "0":
        cached = [one for one in ("read", "write") if job.directions & {one, None} and (one == "read" or not job.syncs)]
        if evidence := cached and (_unseen(job, cached) or _small(job) or _too_quick(job)):
            how = "mmap without DAX maps" if job.engine == "mmap" else "With direct=0, I/O goes through"
            yield Finding("page_cache", "warning", f"{how} the page cache. {evidence}")
    elif job.option("direct") is None and (evidence := _unseen(job, ["read"])):  # text output does not say
        yield Finding("page_cache", "warning", evidence)


def _unseen(job: FioJob, directions: list[str]) -> str | None:
    if (flow := traffic(job.subject)) is None:
        return None
    for one in directions:
        if flow.asked[one] and flow.share(one) < max(_FAR_TOO_LITTLE, _ENOUGH_SEEN - flow.slack):
            own, theirs = (job.subject.figure("iops", tool, direction=one) or 0 for tool in ("fio", flow.source))
            return (
                f"fio did {own:,.0f} {one}s a second and {flow.source} saw {theirs:,.0f}, with {flow.share(one):.0%} "
                "of the bytes."
            )
    return None


def _small(job: FioJob) -> str | None:
    if (size := job.count("size")) is None:
        return None
    total = size * (job.count("threads") or 1)
    memory = min(filter(None, (server.facts.get("memory_bytes") for server in job.subject.servers)), default=None)
    if total > (memory * _TIMES_MEMORY if memory else _SMALL_ANYWHERE_BYTES):
        return None
    beside = f"beside {memory / 2**30:.3g} GiB of memory" if memory else "which a server's memory easily holds"
    return f"The data is only {spell_size(total)}, {beside}."


def _too_quick(job: FioJob) -> str | None:
    latency = job.figure("latency_mean")
    if latency and latency < _QUICKER_THAN_A_DISK_S:
        return f"Requests took {latency * 1e6:.2g} µs, which is quicker than any disk."
    return None


def dax_missing(subject: Subject) -> Iterator[Finding]:
    labels = subject.labels
    if labels.get("storage") != "pmem-aware" or "emulated" in labels or is_in_memory(subject):
        return
    dax, flow = has_dax(subject), traffic(subject)
    if dax is False and not subject.has_finding("dax_missing", "storage_label_mismatch"):
        cause = "no volume of it has DAX" if subject.volumes else f"also dax={labels['dax']}"
        yield Finding("dax_missing", "warning", f"It is labelled pmem-aware, but {cause}.")
    elif dax is None and flow and flow.share() > _FAR_TOO_LITTLE and len(devices(subject, flow.source)) == 1:
        message = (
            f"It is labelled pmem-aware, but {flow.source} saw {flow.share():.0%} of fio's bytes pass the block layer, "
            "which DAX goes around."
        )
        yield Finding("dax_missing", "warning", message)


def not_durable(subject: Subject) -> Iterator[Finding]:
    job = fio_job(subject)
    if job is None or job.engine != "libpmem" or "write" not in job.directions or job.has_any("fsync", "fdatasync"):
        return
    version = job.option("fio_version") or ""
    numbers = tuple(map(int, re.findall(r"\d{1,9}", version)[:2]))
    option = draining_option(numbers)
    if numbers and job.option(option) == "0":
        message = f"In fio {version}, libpmem drains a write only with {option}=1, and this job had {option}=0."
        yield Finding("not_durable", "warning", message)
