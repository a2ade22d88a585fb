"""The labels that say which storage an application's files are on."""

from pmemdash.metrics.labels import Labels
from pmemdash.workloads.base import Placement


def storage_labels(placement: Placement, *, maps_pmem: bool = False) -> Labels:
    """`storage` is the data volume's. `config`, such as data-nvme-log-pmem, is there when the roles' storage differs.

    A volume counts as pmem-aware only for an application that maps it. For any other it is plain pmem.
    """
    storage = {
        role: "pmem" if volume.storage == "pmem-aware" and not maps_pmem else volume.storage
        for role, volume in sorted(placement.volumes.items(), key=lambda item: (item[0] != "data", item[0]))
    }
    labels = {"storage": next(iter(storage.values()))} if storage else {}
    if len(set(storage.values())) > 1:
        labels["config"] = "-".join(f"{role}-{kind}" for role, kind in storage.items())
    return labels
