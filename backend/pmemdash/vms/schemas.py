from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from pmemdash.core.schemas import Input, Line, Output, Slug, examples
from pmemdash.hosts.inventory import Datastore, Hardware, Limit, Vm
from pmemdash.hosts.login_schemas import Address, GuestLoginIn, LoginIn
from pmemdash.hosts.schemas import SystemName
from pmemdash.hosts.volume_schemas import AbsolutePath, Directory, Storage
from pmemdash.workloads.fields import Size, size_bytes

DeviceKind = Literal["disk", "pmem_disk", "nvdimm"]
_DEVICE_KINDS: dict[str, DeviceKind] = {"pmem": "nvdimm", "pmem-aware": "nvdimm", "pmem-disk": "pmem_disk"}
_SMALLEST_XFS = "300m"  # mkfs.xfs refuses less since version 5.19


class StorageIn(Input):
    """A device to give to a VM, and the volume to make of it."""

    name: Slug
    storage: Storage = Field(
        description="pmem and pmem-aware are an NVDIMM, pmem-disk is a disk on PMEM, and any other word is a disk."
    )
    size: Size = Field(description="Such as 16g.")
    filesystem: Literal["ext4", "xfs", "none", "devdax"] = Field("ext4", description="`none` and `devdax` stay raw.")
    dax: bool | None = Field(None, description="Mount with DAX. Unless given, on for pmem-aware and otherwise off.")
    datastore: Line | None = Field(None, description="A vSphere datastore or a libvirt pool.")
    emulate: bool = Field(False, description="On KVM, PMEM may be backed by ordinary storage. Runs are marked.")
    is_default: bool = Field(False, description="A target's first directory is its default anyway.")

    @property
    def device_kind(self) -> DeviceKind:
        return _DEVICE_KINDS.get(self.storage, "disk")

    @property
    def is_raw(self) -> bool:
        return self.filesystem in ("none", "devdax")

    @property
    def uses_dax(self) -> bool:
        return self.filesystem == "devdax" or (self.storage == "pmem-aware" if self.dax is None else self.dax)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.uses_dax and self.device_kind != "nvdimm":
            raise ValueError("DAX needs an NVDIMM, so use the storage pmem or pmem-aware")
        if self.storage == "pmem-aware" and (not self.uses_dax or self.filesystem == "none"):
            raise ValueError("pmem-aware needs ext4 or xfs with DAX, or devdax; without DAX, use the storage pmem")
        if self.filesystem == "none" and self.dax:
            raise ValueError("a raw block device has no DAX; use devdax, ext4 or xfs")
        if self.filesystem == "devdax" and self.dax is False:
            raise ValueError("devdax is always DAX; for a raw device without it, use the filesystem none")
        if self.emulate and self.device_kind == "disk":
            raise ValueError("only pmem, pmem-aware and pmem-disk can be emulated")
        if self.filesystem == "xfs" and size_bytes(self.size) <= size_bytes(_SMALLEST_XFS):
            raise ValueError(f"xfs needs more than {_SMALLEST_XFS}; use a larger size, or ext4")
        return self

    model_config = examples({"name": "pmem", "storage": "pmem", "size": "16g"})


class VmIn(Input):
    name: Slug = Field(description="Of the VM and of its target.")
    template: Line | None = Field(None, description="The name of a template, or of a VM that is powered off.")
    image: AbsolutePath | None = Field(None, description="Or a disk image on a KVM host, which is never written.")
    vcpus: int | None = Field(None, ge=1, le=4096)
    memory: Size | None = Field(None, description="Such as 4g.")
    numa_node: int | None = Field(None, ge=0, description="The host's node to pin it to.")
    datastore: Line | None = None
    system: SystemName | None = Field(None, description="The template's unless given, or else linux.")
    login: GuestLoginIn | None = Field(None, description="The host's guest_login unless given.")
    volumes: list[StorageIn] = Field([], max_length=16)

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.template is None) == (self.image is None):
            raise ValueError("give either a template or an image")
        if self.memory and size_bytes(self.memory) % 2**22:
            raise ValueError("give the memory as a multiple of 4m, such as 512m or 4g")
        return self

    model_config = examples(
        {"name": "vm-1", "template": "debian", "volumes": [{"name": "pmem", "storage": "pmem", "size": "16g"}]}
    )


class Clone(BaseModel):
    """The input of a create_vm job."""

    vm_id: str
    name: str
    template: str | None = None
    image: str | None = None
    vcpus: int | None = None
    memory_bytes: int | None = None
    numa_node: int | None = None
    datastore: str | None = None


class TargetIn(Input):
    """A VM that exists. pmemdash never destroys it."""

    vm: Line = Field(description="Its name or id in the host's inventory.")
    name: Slug | None = Field(None, description="Made from the VM's name unless given.")
    login: GuestLoginIn | None = Field(None, description="The host's guest_login unless given.")
    address: Address | None = Field(None, description="Unless given, the hypervisor is asked each time.")
    jump: LoginIn | None = Field(None, description="On ESXi. A KVM guest is always reached through its host.")
    system: SystemName | None = Field(None, description="What the hypervisor says unless given, or else linux.")
    changes_allowed: bool = Field(False, description="pmemdash may change its devices and power, and puts it back.")

    model_config = examples({"vm": "db-vm", "changes_allowed": False})


class TargetPatch(Input):
    login: GuestLoginIn | None = None
    address: Address | None = Field(None, description="Null goes back to asking the hypervisor.")
    jump: LoginIn | None = Field(None, description="Null removes it.")
    changes_allowed: bool | None = None
    work_dir: Directory | None = Field(None, description="Null goes back to the default.")

    model_config = examples({"changes_allowed": True})


class PowerIn(Input):
    state: Literal["on", "off"]

    model_config = examples({"state": "on"})


class LeftoverIn(Input):
    id: str = Field(max_length=4096, description="As the host's inventory lists it.")

    model_config = examples({"id": "vm-42"})


class Leftover(Output):
    """Something that this instance made on a host, and that belongs to no target."""

    kind: Literal["vm", "file"]
    id: str = Field(description="The VM's id, or the file's path.")
    name: str
    size_bytes: int | None


class VmOut(Vm):
    target: str | None = Field(description="The name of its target, if it is one.")


class InventoryOut(Output):
    hardware: Hardware
    free_memory_bytes: int | None
    limits: list[Limit]
    datastores: list[Datastore]
    vms: list[VmOut]
    leftovers: list[Leftover]
    checked_at: datetime | None
