"""What a hypervisor says about its host and its VMs, in the same words for KVM and ESXi. None means unknown."""

from typing import Literal

from pydantic import Field

from pmemdash.core.schemas import Output

Ability = Literal["change_vms", "clone", "migrate", "pmem", "host_collectors", "host_logs"]
Medium = Literal["pmem", "nvme", "san", "ssd", "hdd", "network", "ram"]
Power = Literal["on", "off", "suspended"]


class Limit(Output):
    """Something that a host cannot do."""

    ability: Ability
    reason: str = Field(description="A sentence that says why, and what would change it.")


class NumaNode(Output):
    id: int
    cpus: str | None = Field(None, description="As Linux lists them: 0-7,16-23.")
    memory_bytes: int | None = None


class HostPmem(Output):
    mode: Literal["app_direct", "memory_mode", "mixed", "emulated", "none", "unknown"]
    capacity_bytes: int | None = None
    free_bytes: int | None = Field(None, description="What VMs can still be given.")


class Datastore(Output):
    """A vSphere datastore or a libvirt storage pool."""

    name: str
    type: str = Field(description="In the hypervisor's words: VMFS, NFS, PMEM, dir.")
    medium: Medium | None = None
    path: str | None = None
    capacity_bytes: int | None = None
    free_bytes: int | None = None
    shared: bool | None = Field(None, description="Other hosts reach it too.")


class VmDevice(Output):
    key: str = Field(description="Tells it from the VM's other devices, for as long as it is attached.")
    kind: Literal["disk", "pmem_disk", "nvdimm"] = Field(description="By its class and its backing, not by its name.")
    size_bytes: int | None = None
    bus: str | None = None
    datastore: str | None = None
    backing: str | None = Field(None, description="The file or device on the host.")
    emulated: bool = Field(False, description="It poses as PMEM, and its backing is not.")


class Vm(Output):
    id: str = Field(description="The domain's UUID, or vSphere's instance UUID. It stays the same in a migration.")
    name: str
    power: Power
    is_template: bool = False
    guest_os: Literal["linux", "windows"] | None = None
    vcpus: int | None = None
    memory_bytes: int | None = Field(None, description="RAM, without NVDIMMs.")
    numa_nodes: str | None = Field(None, description="The host's nodes that it is pinned to.")
    hardware_version: str | None = Field(None, description="vmx-19, or QEMU's machine type.")
    emulated_cpu: bool = Field(False, description="It runs under software emulation.")
    addresses: list[str] = Field([], description="The likeliest first. Empty until the guest reports one.")
    devices: list[VmDevice] = []
    created_by: str | None = Field(None, description="The pmemdash instance that made this very VM, if one did.")


class StrayFile(Output):
    """A file that pmemdash made on the host, and that no VM there uses."""

    path: str
    vm_id: str = Field(description="The VM that it was made for.")
    created_by: str
    size_bytes: int | None = None


class Hardware(Output):
    product: str = Field(description="VMware ESXi 8.0.2, or QEMU 10.0.2 with libvirt 11.3.0.")
    build: str | None = Field(None, description="ESXi's build number, or the host's kernel.")
    model: str | None = None
    bios_version: str | None = None
    cpu_model: str | None = None
    sockets: int | None = None
    cores: int | None = None
    threads: int | None = None
    memory_bytes: int | None = None
    power_policy: str | None = Field(None, description="ESXi's power policy, or the host's CPU governor.")
    kernel_options: str | None = Field(None, description="Of a KVM host, as are the next three. See TargetFacts.")
    mitigations: dict[str, str] = {}
    huge_pages: dict[str, int] = {}
    transparent_huge_pages: str | None = None
    numa: list[NumaNode] = []
    pmem: HostPmem


class Inventory(Output):
    hardware: Hardware
    free_memory_bytes: int | None = None
    limits: list[Limit] = []
    datastores: list[Datastore] = []
    vms: list[Vm] = []
    stray_files: list[StrayFile] = []

    def limit(self, ability: Ability) -> Limit | None:
        return next((limit for limit in self.limits if limit.ability == ability), None)


class HostEnvironment(Output):
    """What lay under a target when a run began."""

    host: str
    bios_profile: str | None = Field(None, description="As the admin entered it.")
    hardware: Hardware | None = Field(None, description="Null on a native host, whose target says it all.")
    vm: Vm | None = None


class DeviceSpec(Output):
    """A device to give to a VM."""

    token: str = Field(description="16 hex digits of pmemdash's choosing, by which a retry finds the device again.")
    kind: Literal["disk", "pmem_disk", "nvdimm"]
    size_bytes: int
    datastore: str | None = Field(None, description="For PMEM: the host's own unless given.")
    emulate: bool = Field(False, description="PMEM may be backed by a datastore that is not.")


class Attachment(Output):
    """A device that pmemdash gave to a VM."""

    spec: DeviceSpec
    device: VmDevice
    serial: str | None = Field(None, description="Part of the disk's serial number or WWN, as the guest sees it.")
    nvdimm_handle: int | None = Field(None, description="The NVDIMM's ACPI handle, as the guest sees it.")


class Provision(Output):
    """A volume whose device pmemdash gives to the VM. It is stored first, and filled in as the work is done."""

    spec: DeviceSpec
    filesystem: Literal["ext4", "xfs", "none", "devdax"] = Field(description="`none` and `devdax` are raw devices.")
    dax: bool
    filesystem_uuid: str = Field(description="Chosen beforehand, so that pmemdash knows its own signature.")
    attachment: Attachment | None = None
    ready: bool = False
