"""From a request to queued runs. Whatever can be known to fail is refused here, before anything is queued."""

import difflib
import uuid
from dataclasses import asdict, dataclass
from typing import Any

from pydantic import ValidationError
from sqlalchemy.orm import Session

from pmemdash.accounts.models import User
from pmemdash.core.errors import Invalid
from pmemdash.core.leases import schedule
from pmemdash.core.problems import field_messages, join_messages
from pmemdash.core.queue import site_queue
from pmemdash.hosts.logins import require_ready
from pmemdash.hosts.models import Target
from pmemdash.hosts.service import get_target, get_volume
from pmemdash.metrics.labels import PART_LABELS, Labels
from pmemdash.results.labelling import apply_labels
from pmemdash.runs.itinerary import plan_itinerary
from pmemdash.runs.migration_schemas import Itinerary
from pmemdash.runs.models import Run, RunTarget
from pmemdash.runs.schemas import LaunchIn, Preview, PreviewIn
from pmemdash.runs.steps import STATUS, Step
from pmemdash.studies.models import Study
from pmemdash.studies.service import get_or_create_study
from pmemdash.workloads.base import Placement, Refusal, Workload
from pmemdash.workloads.facts import TargetFacts, VolumeUse
from pmemdash.workloads.recipe import Recipe, make_recipe
from pmemdash.workloads.registry import WORKLOADS


@dataclass(frozen=True)
class Order:
    """A request that has passed every check."""

    spec: PreviewIn
    requested: dict[str, Any]
    target: Target
    placement: Placement
    recipe: Recipe
    itinerary: Itinerary | None


def check_order(db: Session, spec: PreviewIn) -> Order:
    workload = WORKLOADS.get(spec.workload)
    if workload is None:
        raise Invalid(
            f"There is no workload {spec.workload!r}. Pick from: {', '.join(WORKLOADS)}.", code="no_such_workload"
        )
    target = get_target(db, spec.target)
    require_ready(target)
    if unknown := set(spec.volumes) - set(workload.volume_roles):
        roles = ", ".join(workload.volume_roles)
        raise Invalid(f"{workload.name} has no volume role {min(unknown)!r}. It has: {roles}.", code="no_such_role")
    placement = Placement(
        target.name,
        TargetFacts.model_validate(target.facts) if target.facts else None,
        {
            role: VolumeUse.model_validate(get_volume(target, spec.volumes.get(role)), from_attributes=True)
            for role in workload.volume_roles
        },
    )
    requested = {name: value for name, value in spec.params.items() if value is not None}
    recipe, itinerary = _recipe(workload, requested, placement, 0 if spec.migration else None), None
    if spec.migration and recipe.open_run:
        itinerary = plan_itinerary(db, spec.migration, target, recipe.open_run.runtime_s)
        recipe = _recipe(workload, requested, placement, itinerary.longest_s)
    _refuse_false_labels(spec.labels, recipe.labels)
    return Order(spec, requested, target, placement, recipe, itinerary)


def _recipe(
    workload: Workload[Any], requested: dict[str, Any], placement: Placement, migrating_s: int | None
) -> Recipe:
    known = {name: (field.title or "").lower() for name, field in workload.params.model_fields.items()}
    for name in requested.keys() - known.keys():
        spellings = {title: param for param, title in known.items()} | {param: param for param in known}
        close = [spellings[match] for match in difflib.get_close_matches(name.lower(), spellings, n=1)]
        advice = f"Did you mean {close[0]}?" if close else f"It has: {', '.join(known)}."
        if other := next((one.name for one in WORKLOADS.values() if name in one.params.model_fields), None):
            advice = advice if close else f"The workload {other} has."
        cause = f"{workload.name} has no parameter {name!r}. {advice}"
        raise Invalid(cause, code="bad_parameters", fields={f"params.{name}": cause})
    try:
        return make_recipe(workload, requested, placement, migrating_s)
    except ValidationError as error:
        messages = field_messages(error.errors())
        fields = {f"params.{name}": message for name, message in messages.items()}
        raise Invalid(join_messages(messages), code="bad_parameters", fields=fields) from error
    except Refusal as refusal:
        fields = {f"params.{refusal.param}": str(refusal)} if refusal.param else {}
        raise Invalid(str(refusal), code=refusal.code, fields=fields) from refusal


def _refuse_false_labels(given: Labels, from_params: Labels) -> None:
    refuse_part_labels(given)
    for key, value in given.items():
        if key != "storage" and from_params.get(key, value) != value:
            cause = f"The label {key}={value} contradicts the run, which has {key}={from_params[key]}."
            raise Invalid(f"{cause} Set the parameter instead.", code="false_label", fields={"labels": cause})


def refuse_part_labels(given: Labels) -> None:
    if reserved := sorted(given.keys() & {*PART_LABELS, "source"} - {"target"}):
        cause = f"The label {reserved[0]} tells the parts of one trial apart, so it comes from the files."
        advice = "Assign roles to devices instead." if reserved[0] == "role" else "Use another name."
        raise Invalid(f"{cause} {advice}", code="reserved_label", fields={"labels": cause})


def host_labels(target: Target) -> Labels:
    host = target.host
    profile = {"bios_profile": host.bios_profile} if host.bios_profile else {}
    return {"platform": host.kind, "machine": host.machine.name, "host": host.name, **profile}


def preview(order: Order) -> Preview:
    recipe = order.recipe
    return Preview(
        params=recipe.params,
        labels=host_labels(order.target) | recipe.labels | order.spec.labels,
        volumes=dict(order.placement.volumes),
        files={name: text for command in recipe.prepare + recipe.run for name, text in command.files.items()},
        findings=recipe.findings,
        expected_s=order.spec.repeat * sum(command.expected_s or 0 for command in recipe.run),
        migration=order.itinerary,
    )


def queue_run(db: Session, order: Order, study: Study, batch: uuid.UUID, user: User) -> Run:
    host = order.target.host
    findings = [asdict(finding) for finding in order.recipe.findings]
    run = Run(
        study=study,
        batch=batch,
        kind="launch",
        title=f"{order.recipe.title} on {order.target.name}" + (", migrating" if order.itinerary else ""),
        workload=order.spec.workload,
        created_by_id=user.id,
        requested_params=order.requested,
        params=order.recipe.params,
        migration=order.itinerary.model_dump(mode="json") if order.itinerary else None,
        user_labels=order.spec.labels,
        launch_labels=host_labels(order.target) | order.recipe.labels,
        launch_findings=findings,
        findings=findings,
        status=STATUS[Step.WAIT],
        step=Step.WAIT,
        queue=site_queue(host.site),
        targets=[
            RunTarget(
                target_id=order.target.id,
                machine_id=host.machine_id,
                name=order.target.name,
                part="server",
                volumes={role: volume.model_dump() for role, volume in order.placement.volumes.items()},
            )
        ],
    )
    apply_labels(run, [])
    schedule(db, run)
    db.add(run)
    db.flush()  # one by one, so that numbers follow the order of the request
    return run


def launch(db: Session, spec: LaunchIn, user: User) -> uuid.UUID:
    """Returns the batch."""
    order = check_order(db, spec)
    study, batch = get_or_create_study(db, spec.study), uuid.uuid4()
    for _ in range(spec.repeat):
        queue_run(db, order, study, batch, user)
    return batch
