"""The host's storage pools, and which one a new file goes to."""

from collections.abc import Sequence
from dataclasses import dataclass

from pmemdash.hosts.inventory import Datastore, DeviceSpec
from pmemdash.metrics.labels import spell_size
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.kvm.elements import parse, size_of
from pmemdash_workers.hypervisors.kvm.media import Ground, find_grounds
from pmemdash_workers.hypervisors.kvm.shell import HostShell, virsh
from pmemdash_workers.linux.survey import Survey

HOW_TO_ADD_A_POOL = "Add one with `virsh pool-define-as NAME dir --target FOLDER` and `virsh pool-start NAME`."
_OF_FILES = ("dir", "fs", "netfs")


@dataclass(frozen=True)
class Pool:
    name: str
    type: str
    path: str | None
    capacity_bytes: int
    free_bytes: int
    ground: Ground

    @property
    def holds_files(self) -> bool:
        return self.type in _OF_FILES

    @property
    def option(self) -> str:
        return f"--pool={self.name}"

    def is_pmem_for(self, kind: str) -> bool:
        return self.ground.medium == "pmem" and (self.ground.dax or kind != "nvdimm")

    def datastore(self) -> Datastore:
        return Datastore(
            name=self.name,
            type=self.type,
            medium=self.ground.medium,
            path=self.path,
            capacity_bytes=self.capacity_bytes,
            free_bytes=self.free_bytes,
            shared=self.ground.shared if self.holds_files else None,
        )


def read_pools(shell: HostShell, survey: Survey) -> list[Pool]:
    """Those that are started."""
    names = shell.virsh("pool-list", "--name", doing="list the storage pools").splitlines()
    # libvirt's figures date from the last refresh. That fails while a file is being made, and they then stand.
    verbs = ("pool-refresh", "pool-dumpxml")
    answers = shell.ask_all({(name, verb): virsh(verb, f"--pool={name.strip()}") for name in names for verb in verbs})
    roots = [parse(answer.text) for (_, verb), answer in answers.items() if verb == "pool-dumpxml" and answer.ok]
    folders = [root.findtext("target/path", "") for root in roots if root.get("type") in _OF_FILES]
    grounds = find_grounds(shell, survey, folders)
    return [
        Pool(
            root.findtext("name", ""),
            root.get("type", ""),
            root.findtext("target/path"),
            size_of(root, "capacity"),
            size_of(root, "available"),
            grounds.get(root.findtext("target/path", ""), Ground()),
        )
        for root in roots
    ]


def choose_pool(pools: Sequence[Pool], name: str | None) -> Pool:
    usable = [pool for pool in pools if pool.holds_files and name in (None, pool.name)]
    if not usable:
        called = f" called {name}" if name else ""
        raise HostError("no_datastore", f"The host has no started pool of files{called}.", HOW_TO_ADD_A_POOL)
    return min(usable, key=lambda pool: (pool.ground.medium in ("pmem", "ram"), pool.name != "default", pool.name))


def pool_for_device(pools: Sequence[Pool], spec: DeviceSpec) -> Pool:
    if spec.kind == "disk":
        return choose_pool(pools, spec.datastore)
    real = [pool for pool in pools if pool.is_pmem_for(spec.kind) and spec.datastore in (None, pool.name)]
    if real:
        return max(real, key=lambda pool: pool.free_bytes)
    pool = choose_pool(pools, spec.datastore)
    if not spec.emulate:
        where = f"The pool {pool.name} is not" if spec.datastore else "The host has no pool"
        raise HostError(
            "no_pmem",
            f"{where} on PMEM{' that is mounted with DAX' if spec.kind == 'nvdimm' else ''}.",
            "Make a pool on a PMEM file system mounted with -o dax, or ask for emulated PMEM.",
        )
    return pool


def require_room(pool: Pool, size_bytes: int) -> None:
    if size_bytes > pool.free_bytes:
        cause = (
            f"The pool {pool.name} has {pool.free_bytes // 2**20} MiB free, too little for {spell_size(size_bytes)}."
        )
        raise HostError("no_capacity", cause, "Free some space there, choose another pool, or ask for less.")
