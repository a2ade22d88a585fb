"""A run's servers and neighbours, each with its recipe. They follow from stored rows, so every step gets the same."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from pmemdash.core.database import transaction
from pmemdash.core.errors import AppError
from pmemdash.core.secrets import unseal
from pmemdash.databases.service import passwords_of
from pmemdash.runs.migration_schemas import Itinerary
from pmemdash.runs.models import Run, RunTarget
from pmemdash.runs.steps import CANCELLABLE, Step
from pmemdash.workloads.base import HIDDEN, Command, Placement, Workload
from pmemdash.workloads.facts import DatabaseUse, TargetFacts, VolumeUse
from pmemdash.workloads.recipe import Recipe, make_neighbour_recipe, make_recipe
from pmemdash.workloads.registry import workload_of
from pmemdash_workers.errors import HostError

_PORTS = range(20000, 32000, 4)  # below those that the kernel hands out
_SPARE_S = 600  # of a neighbour's load, for the time between the servers' commands


@dataclass(frozen=True)
class Load:
    member: RunTarget
    client: RunTarget | None
    workload: Workload[Any]
    placement: Placement
    recipe: Recipe

    @property
    def is_neighbour(self) -> bool:
        return self.member.part == "neighbour"

    def runner(self, command: Command) -> RunTarget:
        return self.client if command.part == "client" and self.client else self.member

    def commands(self, step: Step) -> list[Command | None]:
        """None holds the place of one that a kept data set makes needless, so that servers stay in step."""
        commands, spared = {
            Step.PREPARE: (self.recipe.prepare, self.member.settled.get("reuses")),
            Step.RUN: (self.recipe.run, False),
            Step.TEAR_DOWN: (self.recipe.cleanup, self.member.settled.get("keeps")),
        }[step]
        return [None if command.once and spared else command for command in commands]

    def recorder(self, command: Command) -> Command | None:
        """What keeps the server's collectors going while the client runs a measured command."""
        if self.runner(command) is self.member or not self.recipe.collectors:
            return None
        return Command(f"{command.name}-collectors", "Recording", (), command.deadline_s + _SPARE_S)


def placement_of(member: RunTarget) -> Placement:
    facts = TargetFacts.model_validate(member.environment) if member.environment else None
    return Placement(member.name, facts, {role: VolumeUse.model_validate(use) for role, use in member.volumes.items()})


def loads_of(run: Run, members: Sequence[RunTarget]) -> list[Load]:
    """The servers come first."""
    workload = workload_of(run.workload or "", run.definition)
    migrating_s = Itinerary.model_validate(run.migration).longest_s if run.migration else None
    loads: list[Load] = []
    for member in (member for member in members if member.part == "server"):
        client = next((other for other in members if other.serves == member.name), None)
        placement = _full_placement(run, member, client)
        # The run shows the first server's defaults. Those of the others follow from their own facts.
        params = run.requested_params if loads or run.step == Step.CHECK else run.params
        loads.append(Load(member, client, workload, placement, make_recipe(workload, params, placement, migrating_s)))
    lasting_s = max(load.recipe.longest_s for load in loads) + _SPARE_S
    neighbours = _neighbours(run, members, lasting_s)
    if len(neighbours) > 1:  # each has to outlast the wait for the others too
        neighbours = _neighbours(run, members, lasting_s + ceil(max(one.recipe.loaded_within_s for one in neighbours)))
    return loads + neighbours


def _neighbours(run: Run, members: Sequence[RunTarget], lasting_s: int) -> list[Load]:
    loads = []
    for member in members:
        if member.load:
            own, placement = (
                workload_of(member.load["workload"], member.load["definition"]),
                _full_placement(run, member),
            )
            recipe = make_neighbour_recipe(own, member.load["params"], placement, lasting_s)
            loads.append(Load(member, None, own, placement, recipe))
    return loads


def _full_placement(run: Run, member: RunTarget, client: RunTarget | None = None) -> Placement:
    password, admin_password = _passwords(run, member)
    return replace(
        placement_of(member),
        client=placement_of(client) if client else None,
        address=member.address or Placement.address,
        port=_PORTS[(run.id.int + member.id) % len(_PORTS)],
        password=password,
        admin_password=admin_password,
        database=DatabaseUse.model_validate(member.database) if member.database else None,
        config=run.user_labels.get("config") or member.settled.get("config"),
        data_set=f"pmemdash_{(member.data_set_id or uuid.uuid5(run.id, member.name)).hex[:12]}",
    )


def _passwords(run: Run, member: RunTarget) -> tuple[str, str]:
    try:
        if member.database and member.target_id:
            with transaction() as db:
                return passwords_of(db, member.target_id, member.database["name"])
        password = unseal(run.sealed_password).get("password", HIDDEN)
    except AppError as error:
        if run.step in CANCELLABLE:
            raise HostError(error.code, error.detail) from error
        password = HIDDEN  # the machine has to be cleaned up even so
    return password, password
