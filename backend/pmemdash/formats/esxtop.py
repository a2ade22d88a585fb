"""ESXi's esxtop in batch mode: `esxtop -b -a -d 2 -n 60`.

Disk and CPU counters become metrics of the catalogue. Any other keeps its path as its name.
"""

import re
from dataclasses import dataclass

import numpy as np

from pmemdash.formats import pdh
from pmemdash.formats.base import Parsed
from pmemdash.formats.pdh import Counter
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Layer, Series

_OWN_COUNTER = re.compile(
    r"\\(?:(?:Physical Cpu|Physical Disk|Virtual Disk|Group Cpu|Group Memory|Vcpu|Network Port|PCPU Power State"
    r"|Interrupt (?:Cookie|Vector))[ (\\]|Memory\\(?:Memory Overcommit|Kernel |NonKernel |Machine MBytes|Free MBytes))",
    re.IGNORECASE,
)
_PRINT_STEP = 0.01
# The first of these words in a counter's name gives its unit and the factor to that unit.
_UNITS = (
    ("%", "%", 1.0),
    ("millisec", "s", 1e-3),
    ("microsec", "s", 1e-6),
    ("mbytes", "B", 2.0**20),
    ("kbytes", "B", 2.0**10),
    ("bytes", "B", 1.0),
    ("mbits", "Mbit", 1.0),
    ("mhz", "Hz", 1e6),
    ("watts", "W", 1.0),
)
_LATENCIES = {
    "": "latency_mean",  # of a virtual disk
    "guest ": "latency_mean",
    "driver ": "device_latency_mean",
    "device ": "device_latency_mean",
    "kernel ": "kernel_latency_mean",
    "queue ": "queue_latency_mean",
}
_DISK_COUNTERS: dict[str, tuple[str, str | None]] = {
    "commands/sec": ("iops", None),
    "reads/sec": ("iops", "read"),
    "writes/sec": ("iops", "write"),
    "mbytes read/sec": ("bandwidth", "read"),
    "mbytes written/sec": ("bandwidth", "write"),
} | {
    f"average {where}millisec/{per}": (metric, None if per == "command" else per)
    for where, metric in _LATENCIES.items()
    for per in ("command", "read", "write")
}
_NFS = "physical disk nfs volume"  # no other physical view includes this I/O
_VM_DISK = re.compile(r":(?:scsi|ide|sata|nvme)\d+:\d+$", re.IGNORECASE)
# Views of the same I/O. The first that a file has is the one that counts; the others have the layer given here.
_VIEWS: dict[str, Layer] = {
    "physical disk scsi device": "whole",
    "physical disk path": "stacked",
    "physical disk": "stacked",
    "physical disk adapter": "total",
    _NFS: "whole",
    "virtual disk": "stacked",
    "virtual machine": "total",
}


@dataclass(frozen=True, slots=True)
class _Known:
    metric: str
    labels: Labels
    layer: Layer
    rank: int | None = None  # of a view of the disks


def _recognises(text: str) -> bool:
    return pdh.recognises(text) and _OWN_COUNTER.search(text) is not None


def _read(source: Source, parsed: Parsed) -> None:
    log = pdh.read_log(source, parsed)
    meanings = [None if np.isnan(values).all() else _look_up(counter) for counter, _, values in log.columns()]
    best: dict[tuple[str, str], int] = {}
    for counter, known in zip(log.counters, meanings, strict=True):
        if known and known.rank is not None:
            key = (counter.host.casefold(), known.metric)
            best[key] = min(best.get(key, known.rank), known.rank)

    for (counter, target, values), known in zip(log.columns(), meanings, strict=True):
        unit, scale = _unit(counter.name)
        values[:] *= scale
        series = Series(counter.path, log.axis, values, {"source": "esxtop"} | target, unit=unit)
        if known:
            series = Series(known.metric, log.axis, values, series.labels | known.labels, layer=known.layer)
            if known.rank is not None:
                series.resolution = _PRINT_STEP * scale
                if known.rank == best[counter.host.casefold(), known.metric]:
                    series.layer = "whole"
        parsed.series.append(series)
    parsed.series = pdh.distinct(parsed.series)


def _look_up(counter: Counter) -> _Known | None:
    view, name, instance = counter.object.lower(), counter.name.strip().lower(), counter.instance
    if not instance:
        return None
    if view == "physical cpu" and name == "% util time":
        total = instance.lower() == "_total"
        return _Known("cpu_busy", {}, "whole") if total else _Known("cpu_busy", {"cpu": instance}, "slice")
    if view not in _VIEWS or name not in _DISK_COUNTERS:
        return None
    if view == "virtual disk" and not _VM_DISK.search(instance):
        view = "virtual machine"
    metric, direction = _DISK_COUNTERS[name]
    labels = {"device": instance} | ({"direction": direction} if direction else {})
    return _Known(metric, labels, _VIEWS[view], list(_VIEWS).index(view))


def _unit(name: str) -> tuple[str, float]:
    name = name.strip().lower()
    unit, scale = next(((unit, scale) for word, unit, scale in _UNITS if word in name), ("", 1.0))
    return (f"{unit or 1}/s" if name.endswith(("/sec", "/second")) else unit), scale


PARSER = Parser("esxtop", 1, _recognises, _read)
