"""The files that pmemdash makes in pools. Their names say who made them and for which VM, so none is ever lost."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from pmemdash.hosts.inventory import StrayFile
from pmemdash_workers.hypervisors.kvm.domains import Domain
from pmemdash_workers.hypervisors.kvm.elements import parse, serialise, size_of
from pmemdash_workers.hypervisors.kvm.pools import Pool
from pmemdash_workers.hypervisors.kvm.shell import HostShell, virsh

_NAME = re.compile(r"pmemdash-(?P<instance>[\w-]+)-(?P<vm>[0-9a-f-]{36})-(?P<role>[\w-]+)\.(?:raw|qcow2)")


def file_name(instance_id: str, vm_id: str, role: str, image_format: str) -> str:
    return f"pmemdash-{instance_id}-{vm_id}-{role}.{image_format}"


def role_of(path: str) -> str:
    """Empty for a file that pmemdash did not make."""
    match = _NAME.fullmatch(PurePosixPath(path).name)
    return match["role"] if match else ""


@dataclass(frozen=True)
class PoolFile:
    pool: Pool
    name: str

    @property
    def path(self) -> str:
        return str(PurePosixPath(self.pool.path or "", self.name))

    @property
    def owner(self) -> tuple[str, str]:
        """The instance and the VM."""
        match = _NAME.fullmatch(self.name)
        return (match["instance"], match["vm"]) if match else ("", "")

    @property
    def options(self) -> tuple[str, str]:
        return self.pool.option, f"--vol={self.name}"


def list_files(shell: HostShell, pools: Sequence[Pool]) -> list[PoolFile]:
    """Of all instances."""
    listings = shell.ask_all({pool: virsh("vol-list", pool.option) for pool in pools if pool.holds_files})
    return [
        PoolFile(pool, line.split()[0])
        for pool, listing in listings.items()
        for line in listing.require(f"list the files in the pool {pool.name}").splitlines()
        if line.strip() and _NAME.fullmatch(line.split()[0])
    ]


def unused(shell: HostShell, files: Iterable[PoolFile], domains: Sequence[Domain]) -> list[PoolFile]:
    """A file counts as used if its name is anywhere in a domain, or if a domain's disk is an overlay on it."""
    roots = [root for domain in domains for root in (domain.current, domain.definition)]
    mentions = b"".join(serialise(root) for root in roots).decode()
    left = [file for file in files if file.name not in mentions]
    sources = [source for root in roots for source in root.findall("devices/disk/source")]
    layer: set[tuple[str, ...]] = {(f"--vol={each.get('file')}",) for each in sources if each.get("file")}
    layer |= {(f"--pool={each.get('pool')}", f"--vol={each.get('volume')}") for each in sources if each.get("pool")}
    seen: set[tuple[str, ...]] = set()
    while left and layer:
        seen |= layer
        answers = shell.ask_all({options: virsh("vol-dumpxml", *options) for options in layer}).values()
        below = {parse(answer.text).findtext("backingStore/path", "") for answer in answers if answer.ok} - {""}
        left = [file for file in left if file.name not in {PurePosixPath(path).name for path in below}]
        layer = {(f"--vol={path}",) for path in below}
        layer -= seen
    return left


def stray_files(shell: HostShell, pools: Sequence[Pool], domains: Sequence[Domain]) -> list[StrayFile]:
    strays = unused(shell, list_files(shell, pools), domains)
    answers = shell.ask_all({file: virsh("vol-dumpxml", *file.options) for file in strays})
    return [
        StrayFile(path=file.path, created_by=file.owner[0], vm_id=file.owner[1], size_bytes=size_of(root, "allocation"))
        for file, root in ((file, parse(answer.text)) for file, answer in answers.items() if answer.ok)
    ]


def delete(shell: HostShell, file: PoolFile) -> None:
    answer = shell.ask(virsh("vol-delete", *file.options))
    if "Storage volume not found" not in answer.errors:
        answer.require(f"delete {file.path}")
