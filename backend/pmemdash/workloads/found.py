"""The labels and findings that follow from what was found on a target, whatever the workload."""

from collections.abc import Iterator

from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Placement
from pmemdash.workloads.facts import VolumeUse

PMEM_KINDS = ("pmem", "pmem-aware")


def poses_as_pmem(volume: VolumeUse) -> bool:
    """A file system in RAM that is called PMEM. It maps its storage directly, as DAX does."""
    return volume.storage in PMEM_KINDS and volume.facts is not None and volume.facts.in_memory


def _emulated(placement: Placement, own: Labels) -> list[str]:
    in_software = placement.facts is not None and placement.facts.virtualization == "qemu"
    false_pmem = any(poses_as_pmem(use) or (use.facts and use.facts.emulated) for use in placement.volumes.values())
    return ["cpu"] * in_software + ["pmem"] * (false_pmem or "emulated" in own)


def found_labels(placement: Placement, own: Labels) -> Labels:
    """`own` are the workload's labels."""
    labels = {}
    dax = [
        use.facts.dax or poses_as_pmem(use)
        for use in placement.volumes.values()
        if use.facts and (use.facts.dax or use.storage in PMEM_KINDS)
    ]
    if dax:
        labels["dax"] = str(int(any(dax)))
    if emulated := _emulated(placement, own):
        labels["emulated"] = "+".join(emulated)
    return labels


def emulation_findings(placement: Placement, own: Labels) -> Iterator[Finding]:
    emulated = _emulated(placement, own)
    if "cpu" in emulated:
        message = f"{placement.target} runs under software emulation, so its speed says nothing about a real VM."
        yield Finding("emulated_cpu", "warning", message)
    if "pmem" in emulated:
        message = f"The PMEM on {placement.target} is emulated: it has the speed of what backs it, and is not durable."
        yield Finding("emulated_pmem", "warning", message)
