"""Keeps Host.inventory up to date with what workers see. Each function locks the host's row."""

import uuid

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from pmemdash.hosts.inventory import Inventory, Vm
from pmemdash.hosts.models import Host


def store_inventory(db: Session, host_id: uuid.UUID, inventory: Inventory) -> None:
    db.execute(update(Host).where(Host.id == host_id).values(inventory=inventory.model_dump(mode="json")))


def store_vm(db: Session, host_id: uuid.UUID, vm: Vm) -> None:
    _replace_vm(db, host_id, vm.id, [vm])


def forget_vm(db: Session, host_id: uuid.UUID, vm_id: str) -> None:
    _replace_vm(db, host_id, vm_id, [])


def _replace_vm(db: Session, host_id: uuid.UUID, vm_id: str, replacement: list[Vm]) -> None:
    stored = db.scalar(select(Host.inventory).where(Host.id == host_id).with_for_update(key_share=True))
    if stored is None:  # the host's next check brings all its VMs
        return
    inventory = Inventory.model_validate(stored)
    place = next((index for index, vm in enumerate(inventory.vms) if vm.id == vm_id), len(inventory.vms))
    inventory.vms[place : place + 1] = replacement
    store_inventory(db, host_id, inventory)
