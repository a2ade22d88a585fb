"""Holds a volume's storage label against what it was found to be."""

from pmemdash.metrics.records import Finding
from pmemdash.workloads.facts import VolumeFacts, VolumeUse

# A guest cannot see what is behind a virtual disk, and an array's LUN can pass for a local disk.
# Any other label is the admin's own word, which nothing contradicts.
_FITTING = {
    "pmem": {"pmem"},
    "pmem-aware": {"pmem"},
    "pmem-disk": {"virtual", "pmem"},
    "nvme": {"virtual", "nvme"},
    "ssd": {"virtual", "ssd", "nvme", "san", "network"},
    "hdd": {"virtual", "hdd", "san", "network"},
    "san": {"virtual", "san", "network", "ssd", "hdd"},
    "disk": {"virtual", "ssd", "hdd", "nvme", "san", "network"},
    "ram": {"virtual", "ram"},
}
_PLACES = {
    "pmem": "on persistent memory",
    "nvme": "on an NVMe drive",
    "ssd": "on an SSD that is not NVMe",
    "hdd": "on a rotating disk",
    "san": "on a SAN",
    "network": "on network storage",
    "ram": "in memory",
    "virtual": "on a virtual disk",
}


def _contradiction(storage: str, facts: VolumeFacts) -> str | None:
    medium = "ram" if facts.in_memory else facts.medium
    also_fits = (storage == "ram" and facts.emulated) or (
        storage == "nvme" and medium == "san" and (facts.device or "").startswith("nvme")  # over a fabric
    )
    if medium and medium not in _FITTING.get(storage, {medium}) and not also_fits:
        detail = facts.filesystem if facts.in_memory else facts.device_model or facts.device or facts.filesystem
        return f"it is {_PLACES[medium]}" + (f" ({detail})" if detail else "")
    return None


def volume_findings(volume: VolumeUse) -> list[Finding]:
    facts, start = volume.facts, f"The volume {volume.name} is labelled {volume.storage}, but"
    if facts and (cause := _contradiction(volume.storage, facts)):
        return [Finding("storage_label_mismatch", "warning", f"{start} {cause}.")]
    if facts and volume.storage == "pmem-aware" and not facts.dax and not facts.problem:
        return [Finding("dax_missing", "warning", f"{start} it has no DAX, so programs cannot map it directly.")]
    return []
