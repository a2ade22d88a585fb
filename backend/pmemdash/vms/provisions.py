"""From a request for storage to a volume that a job will fill in."""

import secrets
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.orm import Session

from pmemdash.core.errors import Invalid
from pmemdash.hosts.inventory import DeviceSpec, Provision
from pmemdash.hosts.models import Host, Target, Volume
from pmemdash.hosts.volumes import append_volume
from pmemdash.jobs.service import changes_under_way
from pmemdash.vms.schemas import StorageIn
from pmemdash.workloads.base import Refusal
from pmemdash.workloads.fields import size_bytes

MOUNT_ROOT = "/mnt/pmemdash"


@contextmanager
def refusals_as_errors() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        fields = {refusal.param: str(refusal)} if refusal.param else {}
        raise Invalid(str(refusal), code=refusal.code, fields=fields) from refusal


def plan_volume(target: Target, spec: StorageIn) -> DeviceSpec:
    """Adds the volume to the target, and returns the device that it needs."""
    if target.system == "windows":
        raise Invalid(
            f"pmemdash prepares storage only in Linux guests, and {target.name} runs Windows. Add the device on the "
            r"hypervisor, format it in Disk Management, then allow a folder on it, such as F:\data, as a volume.",
            code="wrong_system",
        )
    device = DeviceSpec(
        token=secrets.token_hex(8),
        kind=spec.device_kind,
        size_bytes=size_bytes(spec.size),
        datastore=spec.datastore,
        emulate=spec.emulate,
    )
    provision = Provision(spec=device, filesystem=spec.filesystem, dax=spec.uses_dax, filesystem_uuid=str(uuid.uuid4()))
    volume = Volume(
        name=spec.name,
        kind="device" if spec.is_raw else "directory",
        path="" if spec.is_raw else f"{MOUNT_ROOT}/{spec.name}",
        storage=spec.storage,
        provision=provision.model_dump(mode="json"),
    )
    append_volume(target, volume, as_default=spec.is_default)
    return device


def _provisions(target: Target) -> list[Provision]:
    return [Provision.model_validate(volume.provision) for volume in target.volumes if volume.provision]


def attached_keys(target: Target) -> set[str]:
    return {each.attachment.device.key for each in _provisions(target) if each.attachment}


def promised_devices(db: Session, host: Host) -> list[DeviceSpec]:
    """Those that unfinished jobs will attach, and that the inventory therefore counts as free."""
    busy = {job.target_id for job in changes_under_way(db, host.id)}
    waiting = [each for target in host.targets if target.id in busy for each in _provisions(target)]
    return [each.spec for each in waiting if each.attachment is None]
