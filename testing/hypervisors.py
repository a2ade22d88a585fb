"""What the contract tests need to know of a hypervisor."""

import secrets
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field

from pmemdash.hosts.inventory import DeviceSpec, Vm
from pmemdash_workers.hypervisors.base import CloneSpec, Hypervisor

MIB = 2**20


@dataclass
class Rig:
    connect: Callable[[str], Hypervisor]  # a driver for the host, given an instance id
    template: str  # the name of a VM that is powered off, and that pmemdash did not make
    emulate: bool = False  # the host has no PMEM
    instance_id: str = field(default_factory=lambda: secrets.token_hex(8))

    def __post_init__(self) -> None:
        self.hypervisor = self.connect(self.instance_id)

    def clone_spec(self, **changes) -> CloneSpec:
        vm_id = str(uuid.uuid4())
        return CloneSpec(**{"vm_id": vm_id, "name": f"test-{vm_id[:8]}", "template": self.template} | changes)

    def device_spec(self, kind: str, **changes) -> DeviceSpec:
        usual = {"token": secrets.token_hex(8), "size_bytes": 64 * MIB, "emulate": self.emulate and kind != "disk"}
        return DeviceSpec(kind=kind, **usual | changes)

    def template_vm(self) -> Vm:
        return next(vm for vm in self.hypervisor.inventory().vms if vm.name == self.template)
