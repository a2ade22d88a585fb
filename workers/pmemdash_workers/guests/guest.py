"""A guest target's row and its VM, read afresh each time: an admin may edit either while a worker is at it."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy.orm import Session

from pmemdash.core.database import transaction
from pmemdash.hosts.inventory import Vm
from pmemdash.hosts.models import Target
from pmemdash_workers.access import hypervisor_for
from pmemdash_workers.errors import HostError
from pmemdash_workers.guests.inventories import forget_vm, store_vm
from pmemdash_workers.hypervisors.base import Hypervisor

Guard = Callable[[Session], object]  # a lease's `lock`, which stops a worker that has lost it


def unguarded(db: Session) -> None:
    pass


class VmMissing(HostError):
    def __init__(self, target: Target) -> None:
        super().__init__(
            "vm_missing",
            f"The VM of {target.name} is not on {target.host.name}.",
            "If it has moved, register its new host and check the target. If it is gone, remove the target.",
        )


@dataclass(frozen=True)
class Guest:
    target_id: uuid.UUID
    guard: Guard = unguarded

    @contextmanager
    def edit(self) -> Iterator[tuple[Session, Target]]:
        with transaction() as db:
            self.guard(db)
            target = db.get(Target, self.target_id)
            if target is None:
                raise HostError("target_removed", "The target has been removed.")
            yield db, target

    def hypervisor(self) -> tuple[Hypervisor, str]:
        """With the VM's id. Ask anew before each action, since this is where a lost lease shows."""
        with self.edit() as (db, target):
            return hypervisor_for(db, target.host), target.vm_id or ""

    def find_vm(self) -> Vm | None:
        """Asks the host, and stores the answer."""
        hypervisor, vm_id = self.hypervisor()
        vm = hypervisor.find_vm(vm_id)
        with self.edit() as (db, target):
            if vm is None:
                forget_vm(db, target.host_id, vm_id)
            else:
                store_vm(db, target.host_id, vm)
        return vm

    def vm(self) -> Vm:
        if vm := self.find_vm():
            return vm
        with self.edit() as (_, target):
            raise VmMissing(target)
