"""The two hosts between which a run moves its VM. They are settled, with fresh facts, when the run is checked."""

import secrets
import time
import uuid
from contextlib import suppress

from pydantic import BaseModel
from sqlalchemy.orm import Session

from pmemdash.core.database import transaction
from pmemdash.hosts.inventory import Inventory
from pmemdash.hosts.models import Host
from pmemdash.runs.itinerary import check_pair
from pmemdash.runs.migration_schemas import Itinerary
from pmemdash.runs.models import RunTarget
from pmemdash.vms.migration_obstacles import check_migration, datastore_of
from pmemdash.workloads.base import Refusal
from pmemdash.workloads.fields import size_bytes
from pmemdash_workers.access import hypervisor_for
from pmemdash_workers.errors import HostError
from pmemdash_workers.guests.guest import Guest
from pmemdash_workers.guests.inventories import store_inventory
from pmemdash_workers.guests.power import require_permission
from pmemdash_workers.hypervisors.migrator import Move
from pmemdash_workers.runs.context import RunContext, live_target


class Stop(BaseModel):
    host_id: uuid.UUID
    name: str
    datastore: str | None  # for what is copied to it
    address: str | None  # as the other host reaches it


class Route(BaseModel):
    vm_id: str
    vm_name: str
    platform: str
    home: Stop  # where the run found the VM
    away: Stop


def traveller(context: RunContext) -> RunTarget:
    """The member whose VM moves. The load may come from another."""
    return context.member("server")


def guest(context: RunContext) -> Guest:
    with transaction() as db:
        return Guest(live_target(db, traveller(context)).id, context.lease.lock)


def route_of(context: RunContext) -> Route | None:
    noted = (traveller(context).on_host or {}).get("route") if context.itinerary else None
    return Route.model_validate(noted) if noted else None


def live_host(db: Session, host_id: uuid.UUID) -> Host:
    if host := db.get(Host, host_id):
        return host
    raise HostError("host_removed", "A host of the migration was removed.")


def destination_for(db: Session, itinerary: Itinerary, source: Host) -> Host:
    """An earlier run may have left the VM where this one was to take it."""
    first, second = itinerary.host_ids
    return live_host(db, first if source.id == second else second)


def settle(context: RunContext, itinerary: Itinerary) -> Route:
    vm = guest(context).vm()
    with guest(context).edit() as (db, target):
        require_permission(db, target, vm)
        source, destination = target.host, destination_for(db, itinerary, target.host)
    datastore = itinerary.datastore if destination.id == itinerary.host_ids[1] else itinerary.datastore_back
    try:
        check_pair(source, destination)
        here, there = (_take_inventory(context, host.id) for host in (source, destination))
        check_migration(vm, (source.name, here), (destination.name, there), datastore)
    except Refusal as refusal:
        raise HostError(refusal.code, refusal.cause, refusal.advice) from refusal

    # libvirt copies a disk to the path that it had, whereas vSphere has to be told the way back.
    names_the_way_back = itinerary.datastore or (source.kind == "esxi" and itinerary.storage != "shared")
    route = Route(
        vm_id=vm.id,
        vm_name=vm.name,
        platform=source.kind,
        home=_stop(source, datastore_of(vm) if names_the_way_back else None),
        away=_stop(destination, datastore),
    )
    context.note_on_host(traveller(context), route=route.model_dump(mode="json"))
    return route


def _stop(host: Host, datastore: str | None) -> Stop:
    return Stop(host_id=host.id, name=host.name, datastore=datastore, address=host.migration_address)


def new_move(itinerary: Itinerary, route: Route, destination: Stop) -> Move:
    return Move(
        token=secrets.token_hex(8),
        vm_id=route.vm_id,
        asked_at=time.time(),
        deadline_s=itinerary.deadline_s,
        storage=itinerary.storage,
        datastore=destination.datastore,
        bandwidth_bytes_per_s=size_bytes(itinerary.bandwidth) if itinerary.bandwidth else None,
        auto_converge=itinerary.auto_converge,
        destination_address=destination.address,
    )


def refresh_inventories(context: RunContext, route: Route) -> None:
    """The free memory and space of both hosts, which the next launch goes by."""
    for stop in (route.home, route.away):
        with suppress(HostError):  # the VM itself is listed in the right place already
            _take_inventory(context, stop.host_id)


def _take_inventory(context: RunContext, host_id: uuid.UUID) -> Inventory:
    with context.edit() as (db, _):
        hypervisor = hypervisor_for(db, live_host(db, host_id))
    inventory = hypervisor.inventory()
    with context.edit() as (db, _):
        store_inventory(db, host_id, inventory)
    return inventory
