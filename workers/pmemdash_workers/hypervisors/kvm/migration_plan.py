"""Checks a migration, and works out what to ask of virsh. Nothing here changes a host."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pmemdash.metrics.records import Finding
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.kvm import routes
from pmemdash_workers.hypervisors.kvm.copies import Copy, Side, plan_copies, point_at_copies
from pmemdash_workers.hypervisors.kvm.domains import Domain, all_domains, find_domain, ram_bytes
from pmemdash_workers.hypervisors.kvm.elements import parse, serialise
from pmemdash_workers.hypervisors.migrator import Move

_MIB = 2**20


@dataclass(frozen=True)
class Plan:
    """Stored before any file is made, so that whoever comes next knows which files are this migration's."""

    uri: str
    options: list[str]
    documents: dict[str, str]  # the definitions that the options name
    copies: list[Copy]
    ram_bytes: int


def plan_migration(move: Move, source: Side, destination: Side, instance_id: str) -> tuple[Plan, list[Finding]]:
    domain = find_domain(source.shell, move.vm_id)
    if domain is None or domain.power != "on":
        cause = f"{domain.name if domain else 'The VM'} is not running on the source host."
        raise HostError("vm_not_running", cause, "Check the host again, and power the VM on.")
    routes.require_movable(domain, destination.host, all_domains(destination.shell))
    route = routes.find_route(source.shell, destination.shell, move.destination_address)
    copies = plan_copies(move, domain, source, destination, instance_id)
    if move.storage == "auto" and (theirs := [copy.original for copy in copies if not copy.original_is_ours]):
        cause = f"{domain.name} would run on copies from then on, and {', '.join(theirs)} would go out of date."
        advice = "To allow that, ask for storage=copy, or for storage=shared if only its NVDIMMs need copying."
        raise HostError("copy_not_allowed", cause, advice)
    live = source.shell.virsh("dumpxml", "--migratable", "--security-info", domain.id, doing=f"read {domain.name}")
    roots = {"live.xml": parse(live), "lasting.xml": domain.definition}
    documents = {
        name: serialise(point_at_copies(root, copies, source.host.pools)).decode() for name, root in roots.items()
    }
    options = [f"--migrateuri={route.data_uri}", *_options(move, domain, copies)]
    plan = Plan(route.libvirt_uri, options, documents, copies, ram_bytes(domain.current))
    return plan, [*routes.cautions(domain, source.host), *_cautions(move, domain, copies)]


def _options(move: Move, domain: Domain, copies: Sequence[Copy]) -> Iterator[str]:
    yield "--xml=live.xml"
    if domain.persistent:
        yield from ("--persistent", "--persistent-xml=lasting.xml", "--undefinesource")
    if disks := [copy.key for copy in copies if copy.kind != "nvdimm"]:
        yield from ("--copy-storage-all", f"--migrate-disks={','.join(disks)}")
    if move.bandwidth_bytes_per_s:
        yield f"--bandwidth={_cap_mib(move.bandwidth_bytes_per_s)}"
    if move.auto_converge:
        yield "--auto-converge"


def _cap_mib(bytes_per_s: int) -> int:
    return max(1, bytes_per_s // _MIB)


def _cautions(move: Move, domain: Domain, copies: Sequence[Copy]) -> Iterator[Finding]:
    if (cap := move.bandwidth_bytes_per_s) and cap % _MIB:
        message = f"libvirt caps bandwidth in whole MiB/s, so the cap is {_cap_mib(cap)} MiB/s."
        yield Finding("migration_bandwidth_rounded", "info", message)
    if left := [copy.original for copy in copies if not copy.original_is_ours]:
        message = (
            f"Once it has moved, {domain.name} runs on copies, even if it comes back. "
            f"These stay on the source host, and go out of date: {', '.join(left)}."
        )
        yield Finding("migration_leaves_originals", "warning", message)
