"""Looks at a target's system and volumes, native or guest, and stores the facts."""

import uuid
from collections.abc import Mapping

from pmemdash.hosts.inventory import Provision
from pmemdash.hosts.models import Target, Volume
from pmemdash.hosts.schemas import CheckReport
from pmemdash.workloads.facts import VolumeFacts
from pmemdash_workers.access import system_for
from pmemdash_workers.errors import HostError
from pmemdash_workers.jobs.context import JobContext
from pmemdash_workers.jobs.reviews import review_target


def probe(context: JobContext, target_id: uuid.UUID, unmounted: Mapping[str, HostError] | None = None) -> CheckReport:
    with context.edit() as (db, _):
        target = db.get_one(Target, target_id)
        system = system_for(target)
    facts = system.probe_target().facts
    seen = {}
    for volume in target.volumes:
        if trouble := (unmounted or {}).get(volume.name):  # its path would lead to some other disk
            seen[volume.id] = VolumeFacts(problem=trouble.message.rstrip("."))
        elif not volume.provision or volume.provision["ready"]:
            seen[volume.id] = system.probe_volume(volume.kind, volume.path, volume.identity)

    with context.edit() as (db, _):
        target = db.get_one(Target, target_id)
        target.facts = facts.model_dump()
        for volume in target.volumes:
            if volume.id in seen:
                _store(volume, seen[volume.id])
        return review_target(db, target, facts)


def _store(volume: Volume, facts: VolumeFacts) -> None:
    # A guest cannot see what backs its NVDIMM, but its host said so when it attached it.
    if volume.provision and (attachment := Provision.model_validate(volume.provision).attachment):
        facts.emulated |= attachment.device.emulated
    volume.facts = facts.model_dump()
    if volume.identity is None and facts.problem is None:
        volume.identity = facts.identity
