"""Turns a device that pmemdash attached to a guest into a volume. Every function can be repeated without harm."""

import time
from dataclasses import dataclass

from pmemdash.hosts.inventory import Provision
from pmemdash.vms.provisions import MOUNT_ROOT
from pmemdash.workloads.facts import VolumeKind
from pmemdash_workers.errors import HostError
from pmemdash_workers.linux import attached
from pmemdash_workers.linux.contents import read_contents
from pmemdash_workers.linux.guards import why_not_blank
from pmemdash_workers.linux.nvdimms import Nvdimm, nvdimms_of
from pmemdash_workers.linux.scripts import run_script
from pmemdash_workers.linux.survey import Device, Mount, Survey
from pmemdash_workers.transports.base import Transport

_TIMEOUT_S = 120
_SLOWEST_FORMAT_BYTES_PER_S = 500_000_000  # of capacity; ext4 writes a sixtieth of it
_PATIENCE_S = 10  # sshd can answer before the kernel has found every device
_PACKAGES = {"mkfs.ext4": "e2fsprogs", "mkfs.xfs": "xfsprogs", "wipefs": "util-linux"}
_START_OVER = "Remove the volume, and add it again."


@dataclass(frozen=True)
class PreparedVolume:
    kind: VolumeKind
    path: str  # a raw device's can change when the guest restarts


def prepare_volume(transport: Transport, name: str, provision: Provision) -> PreparedVolume:
    return _Volume(transport, name, provision, may_create=not provision.ready).bring_up()


def ensure_ready(transport: Transport, name: str, provision: Provision) -> PreparedVolume:
    """Find it, mount it and turn on its statistics. It never formats."""
    return _Volume(transport, name, provision, may_create=False).bring_up()


def release_volume(transport: Transport, name: str, provision: Provision) -> None:
    """Unmount it. Something else that is mounted in its place stays."""
    _Volume(transport, name, provision, may_create=False).release()


def _mkfs(provision: Provision) -> tuple[str, ...]:
    uuid = provision.filesystem_uuid
    if provision.filesystem == "xfs":
        return ("mkfs.xfs", "-q", "-f", "-K", "-m", f"uuid={uuid}{',reflink=0' if provision.dax else ''}")
    # DAX needs blocks as large as pages. Lazy initialisation would write in the background of the first runs.
    eagerly = "lazy_itable_init=0,lazy_journal_init=0,nodiscard"
    return ("mkfs.ext4", "-q", "-F", "-b", "4096", "-m", "0", "-U", uuid, "-E", eagerly)


class _Volume:
    def __init__(self, transport: Transport, name: str, provision: Provision, *, may_create: bool) -> None:
        self.transport, self.name, self.provision, self.may_create = transport, name, provision, may_create
        self.folder = f"{MOUNT_ROOT}/{name}"
        self._do("look", doing="look for the device")
        if self.survey.said["uid"] != "0":
            message = f"The volume {name} can only be set up by root."
            raise HostError("root_needed", message, "Log in to the guest as root, or turn sudo on for it.")

    def _do(self, verb: str, *args: str, doing: str) -> None:
        """Every step ends with a fresh survey."""
        timeout_s = _TIMEOUT_S + self.provision.spec.size_bytes / _SLOWEST_FORMAT_BYTES_PER_S
        doing = f"{doing} of the volume {self.name}"
        try:
            answer = run_script(self.transport, "storage", verb, self.folder, *args, doing=doing, timeout_s=timeout_s)
        except HostError as error:
            if error.code == "command_failed":
                error.advice = "The tool's own words are below, and the guest's dmesg may say more."
            raise
        self.survey = Survey(answer)
        if tool := self.survey.said.get("lacks"):
            message = f"Could not {doing}: the guest lacks {tool}."
            raise HostError("tool_missing", message, f"Install {_PACKAGES.get(tool, tool)} there, and try again.")

    def _in_use(self, subject: str, cause: str) -> HostError:
        message = f"{subject}, the device of the volume {self.name}, {cause}. It was left as it is."
        return HostError("device_in_use", message, "Save what it holds. Then remove the volume, and add it again.")

    def _require_may_create(self, what: str) -> None:
        if not self.may_create:
            raise HostError("volume_lost", f"The device of the volume {self.name} has lost its {what}.", _START_OVER)

    def _require_blank(self, device: Device) -> None:
        if cause := why_not_blank(device, read_contents(self.transport, device)):
            raise self._in_use(device.path, cause)

    def bring_up(self) -> PreparedVolume:
        device = self._find_patiently()
        if self.provision.filesystem in ("none", "devdax"):
            if self.may_create:  # later on, that is for the check before each run
                self._require_blank(device)
            prepared = PreparedVolume("device", device.path)
        else:
            self._filesystem(device)
            prepared = PreparedVolume("directory", self.folder)
        if device["queue/iostats"] == "0":
            self._do("count", device.name, doing="turn on the I/O statistics")
        return prepared

    def _find_patiently(self) -> Device:
        give_up = time.monotonic() + _PATIENCE_S
        while True:
            try:
                if self.provision.spec.kind == "nvdimm":
                    return self._namespace(attached.find_nvdimm(self.transport, self.survey, self.provision))
                return attached.find_disk(self.survey, self.provision)
            except attached.DeviceMissing:
                if time.monotonic() >= give_up:
                    raise
            time.sleep(1)
            self._do("look", doing="look for the device")

    def _afresh(self, nvdimm: Nvdimm) -> Nvdimm:
        return next(one for one in nvdimms_of(self.survey) if one.region == nvdimm.region)

    def _namespace(self, nvdimm: Nvdimm) -> Device:
        if not nvdimm.enabled or any(one.device is None for one in nvdimm.namespaces):
            self._do("enable", nvdimm.region, doing="enable the NVDIMM")
            nvdimm = self._afresh(nvdimm)
        if len(nvdimm.namespaces) > 1:
            raise self._in_use(nvdimm.region, "has several namespaces")
        name, mode = attached.namespace_name(self.provision), attached.namespace_mode(self.provision)
        existing: tuple[str, ...] = ()
        for namespace in nvdimm.namespaces:
            if namespace.name.startswith("pmemdash-") and namespace.name != name:
                raise self._in_use(nvdimm.region, "has the namespace of another volume")
            if namespace.device is None:
                advice = f"Check that the guest's kernel has the modules for {namespace.mode} namespaces."
                raise attached.DeviceMissing(f"device for {namespace.id}", advice)
            if namespace.mode == mode:
                return namespace.device
            if namespace.mode not in ("raw", "fsdax"):
                raise self._in_use(nvdimm.region, f"has a {namespace.mode} namespace that pmemdash did not make")
            self._require_blank(namespace.device)
            existing = (namespace.id, namespace.device.path)
        self._require_may_create("namespace")
        self._do("namespace", nvdimm.region, mode, name, *existing, doing="create the namespace")
        for namespace in self._afresh(nvdimm).namespaces:
            if namespace.mode == mode and namespace.device:
                return namespace.device
        raise attached.DeviceMissing(f"{mode} device in {nvdimm.region}", "The guest's dmesg may say why.")

    def _mounted(self) -> Mount | None:
        folder = self.survey.said.get("folder")
        return next((mount for mount in reversed(self.survey.mounts) if mount.folder == folder), None)

    def _is_own(self, device: Device) -> bool:
        return attached.holds_own_filesystem(read_contents(self.transport, device, with_users=False), self.provision)

    def _filesystem(self, device: Device) -> None:
        mount = self._mounted()
        if mount and mount.number != device["dev"]:
            message = f"{mount.source} is mounted at {self.folder}, where the volume {self.name} belongs."
            raise HostError("mount_point_taken", message, "Unmount it, and try again.")
        if not self._is_own(device):
            self._require_blank(device)
            self._require_may_create("file system")
            self._format(device)
            self._mount(device)
        elif mount is None or mount.dax != self.provision.dax:
            if mount:
                self._do("unmount", doing="unmount the file system")
            try:
                self._mount(device)
            except HostError as error:
                if error.code != "command_failed" or not self.may_create:
                    raise
                self._format(device)  # the guest went down in the middle of mkfs
                self._mount(device)

    def _format(self, device: Device) -> None:
        uuid = self.provision.filesystem_uuid.lower()
        self._do("format", device.path, uuid, *_mkfs(self.provision), doing="create the file system")

    def _mount(self, device: Device) -> None:
        dax = self.provision.dax
        options = ("dax=always", "dax") if dax else ("dax=never", "defaults")
        self._do("mount", device.path, self.provision.filesystem, *options, doing="mount the file system")
        mount = self._mounted()
        if mount is None or mount.number != device["dev"]:
            raise HostError("mount_failed", f"{device.path} did not stay mounted at {self.folder}.", _START_OVER)
        if mount.dax != dax:  # XFS drops the option, and says so only in the kernel's log
            self._do("unmount", doing="unmount the file system")
            message = (
                f"The guest mounts the volume {self.name} {'without' if dax else 'with'} DAX, against its setting."
            )
            raise HostError("dax_unavailable", message, "DAX needs an NVDIMM, and a kernel with CONFIG_FS_DAX.")

    def release(self) -> None:
        mount = self._mounted()
        device = mount and self.survey.device_of(mount)
        if "folder" in self.survey.said and (mount is None or (device and self._is_own(device))):
            self._do("unmount", doing="unmount the file system")
