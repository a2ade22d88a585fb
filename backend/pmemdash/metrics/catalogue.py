"""The metric catalogue: each metric's unit, title, better direction and rule for combining parts."""

import re

from pmemdash.metrics import applications, memory, migration_metrics
from pmemdash.metrics.metric import Metric

_METRICS = (
    Metric("iops", "IOPS", "1/s", "higher", "sum"),
    Metric("bandwidth", "Bandwidth", "B/s", "higher", "sum"),
    Metric("throughput", "Throughput", "1/s", "higher", "sum"),
    Metric("latency_mean", "Mean latency", "s", "lower", "weighted"),
    Metric("latency_max", "Highest latency", "s", "lower", "max"),
    Metric("completion_latency_mean", "Mean completion latency", "s", "lower", "weighted"),
    Metric("submission_latency_mean", "Mean submission latency", "s", "lower", "weighted"),
    Metric("sync_latency_mean", "Mean fsync latency", "s", "lower", "weighted"),
    Metric("device_latency_mean", "Mean latency in the device", "s", "lower", "weighted"),
    Metric("kernel_latency_mean", "Mean latency in the hypervisor", "s", "lower", "weighted"),
    Metric("queue_latency_mean", "Mean latency in the queue", "s", "lower", "weighted"),
    Metric("request_size", "Request size", "B", "neither", "weighted"),
    Metric("queue_length", "Queue length", "", "neither", "sum"),
    Metric("device_busy", "Device busy", "%", "neither", "none"),
    Metric("cpu_busy", "CPU busy", "%", "neither", "mean"),
    Metric("cpu_user", "CPU user", "%", "neither", "mean"),
    Metric("cpu_system", "CPU system", "%", "neither", "mean"),
    Metric("cpu_iowait", "CPU waiting for I/O", "%", "lower", "mean"),
    Metric("cpu_steal", "CPU steal", "%", "lower", "mean"),
    Metric("cpu_idle", "CPU idle", "%", "neither", "mean"),
    Metric("swap_in", "Pages swapped in", "1/s", "lower", "sum"),
    Metric("swap_out", "Pages swapped out", "1/s", "lower", "sum"),
    Metric("batch_requests", "Batch requests", "1/s", "higher", "sum"),
    Metric("log_flushes", "Log flushes", "1/s", "neither", "sum"),
    Metric("log_flush_bandwidth", "Log bytes flushed", "B/s", "neither", "sum"),
    Metric("log_flush_waits", "Log flush waits", "1/s", "lower", "sum"),
    Metric("log_flush_wait_time", "Total log flush wait time", "s", "lower", "sum"),
    Metric("log_flush_write_time", "Total log flush write time", "s", "lower", "sum"),
    Metric("score", "Score", "", "higher", "sum"),
    Metric("recovery_time", "Recovery time", "s", "lower", "max"),
)
CATALOGUE = {
    metric.name: metric for metric in (*_METRICS, *applications.METRICS, *memory.METRICS, *migration_metrics.METRICS)
}

# Recorded in every run only as evidence of a fault, so they are offered for figures only where they are above zero.
FAULT_METRICS = ("swap_in", "swap_out")
# Where one latency is shown or watched, it is the first of these that was measured.
USUAL_LATENCIES = ("latency_mean", "latency_p99", "latency_p95")

_PERCENTILE = re.compile(r"(total_)?latency_p(\d{1,3}(?:\.\d+)?)")


def percentile_metric(percent: float, *, total: bool = False) -> str:
    """Name a latency percentile: `latency_p99`, `latency_p99.9`, or `total_latency_p99`."""
    return f"{'total_' if total else ''}latency_p{percent:.10g}"


def describe(name: str, unit: str = "") -> Metric:
    """Look a metric up. An unknown counter keeps its own name and `unit`, and its parts are never combined."""
    if name in CATALOGUE:
        return CATALOGUE[name]
    if (match := _PERCENTILE.fullmatch(name)) and float(match[2]) <= 100:
        title = f"p{match[2]} {'total latency' if match[1] else 'latency'}"
        return Metric(name, title, "s", "lower", "percentile", float(match[2]))
    return Metric(name, name, unit, "neither", "none")
