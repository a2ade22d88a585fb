"""A plan's text: checking it, outlining it, and keeping it on a study."""

from functools import cache
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pmemdash.commands.models import CustomCommand
from pmemdash.core.edits import refuse_overtaken
from pmemdash.planning import built_in
from pmemdash.planning.document import FULL, Plan
from pmemdash.planning.problems import BadPlan
from pmemdash.planning.reading import read_plan
from pmemdash.plans.models import StudyPlan
from pmemdash.plans.schemas import (
    BuiltInPlan,
    BuiltInPlanText,
    PlanChoice,
    PlanOutline,
    PlanValidation,
    ProblemInPlan,
    ScaleOut,
    SlotOut,
    StudyPlanIn,
)
from pmemdash.studies.models import Study
from pmemdash.studies.service import lock_for_change


def read(db: Session, text: str) -> Plan:
    return read_plan(text, db.scalars(select(CustomCommand.name)).all())


def text_of(choice: PlanChoice) -> str:
    return built_in.text_of(choice.built_in) if choice.built_in else choice.text or ""


def outline(plan: Plan) -> PlanOutline:
    scales = dict.fromkeys([FULL, *plan.scales, *(name for each in plan.experiments for name in each.scales)])
    return PlanOutline(
        title=plan.title,
        description=plan.description,
        slots=[SlotOut(name=name, **slot.model_dump()) for name, slot in plan.slots.items()],
        scales=[
            ScaleOut(name=name, description=plan.scales[name].description if name in plan.scales else "")
            for name in scales
        ],
        experiments=[each.title or each.name for each in plan.experiments],
        workloads=list(dict.fromkeys(each.workload for each in plan.experiments if each.workload)),
        figures=[figure.title for figure in plan.figures],
        claims=[claim.text for claim in plan.claims],
    )


def validate(db: Session, text: str) -> PlanValidation:
    try:
        return PlanValidation(problems=[], plan=outline(read(db, text)))
    except BadPlan as error:
        return PlanValidation(problems=ProblemInPlan.from_rows(error.problems), plan=None)


@cache
def show_built_in(name: str) -> BuiltInPlanText:
    text = built_in.text_of(name)
    fields: dict[str, Any] = dict(outline(read_plan(text)))
    return BuiltInPlanText(name=name, text=text, **fields)


def list_built_in() -> list[BuiltInPlan]:
    return [BuiltInPlan.model_validate(dict(show_built_in(name))) for name in built_in.names()]


def save(db: Session, study: Study, given: StudyPlanIn, role: str) -> StudyPlan:
    read(db, given.text)
    lock_for_change(db, study)
    if theirs := db.scalar(select(StudyPlan.text).where(StudyPlan.study_id == study.id)):
        what = f"the plan of {study.name}"
        refuse_overtaken("text", what, stored=theirs, previous=given.previous_text, wanted=given.text)
    fields = given.model_dump(exclude={"previous_text"})
    name = next((name for name in built_in.names() if built_in.text_of(name) == given.text), None)
    stored = db.merge(
        StudyPlan(study_id=study.id, built_in=name, saved_by_admin=role == "admin", updated_at=func.now(), **fields)
    )
    db.flush()
    db.refresh(stored)
    return stored
