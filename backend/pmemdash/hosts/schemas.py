import uuid
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from pmemdash.core.schemas import Failure, Input, Line, Output, Slug, examples
from pmemdash.hosts.inventory import Hardware, Limit, Vm
from pmemdash.hosts.login_schemas import GuestLoginIn, GuestLoginOut, OfferedKey, SshIn, SshOut
from pmemdash.hosts.volume_schemas import Directory, VolumeIn, VolumeOut
from pmemdash.jobs.schemas import JobOut
from pmemdash.metrics.records import Finding
from pmemdash.sharing.schemas import ReservationOut
from pmemdash.workloads.facts import TargetFacts

HostKind = Literal["native", "kvm", "esxi"]
SystemName = Literal["linux", "windows"]
HostState = Literal["needs_host_key", "needs_certificate", "unchecked", "ready", "needs_attention", "unreachable"]
TargetState = Literal["provisioning", "needs_host_key", "unchecked", "ready", "needs_attention", "unreachable", "off"]
# [USER@]HOST[:PORT]
MigrationAddress = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=300, pattern=r"^(\w[\w.-]*@)?[\w:\[][\w.:\]-]*$")
]


class HostIn(Input):
    name: Slug = Field(description="Also the name of a native host's target.")
    kind: HostKind = "native"
    system: SystemName = Field("linux", description="Of a native host.")
    machine: Slug | None = Field(None, description="Hosts of one machine never run at once. The name unless given.")
    site: Slug | None = Field(None, description="Which workers reach it. Its vSphere server's, or else `default`.")
    ssh: SshIn | None = Field(None, description="Optional on ESXi, where it adds esxtop, pcm and logs.")
    vsphere_server: Line | None = Field(None, description="For ESXi: a registered server, by name or id.")
    vsphere_host: Line | None = Field(None, description="For ESXi: its name there, unless that has only one host.")
    bios_profile: Line | None = Field(None, description="The BIOS settings in your words. Runs record it.")
    migration_address: MigrationAddress | None = Field(
        None, description="For KVM: as other hosts reach it. Else its own host name."
    )
    guest_login: GuestLoginIn | None = Field(None, description="Given to each new guest that brings no login.")
    work_dir: Directory | None = Field(None, description="For job files and output. In /var/tmp unless given.")
    volumes: list[VolumeIn] = Field([], max_length=100)

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.kind == "esxi" and not self.vsphere_server:
            raise ValueError("an ESXi host needs vsphere_server: register its vCenter, or the host itself, as one")
        if self.kind != "esxi" and (self.vsphere_server or self.vsphere_host):
            raise ValueError("vsphere_server and vsphere_host are for the kind esxi")
        if self.kind != "esxi" and not self.ssh:
            raise ValueError(f"a {self.kind} host needs ssh")
        if self.kind != "native" and (self.volumes or self.work_dir or self.system != "linux"):
            raise ValueError("benchmarks run in a hypervisor's guests, so give volumes, work_dir and system to those")
        if self.kind != "kvm" and self.migration_address:
            raise ValueError("migration_address is for the kind kvm")
        if self.kind == "native" and self.guest_login:
            raise ValueError("a native host has no guests, so it takes no guest_login")
        return self

    model_config = examples(
        {
            "name": "db-01",
            "kind": "native",
            "ssh": {"address": "db-01.example.com", "username": "bench", "password": "its password"},
        }
    )


class HostPatch(Input):
    machine: Slug | None = None
    site: Slug | None = None
    system: SystemName | None = Field(None, description="Of a native host.")
    ssh: SshIn | None = Field(
        None, description="A new address or port needs its host key confirmed again. On ESXi, null removes the login."
    )
    bios_profile: Line | None = Field(None, description="Null removes it.")
    migration_address: MigrationAddress | None = Field(
        None, description="For KVM. Null goes back to its own host name."
    )
    guest_login: GuestLoginIn | None = Field(None, description="For guests that are added later. Null removes it.")
    work_dir: Directory | None = Field(None, description="Null goes back to the default.")

    model_config = examples({"bios_profile": "performance"})


class ToolReport(Output):
    name: str
    purpose: str
    version: str | None = Field(description="Null when it is not installed.")
    install: str | None


class ContractCheck(Output):
    """One of the things that pmemdash relies on a hypervisor for, tried without changing anything."""

    name: str
    passed: bool
    detail: str


class CheckReport(Output):
    reachable: bool
    failure: Failure | None = None
    tools: list[ToolReport] = []
    findings: list[Finding] = []
    contract: list[ContractCheck] = []


class TargetOut(Output):
    id: uuid.UUID
    name: str
    host: str
    platform: str
    system: SystemName
    state: TargetState
    work_dir: str | None
    facts: TargetFacts | None
    volumes: list[VolumeOut]
    report: CheckReport | None
    vm: Vm | None = Field(description="As its host last listed it.")
    created: bool = Field(description="pmemdash made the VM, and destroys it when the target is removed.")
    changes_allowed: bool = Field(description="pmemdash may change the VM's devices and power.")
    changed: bool = Field(description="A VM that existed has been changed, and not put back yet.")
    ssh: SshOut | None = Field(description="A guest's own login. Its address is empty until one is found.")
    fixed_address: bool = Field(description="An admin gave the address, so the hypervisor is not asked for it.")
    offered_key: OfferedKey | None
    job: JobOut | None = Field(description="The job that is at work on it, or its last one if that failed.")


class HoldOut(Output):
    owner_kind: Literal["run", "job", "plan", "reservation"]
    owner_id: uuid.UUID
    since: datetime


class HostOut(Output):
    id: uuid.UUID
    name: str
    kind: HostKind
    machine: str
    site: str
    state: HostState
    system: SystemName | None = Field(description="Of a native host.")
    ssh: SshOut | None = Field(description="Null for `local`, and for an ESXi host without SSH.")
    vsphere_server: str | None
    vsphere_host: str | None
    bios_profile: str | None
    migration_address: str | None
    guest_login: GuestLoginOut | None
    hardware: Hardware | None = Field(description="Of a hypervisor, once it has been checked.")
    limits: list[Limit]
    leftover_count: int
    offered_key: OfferedKey | None
    report: CheckReport | None
    checked_at: datetime | None
    checking: bool = Field(description="A job for this host is queued or running.")
    reservations: list[ReservationOut] = Field(description="Of its machine, now or to come, maintenance included.")
    hold: HoldOut | None = Field(description="Who has its machine now.")
    targets: list[TargetOut]
