from collections.abc import Callable

from pmemdash_workers.jobs import (
    attaching,
    creation,
    data_sets,
    detaching,
    host_check,
    power,
    removal,
    target_check,
    trust,
    vsphere_check,
)
from pmemdash_workers.jobs.context import JobContext

KINDS: dict[str, Callable[[JobContext], None]] = {
    "fetch_host_key": trust.fetch_host_key,
    "fetch_certificate": trust.fetch_certificate,
    "check_vsphere": vsphere_check.check_vsphere,
    "check_host": host_check.check_host,
    "check_target": target_check.check_target,
    "create_vm": creation.create_vm,
    "add_storage": attaching.add_storage,
    "remove_storage": detaching.remove_storage,
    "set_power": power.set_power,
    "restore_vm": detaching.restore_vm,
    "remove_target": removal.remove_target,
    "remove_leftover": removal.remove_leftover,
    "discard_data_set": data_sets.discard_data_set,
}
