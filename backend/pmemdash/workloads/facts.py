"""What is known about a target and its volumes. Workloads take their defaults and refusals from it."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

IN_MEMORY = ("tmpfs", "ramfs")
VolumeKind = Literal["directory", "device"]
Dbms = Literal["mysql", "mariadb", "postgresql", "oracle", "sqlserver"]


class Facts(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class TargetFacts(Facts):
    system: Literal["linux", "windows"] = "linux"
    hostname: str | None = None
    os: str | None = None
    kernel: str | None = None
    architecture: str | None = None
    cpu_model: str | None = None
    online_cpus: str | None = Field(None, description="As the kernel lists them: 0-7,16-23.")
    numa_nodes: str | None = None
    memory_bytes: int | None = None
    hypervisor: bool = Field(False, description="The CPU reports that it runs under a hypervisor.")
    virtualization: str | None = Field(None, description="Which one: kvm, vmware, qemu (in software), microsoft.")
    bios_version: str | None = None
    kernel_options: str | None = Field(None, description="The kernel's command line.")
    governor: str | None = Field(None, description="The CPU governor, or Windows' power plan.")
    mitigations: dict[str, str] = Field(default={}, description="The kernel's word on each CPU vulnerability.")
    huge_pages: dict[str, int] = Field(default={}, description="How many are set aside, by size: 2m, 1g.")
    transparent_huge_pages: str | None = None
    boot_id: str | None = None
    user: str | None = None
    tools: dict[str, str] = Field(default={}, description="The version of each tool that is installed.")
    tool_paths: dict[str, str] = Field(default={}, description="Of the tools that are outside PATH.")
    fio_engines: list[str] = []
    fio_numa: bool = Field(False, description="fio was built with libnuma.")


class VolumeFacts(Facts):
    problem: str | None = Field(None, description="Why benchmarks cannot use it.")
    filesystem: str | None = None
    mount_options: str | None = None
    device: str | None = Field(None, description="The kernel's name of the block device, as iostat shows it.")
    device_model: str | None = None
    medium: Literal["pmem", "nvme", "ssd", "hdd", "san", "network", "ram", "virtual"] | None = Field(
        None, description="What the device was found to be. `virtual` is a disk whose backing the guest cannot see."
    )
    emulated: bool = Field(False, description="It poses as PMEM, and is not.")
    numa_node: int | None = None
    io_statistics: bool | None = Field(None, description="The kernel counts its requests, so iostat can see them.")
    free_bytes: int | None = None
    direct_io: bool | None = Field(None, description="The file system accepts O_DIRECT.")
    dax: bool = False
    identity: str | None = Field(None, description="Of a raw device: what tells it from another of the same name.")

    @property
    def in_memory(self) -> bool:
        return self.filesystem in IN_MEMORY


class VolumeUse(Facts):
    """A volume as a run uses it."""

    name: str
    kind: VolumeKind
    path: str
    storage: str
    facts: VolumeFacts | None = None


class DatabaseUse(Facts):
    """An existing database server as a run uses it. Its passwords are in the Placement."""

    name: str
    dbms: Dbms
    address: str = Field(description="As the load client reaches it.")
    port: int
    username: str
    database: str | None = Field(None, description="The database to connect to, or Oracle's service name.")
    admin_username: str | None = Field(None, description="For building HammerDB's schema.")
