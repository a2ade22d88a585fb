import posixpath
import re
import uuid
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, SecretStr, StringConstraints, model_validator

from pmemdash.core.queue import DEFAULT_SITE
from pmemdash.core.schemas import Failure, Input, Line, Output, Slug
from pmemdash.metrics.labels import spell_value
from pmemdash.metrics.records import Finding
from pmemdash.workloads.facts import TargetFacts, VolumeFacts, VolumeKind

HostKind = Literal["native"]
Hop = Literal["jump", "host"]


def _absolute(path: str) -> str:
    if not path.startswith("/") or not path.isprintable() or ".." in path.split("/"):
        raise ValueError("give an absolute path, without `..`")
    return "/" + posixpath.normpath(path).lstrip("/")


AbsolutePath = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000), AfterValidator(_absolute)]
Storage = Annotated[Line, AfterValidator(lambda value: spell_value("storage", value))]


class LoginIn(Input):
    """An SSH login. When a host is edited, leave the credentials out to keep the stored ones."""

    address: Annotated[str, StringConstraints(strip_whitespace=True, max_length=253, pattern=r"^[\w.:%-]+$")] = Field(
        description="A host name or an IP address."
    )
    port: int = Field(22, ge=1, le=65535)
    username: Line
    private_key: SecretStr | None = Field(None, max_length=20000, description="The key file's text.")
    passphrase: SecretStr | None = Field(None, max_length=1000)
    password: SecretStr | None = Field(None, max_length=1000)

    @model_validator(mode="after")
    def _one_way_in(self) -> Self:
        if self.private_key and self.password:
            raise ValueError("give a private key or a password, not both")
        return self


class SshIn(LoginIn):
    sudo: bool = Field(False, description="Run every command as root through sudo.")
    sudo_password: SecretStr | None = Field(
        None, max_length=1000, description="If sudo asks for one, and it is not the login's password."
    )
    jump: LoginIn | None = None


class VolumeIn(Input):
    name: Slug
    kind: VolumeKind = "directory"
    path: AbsolutePath = Field(description="Runs write only in a sub-folder of a directory, and all over a device.")
    storage: Storage = Field(description="nvme, san, pmem-disk, pmem, pmem-aware, ram, cxl, or any other word.")
    is_default: bool = Field(False, description="A target's first volume is its default anyway.")
    confirm_overwrite: str | None = Field(None, description="For a device: its path again. Its contents will be lost.")

    @model_validator(mode="after")
    def _safe(self) -> Self:
        if self.kind == "directory":
            if re.match(r"/(proc|sys|dev(?!/shm(/|$)))(/|$)", self.path):
                raise ValueError(f"{self.path} is not a directory for files")
        elif not re.fullmatch(r"/dev/dax\d+\.\d+", self.path):
            raise ValueError("a raw device must be a DAX device, such as /dev/dax0.0; mount a block device instead")
        elif self.confirm_overwrite != self.path:
            raise ValueError(
                f"benchmarks destroy what {self.path} holds; to allow that, repeat it in confirm_overwrite"
            )
        return self


class VolumePatch(Input):
    storage: Storage | None = Field(None, description="For later runs. Earlier ones keep their labels.")
    is_default: Literal[True] | None = None


class HostIn(Input):
    name: Slug = Field(description="Also the name of its target.")
    kind: HostKind = "native"
    machine: Slug | None = Field(None, description="Hosts of one machine never run at once. The name unless given.")
    site: Slug = Field(DEFAULT_SITE, description="Which workers reach it.")
    ssh: SshIn
    work_dir: AbsolutePath | None = Field(None, description="For job files and output. In /var/tmp unless given.")
    volumes: list[VolumeIn] = Field([], max_length=100)


class HostPatch(Input):
    machine: Slug | None = None
    site: Slug | None = None
    ssh: SshIn | None = Field(None, description="A new address or port needs its host key confirmed again.")
    work_dir: AbsolutePath | None = Field(None, description="Null goes back to the default.")


class ConfirmKeyIn(Input):
    fingerprint: Line = Field(description="As `ssh-keygen -lf` prints it on the host: SHA256:...")


class HostKey(Output):
    type: str
    fingerprint: str


class OfferedKey(HostKey):
    hop: Hop = Field(description="A jump host's key is confirmed first; then fetch again for the host's own.")
    replaces: str | None = Field(description="The fingerprint that is pinned now, if the key has changed.")


class LoginOut(Output):
    """Credentials are never returned."""

    address: str
    port: int
    username: str
    auth: Literal["key", "password"]
    host_key: HostKey | None


class SshOut(LoginOut):
    sudo: bool
    jump: LoginOut | None


class ToolReport(Output):
    name: str
    purpose: str
    version: str | None = Field(description="Null when it is not installed.")
    install: str | None


class CheckReport(Output):
    reachable: bool
    failure: Failure | None = None
    tools: list[ToolReport] = []
    findings: list[Finding] = []


class VolumeOut(Output):
    name: str
    kind: VolumeKind
    path: str
    storage: str
    is_default: bool
    facts: VolumeFacts | None


class TargetOut(Output):
    id: uuid.UUID
    name: str
    host: str
    platform: str
    work_dir: str | None
    facts: TargetFacts | None
    volumes: list[VolumeOut]


class HoldOut(Output):
    owner_kind: Literal["run", "plan", "reservation"]
    owner_id: uuid.UUID
    since: datetime


class HostOut(Output):
    id: uuid.UUID
    name: str
    kind: HostKind
    machine: str
    site: str
    state: Literal["needs_host_key", "unchecked", "ready", "needs_attention", "unreachable"]
    ssh: SshOut | None = Field(description="Null for `local`, the machine that `pmemdash up` runs on.")
    offered_key: OfferedKey | None
    report: CheckReport | None
    checked_at: datetime | None
    checking: bool = Field(description="A job for this host is queued or running.")
    hold: HoldOut | None = Field(description="Who has its machine now.")
    targets: list[TargetOut]
