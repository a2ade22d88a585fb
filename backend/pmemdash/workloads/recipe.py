"""Works out all that a run will do. The API calls it with the facts last seen, and the worker with fresh ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Collector, Command, OpenRun, Placement, Refusal, Workload
from pmemdash.workloads.found import emulation_findings, found_labels
from pmemdash.workloads.registry import collectors_for
from pmemdash.workloads.volume_checks import volume_findings


@dataclass(frozen=True)
class Recipe:
    params: dict[str, Any]
    title: str
    labels: Labels
    findings: list[Finding]
    prepare: list[Command]
    run: list[Command]
    cleanup: list[Command]
    collectors: list[Collector]
    open_run: OpenRun | None  # under a migration; its command is the only one of `run`


def make_recipe(
    workload: Workload[Any], requested: Mapping[str, Any], placement: Placement, migrating_s: int | None = None
) -> Recipe:
    """Raises pydantic's ValidationError for bad parameters, and Refusal for what cannot work on this target.

    `migrating_s` is the longest that the run's migrations can take, if it has any.
    """
    params = workload.resolve(workload.params.model_validate(requested), placement)
    system = placement.facts.system if placement.facts else "linux"
    collectors = collectors_for(system)
    for tool in (tool.on(system) for tool in workload.tools):
        if tool.required and not placement.has(tool):
            cause = f"{tool.name} is not installed on {placement.target}."
            raise Refusal("tool_missing", cause, f"Install it with {tool.install}, then check the host again.")
    for volume in placement.volumes.values():
        if volume.facts and volume.facts.problem:
            cause = f"The volume {volume.name} on {placement.target} cannot be used: {volume.facts.problem}."
            raise Refusal("volume_unusable", cause, "Put that right, then check the host again.")
    findings = workload.check(params, placement)
    findings += [
        Finding(
            "collector_missing",
            "info",
            f"{tool.name} is not installed on {placement.target}, so it records nothing. Use {tool.install}.",
        )
        for tool in (collector.tool for collector in collectors)
        if not placement.has(tool)
    ]
    findings += [finding for volume in placement.volumes.values() for finding in volume_findings(volume)]
    if placement.facts and not placement.facts.hypervisor and system == "linux":
        collectors = (*collectors, *workload.native_collectors)
    labels = workload.labels(params, placement)
    findings += emulation_findings(placement, labels)
    open_run = None if migrating_s is None else workload.run_open_ended(params, placement, migrating_s)
    migrating = {"migration": "live"} if open_run else {}
    return Recipe(
        params=params.model_dump(mode="json"),
        title=workload.summary(params),
        labels={"workload": workload.name, **labels, **found_labels(placement, labels), **migrating},
        findings=findings,
        prepare=workload.prepare(params, placement),
        run=[open_run.command] if open_run else workload.run(params, placement),
        cleanup=workload.cleanup(params, placement),
        collectors=[collector for collector in collectors if placement.has(collector.tool)],
        open_run=open_run,
    )
