"""One server or neighbour of a launch: where its workload goes, and what it will do there."""

import difflib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError
from sqlalchemy.orm import Session

from pmemdash.commands.service import workload_named
from pmemdash.core.database import Json
from pmemdash.core.errors import Invalid
from pmemdash.core.problems import field_messages, join_messages
from pmemdash.databases.service import use_of
from pmemdash.hosts.logins import require_ready
from pmemdash.hosts.models import Target
from pmemdash.hosts.service import get_target, get_volume
from pmemdash.metrics.labels import Labels
from pmemdash.runs.launch_schemas import NeighbourIn, Params, ServerIn
from pmemdash.workloads.base import Placement, Refusal, Workload
from pmemdash.workloads.facts import TargetFacts, VolumeUse
from pmemdash.workloads.recipe import Recipe, make_neighbour_recipe, make_recipe
from pmemdash.workloads.registry import WORKLOADS


@dataclass(frozen=True)
class Load:
    target: Target
    placement: Placement
    recipe: Recipe
    client: Target | None = None
    address: str | None = None  # as the launch gave it
    config: str | None = None  # of its existing database
    own_work: Json | None = None  # a neighbour's workload, parameters and definition


def ready_target(db: Session, name: str) -> Target:
    target = get_target(db, name)
    require_ready(target)
    return target


def ssh_address(target: Target) -> str | None:
    endpoint = target.host.ssh if target.vm_id is None else target.ssh
    return endpoint.address if endpoint else None


def requested_params(workload: Workload[Any], params: Params, field: str = "") -> dict[str, Any]:
    requested = {name: value for name, value in params.items() if value is not None}
    known = {name: (field.title or "").lower() for name, field in workload.params.model_fields.items()}
    for name in requested.keys() - known.keys():
        spellings = {title: param for param, title in known.items()} | {param: param for param in known}
        close = [spellings[match] for match in difflib.get_close_matches(name.lower(), spellings, n=1)]
        advice = f"Did you mean {close[0]}?" if close else f"It has: {', '.join(known)}."
        if other := next((one.name for one in WORKLOADS.values() if name in one.params.model_fields), None):
            advice = advice if close else f"The workload {other} has."
        cause = f"{workload.name} has no parameter {name!r}. {advice}"
        raise Invalid(cause, code="bad_parameters", fields={f"{field}params.{name}": cause})
    return requested


def plan_server(
    db: Session,
    workload: Workload[Any],
    requested: Json,
    spec: ServerIn,
    labels: Labels,
    migrating_s: int | None,
    field: str = "",
) -> Load:
    """`labels` are those that the launch gives, and `field` is where the request has it."""
    target = ready_target(db, spec.target)
    client = ready_target(db, spec.client) if spec.client else None
    client = None if client is target else client
    if client and not workload.takes_client:
        raise refuse("takes_no_client", f"{workload.title} makes its load on the target itself.", f"{field}client")
    address = spec.address or (ssh_address(target) if client else Placement.address)
    if not address:
        cause = f"It is not known at which address the client reaches {target.name}. Give one."
        raise refuse("no_address", cause, f"{field}address")

    database, volumes, config = None, spec.volumes, None
    if spec.database:
        database, holding, config = use_of(db, target, spec.database, address)
        if database.dbms not in workload.databases:
            can = f"It can use: {', '.join(workload.databases)}." if workload.databases else "Leave the database out."
            cause = f"{workload.title} cannot use {database.name}, which is of the kind {database.dbms}. {can}"
            raise refuse("wrong_database", cause, f"{field}database")
        if role := next((role for role, name in volumes.items() if holding.get(role, name) != name), None):
            cause = f"{database.name} keeps its {role} on the volume {holding[role]}. Leave the volume out."
            raise refuse("wrong_volume", cause, f"{field}volumes")
        volumes = {role: name for role, name in holding.items() if role in workload.volume_roles} | volumes
        if "log" in volumes and "data" not in volumes:
            cause = f"{database.name} names the volume of its log, but not that of its data. Give that one too."
            raise refuse("no_data_volume", cause, f"{field}volumes")
    # An existing database is where it is. The target's default volume would give it a false storage and false roles.
    on_no_volume = database is not None and not volumes
    placement = replace(
        Placement(target.name, _facts(target), {}) if on_no_volume else _placement(workload, target, volumes),
        client=Placement(client.name, _facts(client), {}) if client else None,
        address=address,
        database=database,
        config=labels.get("config") or config,
    )
    with refusing():
        recipe = make_recipe(workload, requested, placement, migrating_s)
    return Load(target, placement, recipe, client, spec.address, config)


def plan_neighbour(db: Session, spec: NeighbourIn, lasting_s: int, field: str) -> Load:
    workload, definition = workload_named(db, spec.workload)
    target, requested = ready_target(db, spec.target), requested_params(workload, spec.params, field)
    placement = _placement(workload, target, spec.volumes)
    with refusing(field):
        recipe = make_neighbour_recipe(workload, requested, placement, lasting_s)
    own_work = {"workload": workload.name, "params": requested, "definition": definition}
    return Load(target, placement, recipe, own_work=own_work)


def _facts(target: Target) -> TargetFacts | None:
    return TargetFacts.model_validate(target.facts) if target.facts else None


def _placement(workload: Workload[Any], target: Target, volumes: Mapping[str, str]) -> Placement:
    roles = workload.volume_roles
    if unknown := set(volumes) - set(roles):
        has = ", ".join(roles) or "none"
        raise Invalid(f"{workload.name} has no volume role {min(unknown)!r}. It has: {has}.", code="no_such_role")
    named = {role: get_volume(target, volumes.get(role) or volumes.get(roles[0])) for role in roles}
    uses = {role: VolumeUse.model_validate(volume, from_attributes=True) for role, volume in named.items()}
    return Placement(target.name, _facts(target), uses)


def refuse(code: str, cause: str, field: str) -> Invalid:
    return Invalid(cause, code=code, fields={field: cause})


@contextmanager
def refusing(field: str = "") -> Iterator[None]:
    """Answers bad parameters and a workload's refusals as a bad request."""
    try:
        yield
    except ValidationError as error:
        messages = field_messages(error.errors())
        fields = {f"{field}params.{name}": message for name, message in messages.items()}
        raise Invalid(join_messages(messages), code="bad_parameters", fields=fields) from error
    except Refusal as refusal:
        fields = {f"{field}params.{refusal.param}": str(refusal)} if refusal.param else {}
        raise Invalid(str(refusal), code=refusal.code, fields=fields) from refusal
