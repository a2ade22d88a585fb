"""Where benchmarks may write on a target."""

from sqlalchemy.orm import Session

from pmemdash.core.errors import Conflict, Invalid, NotFound
from pmemdash.hosts.checks import check_target_if_possible
from pmemdash.hosts.models import Target, Volume
from pmemdash.hosts.volume_schemas import VolumeIn, VolumePatch


def find_volume(target: Target, name: str | None) -> Volume:
    """The default one when no name is given."""
    for volume in target.volumes:
        if volume.name == name or (name is None and volume.is_default):
            return volume
    if not target.volumes:
        raise Conflict(f"{target.name} has no volume. An admin must allow one on the Hosts page.", code="no_volume")
    known = ", ".join(volume.name for volume in target.volumes)
    if name is None:
        raise Conflict(f"{target.name} has no default volume. Name one of: {known}.", code="no_default_volume")
    raise NotFound(f"{target.name} has no volume {name!r}. It has: {known}.", code="no_such_volume")


def _refuse_foreign_path(target: Target, path: str, field: str) -> None:
    if path.startswith("/") == (target.system == "windows"):
        example = r"F:\data" if target.system == "windows" else "/mnt/data"
        cause = f"{target.name} runs {target.system.title()}, so give a path such as {example}."
        raise Invalid(cause, code="wrong_system", fields={field: cause})


def set_work_dir(target: Target, path: str | None) -> None:
    if path:
        _refuse_foreign_path(target, path, "work_dir")
    target.work_dir = path


def _refuse_device_in_use(target: Target, path: str) -> None:
    for volume in target.volumes:
        under_it = (volume.facts or {}).get("device")
        if path.lower() == volume.path.lower() or path == f"/dev/{under_it}":
            cause = f"{path} is already the device of the volume {volume.name}. Use that volume, or remove it first."
            raise Conflict(cause, code="device_taken", fields={"path": cause})


def append_volume(target: Target, volume: Volume, *, as_default: bool) -> Volume:
    """A raw device becomes the default only when that is asked for."""
    if any(other.name == volume.name for other in target.volumes):
        cause = f"{target.name} already has a volume {volume.name}."
        raise Conflict(cause, code="name_taken", fields={"name": cause})
    volume.is_default = False
    target.volumes.append(volume)
    if as_default or (volume.kind == "directory" and not any(other.is_default for other in target.volumes)):
        _make_default(target, volume)
    return volume


def allow_volume(target: Target, spec: VolumeIn) -> Volume:
    _refuse_foreign_path(target, spec.path, "path")
    if spec.kind == "device":
        _refuse_device_in_use(target, spec.path)
    volume = Volume(name=spec.name, kind=spec.kind, path=spec.path, storage=spec.storage)
    return append_volume(target, volume, as_default=spec.is_default)


def _make_default(target: Target, chosen: Volume) -> None:
    for volume in target.volumes:
        volume.is_default = volume is chosen


def drop_volume(target: Target, volume: Volume) -> None:
    """If it was the default, a directory takes its place, and never a raw device."""
    target.volumes.remove(volume)
    if volume.is_default and (heir := next((other for other in target.volumes if other.kind == "directory"), None)):
        _make_default(target, heir)


def add_volume(db: Session, target: Target, spec: VolumeIn) -> Volume:
    volume = allow_volume(target, spec)
    check_target_if_possible(db, target)
    return volume


def edit_volume(target: Target, name: str, patch: VolumePatch) -> Volume:
    volume = find_volume(target, name)
    volume.storage = patch.storage or volume.storage
    if patch.is_default:
        _make_default(target, volume)
    return volume


def remove_volume(db: Session, target: Target, volume: Volume) -> None:
    """Withdraws the permission, also from queued runs. Nothing on the host is touched."""
    drop_volume(target, volume)
    check_target_if_possible(db, target)
