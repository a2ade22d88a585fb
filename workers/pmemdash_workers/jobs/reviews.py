"""What a check makes of the facts that it stored."""

from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.hosts.models import Host, Target
from pmemdash.hosts.schemas import CheckReport, ToolReport
from pmemdash.metrics.records import Finding
from pmemdash.workloads.facts import TargetFacts, VolumeUse
from pmemdash.workloads.found import poses_as_pmem
from pmemdash.workloads.tools import basic_tools, runnable, tools_for
from pmemdash.workloads.volume_checks import volume_findings
from pmemdash_workers.errors import HostError, HostUnreachable


def failed_check(error: HostError) -> CheckReport:
    return CheckReport(reachable=not isinstance(error, HostUnreachable), failure=error.failure())


def review_target(db: Session, target: Target, facts: TargetFacts) -> CheckReport:
    basic = {tool.name for tool in basic_tools(facts.system)}
    tools = [
        ToolReport(
            name=tool.name,
            purpose=tool.purpose,
            version=facts.tools.get(tool.name),
            install=None if tool.name in facts.tools else tool.install,
        )
        for tool in tools_for(facts.system)
        if tool.name in basic or tool.name in facts.tools
    ]
    findings = [*_of_tools(facts), *_of_volumes(target), *_of_system(db, target, facts)]
    return CheckReport(reachable=True, tools=tools, findings=findings)


def _of_tools(facts: TargetFacts) -> Iterator[Finding]:
    for tool in basic_tools(facts.system):
        if tool.name not in facts.tools:
            message = f"{tool.name}, which {tool.purpose}, is not installed. Use {tool.install}."
            yield Finding("tool_missing", "error" if tool.required else "warning", message)
    if names := runnable(facts):
        yield Finding("workloads_equipped", "info", f"It has the main tool of these workloads: {', '.join(names)}.")


def _of_volumes(target: Target) -> Iterator[Finding]:
    if not target.volumes:
        yield Finding("no_volume", "warning", "No volume is allowed yet, so nothing can run here. Add one.")
    for volume in target.volumes:
        if volume.provision and not volume.provision["ready"]:
            message = f"The volume {volume.name} is not ready. If no job is at work on it, remove it."
            yield Finding("volume_unfinished", "warning", message)
        elif problem := (volume.facts or {}).get("problem"):
            yield Finding("volume_unusable", "error", f"The volume {volume.name} cannot be used: {problem}.")
        else:
            yield from _of_label(VolumeUse.model_validate(volume, from_attributes=True))


def _of_label(volume: VolumeUse) -> Iterator[Finding]:
    """Each run on a tmpfs that is called PMEM says that it is emulated, so the host needs no attention for it."""
    for finding in volume_findings(volume):
        yield Finding(finding.code, "info", finding.message) if poses_as_pmem(volume) else finding


def _of_system(db: Session, target: Target, facts: TargetFacts) -> Iterator[Finding]:
    if facts.hypervisor and target.host.kind == "native":
        message = "This system runs under a hypervisor. Its runs are labelled platform=native unless you say otherwise."
        yield Finding("native_is_virtual", "info", message)
    twins = select(Target.name).join(Host).where(Host.machine_id != target.host.machine_id)
    if facts.boot_id and (twin := db.scalar(twins.where(Target.facts["boot_id"].astext == facts.boot_id).limit(1))):
        message = f"This is the same system as {twin}. Give both the same machine, or their runs can overlap."
        yield Finding("same_system", "info", message)
