"""The metrics that a case will lack, because nothing beside it records them."""

from collections.abc import Collection

from pmemdash.metrics import migration_metrics
from pmemdash.metrics.labels import Labels
from pmemdash.runs.launch_schemas import PreviewIn
from pmemdash.workloads.registry import WORKLOADS

_OF_WORKLOADS = ("throughput", "queries", "recovery_time", "critical_jops", "score")  # no collector gives these
_OF_DEVICES = ("iops", "bandwidth", "request_size", "queue_length", "device_busy")
_OF_CPUS = ("cpu_busy", "cpu_user", "cpu_system", "cpu_idle")
_OF_SQL_SERVER = ("log_flushes", "log_flush_waits", "log_flush_wait_time", "batch_requests")


def lacking(spec: PreviewIn, labels: Labels, tools: Collection[str] | None) -> dict[str, str]:
    """Each with the reason. `tools` are the target's, if it has been checked."""
    lacks: dict[str, str] = {}
    if workload := WORKLOADS.get(spec.workload):
        reason = f"{workload.name} does not measure it. It gives {', '.join(workload.metrics)}."
        lacks |= {name: reason for name in _OF_WORKLOADS if name not in workload.metrics}
    if not spec.migration:
        lacks |= {metric.name: "None of its cases migrates." for metric in migration_metrics.METRICS}
    if tools is None:
        return lacks
    if "typeperf" not in tools:
        lacks |= dict.fromkeys(_OF_SQL_SERVER, f"Only perfmon records it, which {spec.target} does not have.")
        if "mpstat" not in tools:
            lacks |= dict.fromkeys(_OF_CPUS, f"mpstat is not installed on {spec.target}. Install sysstat.")
        if "iostat" not in tools and not spec.workload.startswith("fio"):
            lacks |= dict.fromkeys(_OF_DEVICES, f"iostat is not installed on {spec.target}. Install sysstat.")
    # A guest's miss rate comes from its host.
    if labels.get("platform") == "native" and "pcm-memory" not in tools:
        lacks["dram_read_miss_rate"] = (
            f"The DRAM read miss rate needs pcm-memory, which {spec.target} does not have, or an uploaded recording."
        )
    return lacks
