"""A launch request, checked and previewed. Whatever can be known to fail is refused before anything is queued."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from sqlalchemy.orm import Session

from pmemdash.commands.service import workload_named
from pmemdash.core.database import Json
from pmemdash.hosts.models import Target
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.runs.company import check_company, check_idle, check_lockstep
from pmemdash.runs.data_sets import kept_on, require_room
from pmemdash.runs.itinerary import plan_itinerary
from pmemdash.runs.labels import ServerLabels, launch_labels, refuse_false_labels
from pmemdash.runs.launch_schemas import FootprintOut, Preview, PreviewIn
from pmemdash.runs.lengths import Length, running_s
from pmemdash.runs.loads import Load, plan_neighbour, plan_server, ready_target, refuse, refusing, requested_params
from pmemdash.runs.migration_schemas import Itinerary
from pmemdash.workloads.base import Command
from pmemdash.workloads.recipe import Recipe


@dataclass(frozen=True)
class Order:
    """A request that has passed every check."""

    spec: PreviewIn
    definition: Json | None  # of an admin's command
    requested: dict[str, Any]
    servers: list[Load]
    neighbours: list[Load]
    idle: list[Target]
    labels: Labels
    itinerary: Itinerary | None

    @property
    def target(self) -> Target:
        return self.servers[0].target

    @property
    def recipe(self) -> Recipe:
        return self.servers[0].recipe

    @property
    def findings(self) -> list[Finding]:
        return list(dict.fromkeys(finding for server in self.servers for finding in server.recipe.findings))


def check_order(db: Session, spec: PreviewIn) -> Order:
    workload, definition = workload_named(db, spec.workload)
    requested = requested_params(workload, spec.params)
    if spec.migration and spec.together:
        raise refuse("bad_migration", "A migration moves one VM. Make the others its neighbours.", "together")
    first, itinerary = plan_server(db, workload, requested, spec, spec.labels, 0 if spec.migration else None), None
    if spec.migration and first.recipe.open_run:
        itinerary = plan_itinerary(db, spec.migration, first.target, first.recipe.open_run.runtime_s)
        first = plan_server(db, workload, requested, spec, spec.labels, itinerary.longest_s)
    servers = [first]
    servers += (
        plan_server(db, workload, requested, one, spec.labels, None, f"together.{n}.")
        for n, one in enumerate(spec.together)
    )
    neighbours = [
        plan_neighbour(db, one, first.recipe.longest_s, f"neighbours.{n}.") for n, one in enumerate(spec.neighbours)
    ]
    busy = [target for load in servers + neighbours for target in (load.target, load.client) if target]
    idle = [
        target for target in dict.fromkeys(ready_target(db, name) for name in spec.powered_on) if target not in busy
    ]
    check_idle(idle)
    check_company(busy + idle)
    check_lockstep(servers)
    with refusing():
        labelled = [
            ServerLabels(one.target, one.recipe.labels, one.config, one.client is not None, one.placement.database)
            for one in servers
        ]
        labels = launch_labels(labelled, has_neighbours=bool(neighbours))
        for load in servers + neighbours:
            require_room(load.recipe, load.placement, kept_on(db, load.target.id))
    refuse_false_labels(spec.labels, first.recipe.labels, labels)
    return Order(spec, definition, requested, servers, neighbours, idle, labels, itinerary)


def preview(order: Order) -> Preview:
    recipe, loads = order.recipe, order.servers + order.neighbours
    return Preview(
        params=recipe.params,
        labels=order.labels | order.spec.labels,
        volumes=dict(order.servers[0].placement.volumes),
        files={name: text for command in recipe.prepare + recipe.run for name, text in command.files.items()},
        findings=order.findings,
        footprint=[item for load in loads for item in _footprint(load)],
        data_set=recipe.data_set,
        prepare_s=_expected_s(load.recipe.prepare for load in loads),
        expected_s=order.spec.repeat * _expected_s(server.recipe.run for server in order.servers),
        migration=order.itinerary,
    )


def _expected_s(in_lockstep: Iterable[list[Command]]) -> float:
    return sum(
        max((command.expected_s or 0 for command in together if command and not command.background), default=0)
        for together in zip_longest(*in_lockstep)
    )


def length_of(order: Order, kept: str | None = None) -> Length:
    """Of one run. `kept` is the data set that the run before it leaves."""
    recipe, loads = order.recipe, order.servers + order.neighbours
    expected_s = _expected_s(server.recipe.run for server in order.servers)
    run_s = running_s(expected_s, order.itinerary) if expected_s else None
    data_set = recipe.data_set and f"{order.target.id} {recipe.data_set}"
    prepare_s = 0 if data_set and data_set == kept else _expected_s(load.recipe.prepare for load in loads)
    return Length(run_s=run_s, prepare_s=prepare_s, needs_s=prepare_s + (run_s or recipe.longest_s), data_set=data_set)


def _footprint(load: Load) -> Iterator[FootprintOut]:
    for item in load.recipe.footprint:
        use = load.placement.volumes.get(item.role or "")
        yield FootprintOut(
            target=load.target.name,
            what=item.what,
            volume=use.name if use else None,
            path=use.path if use else None,
            size_bytes=item.size_bytes,
            stays=item.stays,
        )
