"""The jobs that look at a host. Each contacts it first, then stores what it saw in one transaction."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pmemdash.core.database import Json, transaction
from pmemdash.hosts.logins import describe_key, hops, offered_key
from pmemdash.hosts.models import Host, Target
from pmemdash.hosts.schemas import CheckReport, OfferedKey, ToolReport
from pmemdash.jobs.models import Job
from pmemdash.metrics.records import Finding
from pmemdash.workloads.facts import TargetFacts
from pmemdash.workloads.registry import TOOLS
from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.linux.probe import probe_target, probe_volume
from pmemdash_workers.transports.registry import login_for, transport_for
from pmemdash_workers.transports.ssh_connection import Connection


@dataclass(frozen=True)
class Seen:
    """`store` gets the host as it is now, and returns the job's result."""

    store: Callable[[Session, Host], Json]
    error: HostError | None = None


def fetch_host_key(job: Job) -> Seen:
    """Stops at the first server on the way whose key is not the pinned one."""
    with transaction() as db:
        logins = [(hop, login_for(endpoint)) for hop, endpoint in hops(db.get_one(Host, job.host_id))]
    keys = {}
    for hop, login in logins:
        keys[login.address, login.port] = key = Connection(login).read_host_key()
        last = OfferedKey(hop=hop, replaces=None, **dict(describe_key(key)))
        if key != login.host_key:
            break

    def store(db: Session, host: Host) -> Json:
        for _, endpoint in hops(host):
            offered = keys.get((endpoint.address, endpoint.port))
            endpoint.offered_host_key = offered if offered != endpoint.host_key else None
        return (offered_key(host) or last).model_dump()

    return Seen(store)


def check_host(job: Job) -> Seen:
    try:
        with transaction() as db:
            target = db.get_one(Host, job.host_id).targets[0]
            transport = transport_for(target)
        facts = probe_target(transport).facts
        volumes = {each.id: probe_volume(transport, each.kind, each.path, each.identity) for each in target.volumes}
    except HostError as error:
        report = CheckReport(reachable=not isinstance(error, HostUnreachable), failure=error.failure())
        return Seen(lambda db, host: _file_report(host, report), error)

    def store(db: Session, host: Host) -> Json:
        current = host.targets[0]
        current.facts = facts.model_dump()
        for volume in current.volumes:
            if volume.id in volumes:
                volume.facts = volumes[volume.id].model_dump()
                volume.identity = volume.identity or volumes[volume.id].identity
        tools = [
            ToolReport(
                name=tool.name,
                purpose=tool.purpose,
                version=facts.tools.get(tool.name),
                install=None if tool.name in facts.tools else tool.install,
            )
            for tool in TOOLS
        ]
        return _file_report(host, CheckReport(reachable=True, tools=tools, findings=list(_review(db, current, facts))))

    return Seen(store)


def _file_report(host: Host, report: CheckReport) -> Json:
    host.report, host.checked_at = report.model_dump(mode="json"), func.now()
    return report.model_dump(mode="json")


def _review(db: Session, target: Target, facts: TargetFacts) -> Iterator[Finding]:
    for tool in TOOLS:
        if tool.name not in facts.tools:
            message = f"{tool.name}, which {tool.purpose}, is not installed. Use {tool.install}."
            yield Finding("tool_missing", "error" if tool.required else "warning", message)
    if not target.volumes:
        yield Finding("no_volume", "warning", "No volume is allowed yet, so nothing can run here. Add one.")
    for volume in target.volumes:
        if problem := (volume.facts or {}).get("problem"):
            yield Finding("volume_unusable", "error", f"The volume {volume.name} cannot be used: {problem}.")
    if facts.hypervisor and target.host.kind == "native":
        message = "This system runs under a hypervisor. Its runs are labelled platform=native unless you say otherwise."
        yield Finding("native_is_virtual", "info", message)
    twins = select(Target.name).join(Host).where(Host.machine_id != target.host.machine_id)
    if facts.boot_id and (twin := db.scalar(twins.where(Target.facts["boot_id"].astext == facts.boot_id).limit(1))):
        message = f"This is the same system as {twin}. Give both the same machine, or their runs can overlap."
        yield Finding("same_system", "info", message)
