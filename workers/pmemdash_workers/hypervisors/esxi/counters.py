"""vSphere's own performance counters for a VM and its host, as a file in pmemdash's JSON form."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from pmemdash_workers.hypervisors.esxi.host import Host
from pmemdash_workers.hypervisors.esxi.machines import Machine
from pmemdash_workers.hypervisors.esxi.properties import read
from pmemdash_workers.hypervisors.esxi.sdk import vim

INTERVAL_S = 20  # the finest; a host keeps an hour of it


@dataclass(frozen=True)
class _Meaning:
    metric: str | None = None  # of the catalogue; without one, the counter keeps its name
    direction: str | None = None
    per_device: bool = False


# The host's disks keep vSphere's names: they carry the VM's I/O again, and must not be added to it.
_OF_VM = {
    "virtualDisk.numberReadAveraged.average": _Meaning("iops", "read", per_device=True),
    "virtualDisk.numberWriteAveraged.average": _Meaning("iops", "write", per_device=True),
    "virtualDisk.read.average": _Meaning("bandwidth", "read", per_device=True),
    "virtualDisk.write.average": _Meaning("bandwidth", "write", per_device=True),
    "virtualDisk.readLatencyUS.latest": _Meaning("latency_mean", "read", per_device=True),
    "virtualDisk.writeLatencyUS.latest": _Meaning("latency_mean", "write", per_device=True),
    "cpu.usage.average": _Meaning(),
    "cpu.ready.summation": _Meaning(),
    "mem.active.average": _Meaning(),
}
_OF_HOST = {
    "cpu.utilization.average": _Meaning("cpu_busy"),
    "mem.consumed.average": _Meaning(),
    "mem.missrate.latest": _Meaning(per_device=True),
    "disk.deviceLatency.average": _Meaning(per_device=True),
    "disk.kernelLatency.average": _Meaning(per_device=True),
    "pmem.available.reservation.latest": _Meaning(),
}
# An instance that has a meaning of its own.
_OF_INSTANCE = {("mem.missrate.latest", "dram"): _Meaning("dram_read_miss_rate")}
_UNITS = {
    "percent": ("%", 0.01),
    "microsecond": ("s", 1e-6),
    "millisecond": ("s", 1e-3),
    "kiloBytes": ("B", 1024),
    "megaBytes": ("B", 1 << 20),
    "kiloBytesPerSecond": ("B/s", 1024),
    "number": ("", 1),
}


def query(host: Host, vm: Machine | None, start: datetime, end: datetime) -> bytes | None:
    """None if vSphere has no sample of that time. The times are on the host's clock."""
    manager = host.session.content.perfManager
    known = {counter.key: counter for counter in read(host.session, manager, ["perfCounter"])["perfCounter"] or ()}
    series: list[dict[str, object]] = []
    for owner, entity, wanted in (("host", host.ref, _OF_HOST), ("vm", vm and vm.ref, _OF_VM)):
        ids = [
            vim.PerformanceManager.MetricId(counterId=key, instance="*" if wanted[_name(one)].per_device else "")
            for key, one in known.items()  # the ids differ from server to server
            if _name(one) in wanted
        ]
        if entity is None or not ids:
            continue
        # A sample bears the time at which its interval ended.
        last = end + timedelta(seconds=INTERVAL_S)
        spec = vim.PerformanceManager.QuerySpec(
            entity=entity, metricId=ids, intervalId=INTERVAL_S, startTime=start, endTime=last, format="normal"
        )
        for answer in manager.QueryPerf([spec]):
            series += as_series(answer, owner, known)
    return json.dumps({"pmemdash": 1, "source": "vsphere", "series": series}).encode() if series else None


def _name(counter: Any) -> str:
    return f"{counter.groupInfo.key}.{counter.nameInfo.key}.{counter.rollupType}"


def as_series(answer: Any, owner: str, known: Mapping[int, Any]) -> Iterator[dict[str, object]]:
    for values in answer.value:
        counter, instance = known[values.id.counterId], values.id.instance
        meaning = (_OF_VM if owner == "vm" else _OF_HOST)[_name(counter)]
        meaning = _OF_INSTANCE.get((_name(counter), (instance or "").lower()), meaning)
        samples = dict(zip((sample.timestamp for sample in answer.sampleInfo), values.value, strict=False))
        is_total = meaning.metric and meaning.per_device and not instance
        if is_total or counter.unitInfo.key not in _UNITS or all(value < 0 for value in samples.values()):
            continue
        unit, scale = _UNITS[counter.unitInfo.key]
        moments = sorted(samples)
        start = moments[0] - timedelta(seconds=INTERVAL_S)
        labels = {"device": instance, "direction": meaning.direction}
        yield {
            "metric": meaning.metric or f"{owner}.{_name(counter)}",
            "unit": unit,
            "labels": {key: value for key, value in labels.items() if value},
            "start": start.isoformat(),
            "seconds": [(moment - start).total_seconds() for moment in moments],
            "values": [None if samples[moment] < 0 else samples[moment] * scale for moment in moments],
        }
