"""Volumes and the paths of Linux and Windows, as the API takes and shows them."""

import ntpath
import posixpath
import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from pmemdash.core.schemas import Input, Line, Output, Slug, examples
from pmemdash.hosts.inventory import Provision
from pmemdash.metrics.labels import spell_value
from pmemdash.workloads.facts import VolumeFacts, VolumeKind

_WINDOWS_DRIVE = r"\\\\\.\\PhysicalDrive\d{1,3}"
# No colon, at which fio would split the name into two files.
_LINUX_DEVICE = r"/dev/(?!(shm|fd|pts|mqueue|hugepages)(/|$))[\w./@+-]+"


def _absolute(path: str) -> str:
    if re.fullmatch(_WINDOWS_DRIVE, path, re.IGNORECASE):
        return path
    if path.isprintable() and ".." not in re.split(r"[/\\]", path):
        if path.startswith("/"):
            return "/" + posixpath.normpath(path).lstrip("/")
        if re.fullmatch(r'[A-Za-z]:[\\/][^:*?"<>|]*', path):
            return ntpath.normpath(path)
    raise ValueError(r"give an absolute path, such as /mnt/data or F:\data, without `..`")


def _for_files(path: str) -> str:
    if re.match(r"\\|/(proc|sys|dev(?!/shm(/|$)))(/|$)", path):
        raise ValueError(f"{path} is not a directory for files")
    return path


AbsolutePath = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000), AfterValidator(_absolute)]
Directory = Annotated[AbsolutePath, AfterValidator(_for_files)]
Storage = Annotated[Line, AfterValidator(lambda value: spell_value("storage", value))]


class VolumeIn(Input):
    name: Slug
    kind: VolumeKind = "directory"
    path: AbsolutePath = Field(description="Runs write only in a sub-folder of a directory, and all over a device.")
    storage: Storage = Field(description="nvme, san, pmem-disk, pmem, pmem-aware, ram, cxl, or any other word.")
    is_default: bool = Field(False, description="A target's first directory is its default anyway.")
    confirm_overwrite: str | None = Field(None, description="For a device: its path again. Its contents will be lost.")

    @model_validator(mode="after")
    def _safe(self) -> Self:
        if self.kind == "directory":
            _for_files(self.path)
        elif not re.fullmatch(f"{_LINUX_DEVICE}|(?i:{_WINDOWS_DRIVE})", self.path):
            raise ValueError(r"name a device, such as /dev/nvme1n1, /dev/dax0.0 or \\.\PhysicalDrive2")
        elif self.confirm_overwrite != self.path:
            raise ValueError(
                f"benchmarks destroy what {self.path} holds; to allow that, repeat it in confirm_overwrite"
            )
        return self

    model_config = examples({"name": "pmem", "path": "/mnt/pmem0", "storage": "pmem"})


class VolumePatch(Input):
    storage: Storage | None = Field(None, description="For later runs. Earlier ones keep their labels.")
    is_default: Literal[True] | None = None

    model_config = examples({"is_default": True})


class VolumeOut(Output):
    name: str
    kind: VolumeKind
    path: str = Field(description="Empty until a provisioned raw device has been found in the guest.")
    storage: str
    is_default: bool
    facts: VolumeFacts | None
    provision: Provision | None = Field(description="Set if pmemdash gives the VM this volume's device.")
