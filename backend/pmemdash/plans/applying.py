"""From a plan and its bindings to an execution."""

from sqlalchemy import func
from sqlalchemy.orm import Session

from pmemdash.accounts.access import Identity
from pmemdash.core.leases import schedule
from pmemdash.core.queue import INGEST_QUEUE
from pmemdash.figures.saved import save_planned
from pmemdash.planning.cases import Case
from pmemdash.planning.ordering import order
from pmemdash.plans import owners, texts
from pmemdash.plans.controls import require_idle
from pmemdash.plans.layout import Layout, lay_out
from pmemdash.plans.models import Execution, Item
from pmemdash.plans.schemas import ApplyIn, PlanChoice, StudyPlanIn
from pmemdash.studies.models import Study
from pmemdash.studies.service import get_or_create_study, lock_for_change


def apply(db: Session, spec: ApplyIn, caller: Identity) -> Execution:
    layout = lay_out(db, spec)
    owners.require_may_launch(layout.cases, caller.role)
    study = get_or_create_study(db, spec.study)
    execution = start(db, study, spec, layout)
    execution.created_by_id, execution.queue_timeout_s = caller.user.id, spec.queue_timeout_s
    given = StudyPlanIn(text=layout.text, bindings=spec.bindings, scale=spec.scale, previous_text=spec.previous_text)
    stored = texts.save(db, study, given, caller.role)
    execution.built_in = stored.built_in
    return execution


def start(db: Session, study: Study, choice: PlanChoice, layout: Layout) -> Execution:
    layout.require_cases()
    require_idle(db, lock_for_change(db, study))
    save_planned(db, study, layout.plan.figures)
    execution = Execution(
        study_id=study.id,
        title=layout.plan.title,
        text=layout.text,
        bindings=choice.bindings,
        scale=choice.scale,
        seed=layout.seed,
        cases=[case.model_dump(mode="json") for case in layout.cases],
        notes=[{"left_out": each.model_dump()} for each in layout.left_out],
        status="running",
        created_at=func.clock_timestamp(),
        queue=INGEST_QUEUE,  # every instance serves it, and advancing contacts no host
    )
    schedule(db, execution)
    db.add(execution)
    db.flush()
    block = -1
    for position, entry in enumerate(layout.entries):
        block += entry.kind == "block"
        fields = {"title", "steps", "targets"} if entry.kind == "block" else {"case", "trial"}
        spec = entry.model_dump(mode="json", include=fields) | {"block": block}
        if entry.kind == "block":
            spec["set_up"] = _set_up(layout, layout.expansion.cases[layout.entries[position + 1].case or 0])
        db.add(Item(execution_id=execution.id, position=position, kind=entry.kind, spec=spec, status="pending"))
    db.flush()
    return execution


def _set_up(layout: Layout, case: Case) -> list[str]:
    """All that a case's block needs, whichever came before it. Its `steps` are only what changes."""
    boots = [f"Boot {machine} into {host}." for machine, host in case.boots.items()]
    return boots + order(layout.plan, [case], layout.seed)[0].steps
