"""Works out all that a run will do. The API calls it with the facts last seen, and the worker with fresh ones."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Collector, Command, Footprint, OpenRun, Placement, Refusal, Tool, Workload
from pmemdash.workloads.collectors import on_client
from pmemdash.workloads.found import emulation_findings, found_labels
from pmemdash.workloads.registry import collectors_for
from pmemdash.workloads.volume_checks import volume_findings

_LEAST_PATIENCE_S = 60  # beyond a neighbour's ramp-up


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
    client_collectors: list[Collector]
    footprint: list[Footprint]
    data_set: str | None
    open_run: OpenRun | None  # under a migration, or of a neighbour; its command is the only measured one of `run`
    rounds: tuple[Command, ...] = ()  # what a neighbour's command repeats, if it has no open-ended run
    loaded_within_s: float = 0  # by when an open-ended neighbour must report throughput

    @property
    def commands(self) -> list[Command]:
        return self.prepare + self.run + self.cleanup

    @property
    def longest_s(self) -> int:
        """That its `run` can take."""
        return sum(command.deadline_s for command in self.run if not command.background)


def make_recipe(
    workload: Workload[Any], requested: Mapping[str, Any], placement: Placement, migrating_s: int | None = None
) -> Recipe:
    """Raises pydantic's ValidationError for bad parameters, and Refusal for what cannot work on this target.

    `migrating_s` is the longest that the run's migrations can take, if it has any.
    """
    params = workload.resolve(workload.params.model_validate(requested), placement)
    collectors = collectors_for(_system(placement))
    for tool in workload.tools:
        if tool.required and not placement.has(tool):
            placement.of("client").require(tool)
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
        for tool in dict.fromkeys(collector.tool for collector in collectors)
        if not placement.has(tool)
    ]
    findings += [finding for volume in placement.volumes.values() for finding in volume_findings(volume)]
    if placement.facts and not placement.facts.hypervisor and placement.facts.system == "linux":
        collectors = (*collectors, *workload.native_collectors)
    labels = workload.labels(params, placement)
    findings += emulation_findings(placement, labels)
    open_run = None if migrating_s is None else workload.run_open_ended(params, placement, migrating_s)
    migrating = {"migration": "live"} if open_run else {}
    recipe = Recipe(
        params=params.model_dump(mode="json"),
        title=workload.summary(params),
        labels={"workload": workload.name, **labels, **found_labels(placement, labels), **migrating},
        findings=findings,
        prepare=workload.prepare(params, placement),
        run=_around(open_run) if open_run else workload.run(params, placement),
        cleanup=workload.cleanup(params, placement),
        collectors=[collector for collector in collectors if placement.has(collector.tool)],
        client_collectors=_client_collectors(placement.client) if placement.client else [],
        footprint=workload.footprint(params, placement),
        data_set=workload.data_set(params, placement),
        open_run=open_run,
    )
    _require_programs(workload.tools, recipe, placement)
    return recipe


def make_neighbour_recipe(
    workload: Workload[Any], requested: Mapping[str, Any], placement: Placement, lasting_s: int
) -> Recipe:
    """Its `run` is one background command, which keeps up the load for at least `lasting_s`."""
    rounds: list[Command] = []
    try:
        recipe = make_recipe(workload, requested, placement, lasting_s)
    except Refusal:  # any other reason than a want of an open-ended run comes up again
        recipe = make_recipe(workload, requested, placement)
    places = [index for index, command in enumerate(recipe.run) if is_measured(command)]
    first, end = places[0], places[-1] + 1
    load = recipe.run[first]
    loaded_within_s = 0.0
    if open_run := recipe.open_run:
        # What its deadline allows beyond the load itself is for getting there.
        allowed_s = load.deadline_s - lasting_s - open_run.runtime_s
        loaded_within_s = max(allowed_s, open_run.ramp_s + _LEAST_PATIENCE_S)
    else:
        rounds = recipe.run[first:end]
        if any(command.background or command.ends for command in rounds):
            cause = f"{workload.title} starts and stops a server as it measures, so it is no steady load."
            raise Refusal("no_steady_load", cause, "Give the neighbour another workload.")
        load = replace(load, deadline_s=load.deadline_s + lasting_s)
    return replace(
        recipe,
        prepare=recipe.prepare + recipe.run[:first],
        run=[replace(load, background=True, results=())],
        cleanup=recipe.run[end:] + recipe.cleanup,
        rounds=tuple(rounds),
        loaded_within_s=loaded_within_s,
        data_set=None,
    )


def is_measured(command: Command) -> bool:
    """Of a command in `run`."""
    return command.measured and not command.background


def _system(placement: Placement) -> str:
    return placement.facts.system if placement.facts else "linux"


def _around(open_run: OpenRun) -> list[Command]:
    before, after = ([replace(each, measured=False) for each in side] for side in (open_run.before, open_run.after))
    return [*before, open_run.command, *after]


def _client_collectors(client: Placement) -> list[Collector]:
    return [collector for collector in on_client(_system(client)) if client.has(collector.tool)]


def _require_programs(tools: tuple[Tool, ...], recipe: Recipe, placement: Placement) -> None:
    """With a client, a tool has to be on the side that starts it."""
    required = {tool.name: tool for tool in tools if tool.required}
    for command in recipe.commands:
        if tool := required.get(command.argv[0]):
            placement.of(command.part).require(tool)
