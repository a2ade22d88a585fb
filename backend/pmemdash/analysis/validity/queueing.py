"""Rules on whether fio kept the queue that it was asked for, and on what its latencies cover."""

from collections.abc import Iterator
from dataclasses import replace

from pmemdash.analysis.validity.fio_job import FioJob, fio_job
from pmemdash.analysis.validity.subject import Subject
from pmemdash.metrics.fio_engines import SYNC_ENGINES, idle_depth
from pmemdash.metrics.records import Finding, Severity

_QUEUED_ENGINES = ("libaio", "io_uring", "posixaio", "windowsaio")
# With these, fio waits or works between requests on purpose.
_PACING = ("rate", "rate_iops", "thinktime", "latency_target", "flow", "read_iolog", "verify", "io_submit_mode")
_FLUSHING = ("fsync", "fdatasync", "sync_file_range")
_TOO_MANY = 1.25
_TOO_FEW = 0.4  # refilling the queue only once it is empty still keeps it half full
_OWN_OVERHEAD_S = 5e-6  # what fio may spend on a request outside the span that it times
_ALWAYS_SUBMITTING = 0.8


def sync_engine_depth(subject: Subject) -> Iterator[Finding]:
    job = fio_job(subject)
    depth = job and job.count("iodepth")
    if job is None or not depth or job.option("io_submit_mode") == "offload":
        return
    reached, submitting = job.busy_with("latency_mean"), job.busy_with("submission_latency_mean")
    storage = subject.labels.get("storage")
    finding = idle_depth(job.engine, depth, buffered=job.option("direct") == "0")
    if finding and job.engine in SYNC_ENGINES and reached:
        if reached < _TOO_MANY:  # else it offloads, which text output does not show
            yield replace(finding, message=f"{finding.message} IOPS times latency gives {reached:.2f} a thread.")
    elif finding:
        yield finding
    elif depth > 1 and storage in ("pmem", "ram", "cxl") and submitting and submitting > _ALWAYS_SUBMITTING:
        message = (
            f"fio spent {min(submitting, 1):.0%} of its time submitting. Memory finishes each request in that call, so "
            f"this measures depth 1, not {depth}, and the latency is mostly time in fio's own queue."
        )
        severity: Severity = "warning" if storage == "pmem" else "info"
        yield Finding("sync_engine_depth", severity, message, advice="Use more threads at iodepth=1.")


def depth_mismatch(subject: Subject) -> Iterator[Finding]:
    job = fio_job(subject)
    if job is None or subject.has_finding("uneven_jobs", "labels_uncertain"):
        return
    depth = job.count("iodepth") if job.engine in _QUEUED_ENGINES else 1 if job.engine in SYNC_ENGINES else None
    reached, iops, threads = job.busy_with("latency_mean"), job.figure("iops"), job.threads
    if not (depth and reached and iops and threads):
        return
    untimed_s = (1 - reached / depth) * threads / iops
    too_few = reached < depth * _TOO_FEW and untimed_s > _OWN_OVERHEAD_S and _runs_flat_out(job)
    if too_few or reached > max(depth, job.count("iodepth") or 1) * _TOO_MANY:
        message = (
            f"{iops:,.0f} IOPS at their mean latency are {reached * threads:,.3g} requests in flight, and "
            f"threads={threads} at depth {depth} should keep {threads * depth:,}."
        )
        yield Finding("depth_mismatch", "warning", message)


def _runs_flat_out(job: FioJob) -> bool:
    """Buffered jobs pause to drop the cache. Text output, which has no `direct`, does not show a rate limit either."""
    return job.option("direct") == "1" and not job.has_any(*_PACING, *_FLUSHING)


def completion_latency(subject: Subject) -> Iterator[Finding]:
    if (job := fio_job(subject)) is None:
        return
    metrics = {row.metric for row in subject.measurements if row.labels.get("source") == "fio"}
    submission, total = job.figure("submission_latency_mean"), job.figure("latency_mean")
    if submission and total and submission > total / 2 and any(one.startswith("latency_p") for one in metrics):
        has_totals = any(one.startswith("total_latency_p") for one in metrics)
        message = (
            f"Submitting took {min(submission / total, 1):.0%} of a request's time, and fio's completion percentiles "
            f"leave it out. Percentiles of the total were {'also' if has_totals else 'not'} recorded."
        )
        yield Finding("completion_latency", "info" if has_totals else "warning", message, "fio")
