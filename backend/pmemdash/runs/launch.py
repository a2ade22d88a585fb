"""From a checked request to queued runs."""

import secrets
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.accounts.models import User
from pmemdash.core.leases import from_now, schedule
from pmemdash.core.queue import site_queue
from pmemdash.core.secrets import seal, seal_again
from pmemdash.hosts.models import Target
from pmemdash.results.labelling import apply_labels
from pmemdash.runs.labels import case_keys_of
from pmemdash.runs.launch_schemas import LaunchIn
from pmemdash.runs.models import Run, RunTarget
from pmemdash.runs.orders import Order, check_order, length_of
from pmemdash.runs.steps import STATUS, Step
from pmemdash.studies.models import Study
from pmemdash.studies.service import get_or_create_study


def queue_run(
    db: Session,
    order: Order,
    study: Study,
    batch: uuid.UUID,
    user: User | None,
    case_keys: Iterable[str] = (),
    queue_timeout_s: int | None = None,
) -> Run:
    findings = [asdict(finding) for finding in order.findings]
    others = f" and {len(order.servers) - 1} more" if len(order.servers) > 1 else ""
    before = db.scalar(select(Run.length).where(Run.batch == batch).order_by(Run.number.desc()).limit(1))
    run = Run(
        study=study,
        batch=batch,
        kind="launch",
        title=f"{order.recipe.title} on {order.target.name}{others}" + (", migrating" if order.itinerary else ""),
        workload=order.spec.workload,
        definition=order.definition,
        created_by_id=user.id if user else None,
        requested_params=order.requested,
        params=order.recipe.params,
        migration=order.itinerary.model_dump(mode="json") if order.itinerary else None,
        sealed_password=_password_of(db, batch),
        user_labels=order.spec.labels,
        launch_labels=order.labels,
        case_keys=sorted({*case_keys_of(order.recipe.labels, order.labels | order.spec.labels), *case_keys}),
        launch_findings=findings,
        findings=findings,
        status=STATUS[Step.WAIT],
        step=Step.WAIT,
        start_by=from_now(queue_timeout_s) if queue_timeout_s else None,
        length=length_of(order, before["data_set"] if before else None),
        unannounced=True,
        queue=site_queue(order.target.host.site),
        targets=list(_members(order)),
    )
    apply_labels(run, [])
    schedule(db, run)
    db.add(run)
    db.flush()  # one by one, so that numbers follow the order of the request
    return run


def _password_of(db: Session, batch: uuid.UUID) -> bytes:
    """One for the batch, since a data set that is reused has it built in."""
    earlier = select(Run.sealed_password).where(Run.batch == batch, Run.sealed_password.is_not(None)).limit(1)
    sealed = db.scalar(earlier)  # of no use after a restore without its key
    return (sealed and seal_again(sealed)) or seal({"password": f"Pw{secrets.token_hex(14)}"})


def _members(order: Order) -> Iterator[RunTarget]:
    def member(target: Target, part: str, **fields: object) -> RunTarget:
        known = {"target_id": target.id, "machine_id": target.host.machine_id, "name": target.name, "volumes": {}}
        return RunTarget(part=part, **known | fields)

    for load in order.servers + order.neighbours:
        database = load.placement.database
        yield member(
            load.target,
            "neighbour" if load.own_work else "server",
            volumes={role: volume.model_dump() for role, volume in load.placement.volumes.items()},
            load=load.own_work,
            database=database and database.model_dump(),
            address=load.address,
            settled={"config": load.config},
        )
        if load.client:
            yield member(load.client, "client", serves=load.target.name)
    yield from (member(target, "idle") for target in order.idle)


def launch(db: Session, spec: LaunchIn, user: User) -> uuid.UUID:
    """Returns the batch."""
    order = check_order(db, spec)
    study, batch = get_or_create_study(db, spec.study), uuid.uuid4()
    for _ in range(spec.repeat):
        queue_run(db, order, study, batch, user, queue_timeout_s=spec.queue_timeout_s)
    return batch
