"""Rules on the CPUs: time that the hypervisor kept from them, and a load that they could not keep up."""

from collections.abc import Iterator

from pmemdash.analysis.reduce import source_of
from pmemdash.analysis.sources import OF_THE_CLIENT
from pmemdash.analysis.validity.counters import of_measured_vms
from pmemdash.analysis.validity.subject import Subject
from pmemdash.analysis.validity.timing import gravity
from pmemdash.metrics.labels import OF_A_SYSTEM
from pmemdash.metrics.records import Finding, Measurement

_MAX_STEAL = 5
_MAX_BUSY = 90
_MAX_CORE_BUSY = 95
_HAVE_A_CLIENT = ("sysbench", "pgbench", "hammerdb", "redis", "memtier", "redis-benchmark")


def highest(subject: Subject, metric: str, sources: tuple[str, ...], layer: str = "whole") -> Measurement | None:
    rows = (row for row in subject.rows(metric) if source_of(row) in sources and row.layer == layer)
    return max(rows, key=lambda row: row.value, default=None)


def cpu_steal(subject: Subject) -> Iterator[Finding]:
    if subject.has_finding("since_boot"):
        return
    stolen = highest(subject, "cpu_steal", OF_A_SYSTEM)
    vm, ready = max(of_measured_vms(subject, "Vcpu", "% Ready", "vmx-vcpu"), key=lambda one: one[1], default=("", 0))
    if stolen and stolen.value >= _MAX_STEAL:
        where = stolen.labels.get("target", "the target")
        message = (
            f"The hypervisor kept {stolen.value:.1f}% of the CPU time from {where}, as {source_of(stolen)} saw it."
        )
        yield Finding("cpu_steal", gravity(subject), message)
    elif ready >= _MAX_STEAL:
        message = f"A vCPU of the VM {vm} waited for a physical CPU {ready:.1f}% of the time, as esxtop saw it."
        yield Finding("cpu_steal", gravity(subject), message)


def client_saturated(subject: Subject) -> Iterator[Finding]:
    whole, core = (highest(subject, "cpu_busy", OF_THE_CLIENT, layer) for layer in ("whole", "slice"))
    if whole and whole.value >= _MAX_BUSY:
        yield Finding("client_saturated", gravity(subject), f"The load client's CPUs were {whole.value:.0f}% busy.")
    elif core and core.value >= _MAX_CORE_BUSY:
        message = f"CPU {core.labels.get('cpu')} of the load client was {core.value:.0f}% busy, while others had room."
        yield Finding("client_saturated", gravity(subject), message)
    elif not whole and subject.labels.get("remote_client") != "yes":
        yield from _loading_itself(subject)


def _loading_itself(subject: Subject) -> Iterator[Finding]:
    own, workload = highest(subject, "cpu_busy", OF_A_SYSTEM), subject.labels.get("workload")
    if own is None or own.value < _MAX_BUSY:
        return
    busy = f"The target's CPUs were {own.value:.0f}% busy"
    if subject.rows("iops", "fio"):
        # On PMEM a request is a copy by the CPU, so a full CPU is what a good run looks like.
        if not subject.labels.get("storage", "").startswith(("pmem", "ram")):
            advice = "Give the target more CPUs, or use fewer threads with a deeper queue."
            yield Finding("client_saturated", "info", f"{busy}, so they may have limited fio.", advice=advice)
    elif workload in _HAVE_A_CLIENT and subject.members:
        yield Finding("client_saturated", gravity(subject), f"{busy}, and the load client shared them with the server.")
    elif workload in _HAVE_A_CLIENT:
        message = f"{busy}. If the load client ran there too, it took its share from the server."
        yield Finding("client_saturated", "info", message)
