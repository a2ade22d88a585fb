"""Finds, inside a guest, the device that pmemdash attached to it. In doubt it finds none."""

import re

from pmemdash.hosts.inventory import Provision
from pmemdash_workers.errors import HostError
from pmemdash_workers.linux.contents import Contents, Signature, read_contents
from pmemdash_workers.linux.guards import why_not_blank
from pmemdash_workers.linux.nvdimms import Nvdimm, nvdimms_of
from pmemdash_workers.linux.survey import Device, Survey
from pmemdash_workers.transports.base import Transport

_MARK = "pmemdash-"
_ROUNDING_BYTES = 2**20


class DeviceMissing(HostError):
    def __init__(self, what: str, advice: str) -> None:
        super().__init__("device_not_found", f"The guest shows no {what}.", advice)


def namespace_name(provision: Provision) -> str:
    return _MARK + provision.spec.token


def namespace_mode(provision: Provision) -> str:
    return "devdax" if provision.filesystem == "devdax" else "fsdax"


def holds_own_filesystem(contents: Contents, provision: Provision) -> bool:
    return contents.signatures == [Signature(provision.filesystem, provision.filesystem_uuid.lower())]


def _ambiguous(paths: list[str], advice: str) -> HostError:
    message = f"{' and '.join(paths)} could each be the device that pmemdash attached, so none was touched."
    return HostError("device_ambiguous", message, advice)


def _plain(serial: str) -> str:
    return re.sub(r"[\W_]", "", serial).lower()


def find_disk(survey: Survey, provision: Provision) -> Device:
    serial = _plain(provision.attachment.serial or "") if provision.attachment else ""
    found = [
        disk
        for disk in survey.devices.values()
        if serial
        and disk["hidden"] != "1"
        and any(serial in _plain(own) for own in disk.serials)
        and abs(disk.size_bytes - provision.spec.size_bytes) <= _ROUNDING_BYTES
    ]
    if len(found) > 1:
        raise _ambiguous([disk.path for disk in found], "Give each of the VM's disks a serial number of its own.")
    if not found:
        raise DeviceMissing(
            f"disk of {provision.spec.size_bytes} bytes with the serial number {serial or 'that it was given'}",
            "Check that it is still attached, and that the guest has a driver for its controller. "
            "On ESXi, the VM needs disk.EnableUUID.",
        )
    return found[0]


def _by_contents(transport: Transport, nvdimms: list[Nvdimm], provision: Provision) -> list[Nvdimm]:
    """The one with the volume's file system, or else those that are blank or cannot be seen into."""
    candidates = []
    for nvdimm in nvdimms:
        if len(nvdimm.namespaces) > 1 or any(one.name.startswith(_MARK) for one in nvdimm.namespaces):
            continue
        if not nvdimm.namespaces or (device := nvdimm.namespaces[0].device) is None:
            candidates.append(nvdimm)
            continue
        contents = read_contents(transport, device)
        if holds_own_filesystem(contents, provision):
            return [nvdimm]
        if contents.unseen or not why_not_blank(device, contents):
            candidates.append(nvdimm)
    return candidates


def find_nvdimm(transport: Transport, survey: Survey, provision: Provision) -> Nvdimm:
    handle = provision.attachment.nvdimm_handle if provision.attachment else None
    sized = [one for one in nvdimms_of(survey) if one.is_of_size(provision.spec.size_bytes)]
    found = [one for one in sized if any(each.name == namespace_name(provision) for each in one.namespaces)]
    if not found and handle is not None:
        found = [one for one in sized if one.handle == handle]
    elif not found:
        found = _by_contents(transport, sized, provision)
    if len(found) > 1:
        advice = "Remove the volume, and add it with a size that no other NVDIMM of the VM has."
        raise _ambiguous([one.region for one in found], advice)
    if not found:
        size = f"NVDIMM of {provision.spec.size_bytes} bytes"
        raise DeviceMissing(
            f"blank {size}" if handle is None else f"{size} with the handle {handle}",
            "Check that it is still attached, and that the guest's kernel has the modules nfit and nd_pmem.",
        )
    return found[0]
