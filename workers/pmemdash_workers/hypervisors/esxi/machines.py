"""A VM's properties in pmemdash's words, and the mark on the VMs that pmemdash makes. Pure."""

import re
from contextlib import suppress
from ipaddress import ip_address
from typing import Any, Literal

from pmemdash.hosts.inventory import Power, Vm, VmDevice
from pmemdash_workers.hypervisors.esxi.hardware import MIB
from pmemdash_workers.hypervisors.esxi.properties import Found
from pmemdash_workers.hypervisors.esxi.sdk import vim

MARK = "pmemdash.mark"  # "VM_ID INSTANCE_ID"
CLONED_DEVICES = "pmemdash.cloned"  # the keys of the disks and NVDIMMs that came from the template
NUMA_NODES = "numa.nodeAffinity"  # cpuAffinity and memoryAffinity would block vMotion

_POWER: dict[str, Power] = {"poweredOn": "on", "poweredOff": "off", "suspended": "suspended"}
_LINUX = re.compile(r"linux|ubuntu|debian|rhel|centos|sles|suse|fedora|photon|coreos|asianux", re.IGNORECASE)
_BUSES = {
    "nvdimm": vim.vm.device.VirtualNVDIMMController,
    "nvme": vim.vm.device.VirtualNVMEController,
    "scsi": vim.vm.device.VirtualSCSIController,
    "sata": vim.vm.device.VirtualSATAController,
    "ide": vim.vm.device.VirtualIDEController,
}


class Machine:
    PATHS = (
        "name",
        "parent",
        "config.instanceUuid",
        "config.changeVersion",
        "config.template",
        "config.guestId",
        "config.version",
        "config.files.vmPathName",
        "config.hardware",
        "config.extraConfig",
        "runtime.powerState",
        "runtime.host",
        "guest.ipAddress",
        "guest.net",
    )

    def __init__(self, found: Found) -> None:
        self.found, self.ref, self.name = found, found.ref, found.name
        self.id: str = (found["config.instanceUuid"] or "").lower()  # empty while vSphere cannot read its files
        self.power = _POWER[found["runtime.powerState"]]
        self.hardware = found["config.hardware"]
        self.devices: list[Any] = list(self.hardware.device) if self.hardware else []
        # vSphere takes these keys in any case.
        self.options = {option.key.lower(): str(option.value or "") for option in found["config.extraConfig"] or ()}

    def option(self, key: str) -> str:
        return self.options.get(key.lower(), "")

    @property
    def version(self) -> int:
        return int(self.found["config.version"].removeprefix("vmx-"))

    @property
    def home(self) -> str:
        """Its folder: `[datastore] name/`."""
        return str(self.found["config.files.vmPathName"]).rpartition("/")[0] + "/"

    @property
    def created_by(self) -> str | None:
        vm_id, _, instance_id = self.option(MARK).partition(" ")
        return instance_id if instance_id and vm_id == self.id else None

    @property
    def storage(self) -> list[Any]:
        return [device for device in self.devices if kind_of(device)]

    def controllers(self, bus: str) -> list[Any]:
        return [device for device in self.devices if isinstance(device, _BUSES[bus])]

    def devices_on(self, controller: Any) -> list[Any]:
        return [device for device in self.devices if device.controllerKey == controller.key]

    def describe(self, *, fake_pmem: bool) -> Vm:
        guest = self.found["config.guestId"] or ""
        return Vm(
            id=self.id,
            name=self.name,
            power=self.power,
            is_template=bool(self.found["config.template"]),
            guest_os="windows" if guest.startswith("win") else "linux" if _LINUX.search(guest) else None,
            vcpus=self.hardware.numCPU,
            memory_bytes=self.hardware.memoryMB * MIB,
            numa_nodes=self.option(NUMA_NODES) or None,
            hardware_version=self.found["config.version"],
            addresses=self._addresses() if self.power == "on" else [],
            devices=[self.describe_device(device, fake_pmem=fake_pmem) for device in self.storage],
            created_by=self.created_by,
        )

    def describe_device(self, device: Any, *, fake_pmem: bool) -> VmDevice:
        kind = kind_of(device) or "disk"
        return VmDevice(
            key=str(device.key),
            kind=kind,
            size_bytes=size_of(device),
            bus=next((bus for bus in _BUSES for one in self.controllers(bus) if one.key == device.controllerKey), None),
            datastore=datastore_in(file_of(device)),
            backing=file_of(device) or None,
            emulated=fake_pmem and kind != "disk",
        )

    def _addresses(self) -> list[str]:
        """Those of its virtual cards come first: the main one can be a container bridge inside the guest."""
        cards, main = self.found["guest.net"] or (), self.found["guest.ipAddress"]
        real = [address for card in cards if card.deviceConfigId >= 0 for address in card.ipAddress or ()]
        ranked = []
        for text in dict.fromkeys([*real, main or ""]):
            with suppress(ValueError):  # the guest reports them, so they can be anything
                address = ip_address(text)
                if not (address.is_link_local or address.is_unspecified):
                    ranked.append((text not in real, address.version, text != main, text))
        return [text for *_, text in sorted(ranked)]


def kind_of(device: Any) -> Literal["disk", "pmem_disk", "nvdimm"] | None:
    if isinstance(device, vim.vm.device.VirtualNVDIMM):
        return "nvdimm"
    if not isinstance(device, vim.vm.device.VirtualDisk):
        return None
    return "pmem_disk" if isinstance(device.backing, vim.vm.device.VirtualDisk.LocalPMemBackingInfo) else "disk"


def size_of(device: Any) -> int:
    if isinstance(device, vim.vm.device.VirtualNVDIMM):
        # The capacity reads 0 while the backing is out of reach.
        return int((device.capacityInMB or device.configuredCapacityInMB or 0) * MIB)
    return int(device.capacityInBytes or device.capacityInKB * 1024)


def file_of(device: Any) -> str:
    return getattr(device.backing, "fileName", None) or ""


def datastore_in(path: str) -> str | None:
    match = re.match(r"\[([^]]+)]", path)
    return match[1] if match else None
