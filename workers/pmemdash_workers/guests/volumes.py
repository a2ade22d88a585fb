"""The volumes whose devices pmemdash gave to a guest."""

import uuid

from pmemdash.hosts.inventory import Provision
from pmemdash.hosts.models import Target, Volume
from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.guests.guest import Guard, Guest, unguarded
from pmemdash_workers.linux.storage import ensure_ready
from pmemdash_workers.transports.registry import transport_for


def provisions_of(target: Target) -> dict[str, Provision]:
    return {volume.name: Provision.model_validate(volume.provision) for volume in target.volumes if volume.provision}


def volume_named(target: Target, name: str) -> Volume:
    for volume in target.volumes:
        if volume.name == name:
            return volume
    raise HostError("volume_withdrawn", f"{target.name} no longer has the volume {name}.")


def provision_of(guest: Guest, name: str) -> Provision:
    with guest.edit() as (_, target):
        return Provision.model_validate(volume_named(target, name).provision)


def amend(volume: Volume, **changes: object) -> None:
    volume.provision = Provision.model_validate((volume.provision or {}) | changes).model_dump(mode="json")


def mount_volumes(target_id: uuid.UUID, *, guard: Guard = unguarded) -> dict[str, HostError]:
    """Finds each ready volume again, as after a boot, and stores its path. Returns the trouble with each, by name."""
    guest = Guest(target_id, guard)
    with guest.edit() as (_, target):
        ready = {name: provision for name, provision in provisions_of(target).items() if provision.ready}
        transport = transport_for(target)
    troubles = {}
    for name, provision in ready.items():
        try:
            path = ensure_ready(transport, name, provision).path
            with guest.edit() as (_, target):
                volume_named(target, name).path = path
        except HostUnreachable:
            raise
        except HostError as trouble:
            troubles[name] = trouble
    return troubles
