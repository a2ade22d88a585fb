"""What pmemdash asks of a hypervisor.

A driver serves one host and knows no database. Every call has a deadline, and raises HostError with the hypervisor's
own words. Every call can be repeated: it looks for its own earlier work before it acts, because a worker may die
between any two of them.
"""

import uuid
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from typing import BinaryIO, Protocol

from pmemdash.hosts.inventory import Attachment, DeviceSpec, Hardware, Inventory, StrayFile, Vm


@dataclass(frozen=True)
class CloneSpec:
    vm_id: str  # chosen and stored beforehand; it becomes the new VM's id
    name: str
    template: str | None = None  # the name of a VM or a template
    image: str | None = None  # or the path of a disk image on a KVM host, which is never written
    vcpus: int | None = None
    memory_bytes: int | None = None
    numa_node: int | None = None
    datastore: str | None = None


@dataclass(frozen=True)
class Recording:
    name: str
    file: BinaryIO
    is_result: bool = True  # else it is only kept
    hints: Mapping[str, str] = field(default_factory=dict)


class Recorder(Protocol):
    """The collectors on a host, for one run. They run detached, and end by themselves at their deadline."""

    def start(self, deadline_s: int) -> list[str]:
        """Returns the names of the collectors."""

    def stop(self) -> None:
        """Afterwards none of them runs."""

    def read_clock(self) -> tuple[float, float]:
        """The recordings' clock minus this machine's, and the most that it can be off by, in seconds."""

    def collect(self, start: datetime, end: datetime) -> AbstractContextManager[list[Recording]]:
        """The span is for counters that the host keeps anyway."""

    def remove(self) -> None: ...


class Hypervisor(Protocol):
    """A driver is made with the id of this pmemdash instance, which marks all that it creates.

    A mark names its VM, so a copy that someone else makes of a marked VM is not marked.
    """

    def hardware(self) -> Hardware:
        """Quick. Raises HostUnreachable when the host is down, also if its vCenter answers."""

    def inventory(self) -> Inventory: ...

    def find_vm(self, vm_id: str) -> Vm | None:
        """None unless it is on this host."""

    def guest_host_keys(self, vm_id: str) -> list[str]:
        """The guest's SSH host keys ("TYPE BASE64"), read through the hypervisor. Empty where that cannot be done."""

    def clone(self, spec: CloneSpec) -> Vm:
        """Marked from its first moment, and powered off."""

    def power_on(self, vm_id: str) -> None: ...

    def power_off(self, vm_id: str, *, patience_s: float, force: bool) -> None:
        """Ask the guest to shut down. When patience ends, cut the power if `force`, or else raise."""

    def destroy(self, vm_id: str) -> None:
        """With the files that pmemdash made for it. Refuses a VM without this instance's mark."""

    def attach(self, vm_id: str, spec: DeviceSpec) -> Attachment:
        """To a VM that is powered off. What had to change besides is noted with the VM, for `detach`."""

    def detach(self, vm_id: str, token: str) -> None:
        """Undo `attach`, or as much of it as was done. The device's contents go with it, and nothing else does."""

    def remove_stray(self, file: StrayFile) -> None:
        """Only if it is still stray, and this instance made it."""

    def recorder(self, run_id: uuid.UUID, vm_id: str) -> Recorder: ...
