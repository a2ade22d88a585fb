import uuid
from typing import Annotated, Any

from fastapi import APIRouter, Query
from sqlalchemy import select

from pmemdash.accounts.access import READ_ONLY, Caller
from pmemdash.core.database import Db
from pmemdash.core.schemas import Line
from pmemdash.idempotency.keys import Once
from pmemdash.planning.schema import plan_schema
from pmemdash.plans import applying, controls, previews, texts, verdicts, views
from pmemdash.plans.execution_schemas import ClaimOut, ExecutionOut, ExecutionSummary
from pmemdash.plans.models import Execution, StudyPlan
from pmemdash.plans.schemas import (
    ApplyIn,
    BuiltInPlan,
    BuiltInPlanText,
    PlanPreview,
    PlanPreviewIn,
    PlanTextIn,
    PlanValidation,
    StudyPlanIn,
    StudyPlanOut,
)
from pmemdash.studies.models import Study
from pmemdash.studies.service import get_study

router = APIRouter(tags=["plans"])


@router.get("/plan-schema")
def get_plan_schema() -> dict[str, Any]:
    """The JSON Schema of a plan, for editors."""
    return plan_schema()


@router.get("/built-in-plans")
def list_built_in_plans() -> list[BuiltInPlan]:
    """The plans that come with pmemdash."""
    return texts.list_built_in()


@router.get("/built-in-plans/{name}")
def get_built_in_plan(name: str) -> BuiltInPlanText:
    """With its text."""
    return texts.show_built_in(name)


@router.post("/plans/validate", dependencies=READ_ONLY)
def validate_plan(db: Db, plan: PlanTextIn) -> PlanValidation:
    """All that can be told without hosts. A plan with problems is also answered with 200."""
    return texts.validate(db, plan.text)


@router.post("/plans/preview", dependencies=READ_ONLY)
def preview_plan(db: Db, choice: PlanPreviewIn) -> PlanPreview:
    """Nothing is stored, and no host is contacted."""
    return previews.preview_plan(db, choice)


@router.get("/studies/{study}/plan")
def get_study_plan(db: Db, study: str) -> StudyPlanOut | None:
    """As it was last saved or applied. Null if the study has none."""
    stored = db.get(StudyPlan, get_study(db, study).id)
    return StudyPlanOut.model_validate(stored) if stored else None


@router.put("/studies/{study}/plan")
def save_study_plan(db: Db, caller: Caller, study: str, plan: StudyPlanIn) -> StudyPlanOut:
    """Runs nothing. The study's schedules apply it from now on."""
    return StudyPlanOut.model_validate(texts.save(db, get_study(db, study), plan, caller.role))


@router.get("/studies/{study}/claims")
def list_claims(db: Db, study: str, batch: uuid.UUID | None = None) -> list[ClaimOut]:
    """The claims of the study's plan, judged on all its runs. With `batch`, those of that execution, on its runs."""
    return verdicts.judge_claims(db, get_study(db, study), batch)


@router.post("/executions", status_code=201)
def apply_plan(db: Db, caller: Caller, spec: ApplyIn, once: Once) -> ExecutionOut:
    """Store the plan on the study, save its figures and start it. A study has one unfinished execution at most."""
    return once(lambda: views.show_execution(db, applying.apply(db, spec, caller)), spec)


@router.get("/executions")
def list_executions(
    db: Db, study: Line | None = None, unfinished: bool = False, limit: Annotated[int, Query(ge=1, le=500)] = 50
) -> list[ExecutionSummary]:
    """The latest, newest first."""
    query = select(Execution).join(Study).order_by(Execution.created_at.desc()).limit(limit)
    if study:
        query = query.where(Execution.study_id == get_study(db, study).id)
    if unfinished:
        query = query.where(Execution.finished_at.is_(None))
    return views.summarise(db, db.scalars(query).all())


@router.get("/executions/{execution_id}")
def get_execution(db: Db, execution_id: uuid.UUID) -> ExecutionOut:
    """Poll it until `finished_at` is set."""
    return views.show_execution(db, controls.get_execution(db, execution_id))


@router.post("/executions/{execution_id}/pause")
def pause_execution(db: Db, execution_id: uuid.UUID) -> ExecutionOut:
    """The run at work finishes, and no other starts."""
    return views.show_execution(db, controls.pause(db, execution_id))


@router.post("/executions/{execution_id}/resume")
def resume_execution(db: Db, caller: Caller, execution_id: uuid.UUID) -> ExecutionOut:
    """Go on after a pause, or say that the manual step is done."""
    return views.show_execution(db, controls.resume(db, execution_id, caller))


@router.post("/executions/{execution_id}/cancel")
def cancel_execution(db: Db, execution_id: uuid.UUID) -> ExecutionOut:
    """Stop the run at work too. Finished runs stay."""
    return views.show_execution(db, controls.cancel(db, execution_id))


@router.post("/executions/{execution_id}/retry")
def retry_execution(db: Db, caller: Caller, execution_id: uuid.UUID) -> ExecutionOut:
    """Run the failed ones again, in their blocks, after whatever is left."""
    return views.show_execution(db, controls.retry(db, execution_id, caller))
