"""A plan's claims, judged on a study's runs or on those of one execution."""

import uuid

from sqlalchemy.orm import Session

from pmemdash.comparisons.queries import batch_exists
from pmemdash.comparisons.schemas import Asked, ComparisonRequest, Scope
from pmemdash.comparisons.service import Trials
from pmemdash.core.errors import NotFound
from pmemdash.planning.claims import judge_claim
from pmemdash.planning.document import PlanClaim
from pmemdash.plans import texts
from pmemdash.plans.controls import get_execution
from pmemdash.plans.execution_schemas import ClaimOut
from pmemdash.plans.models import Execution, StudyPlan
from pmemdash.studies.models import Study


def judge_claims(db: Session, study: Study, batch: uuid.UUID | None) -> list[ClaimOut]:
    source: Execution | StudyPlan | None = get_execution(db, batch) if batch else db.get(StudyPlan, study.id)
    if source is None:
        return []
    if source.study_id != study.id:
        raise NotFound(f"{study.name} has no execution {batch}.", code="no_such_execution")
    claims = texts.read(db, source.text).claims
    if not claims:
        return []
    if batch and not batch_exists(db, batch):
        waiting = "Undecided: nothing has run yet."
        return [
            ClaimOut(text=claim.text, verdict="undecided", sentence=waiting, more_trials=None, comparison=None)
            for claim in claims
        ]
    scope = Scope(study=str(study.id), batch=batch)
    trials = Trials(db, scope)
    return [_judge(claim, trials, scope) for claim in claims]


def _judge(claim: PlanClaim, trials: Trials, scope: Scope) -> ClaimOut:
    outcome, link = judge_claim(claim, trials), None
    if claim.by and claim.baseline:
        asked = claim.model_dump(include=set(Asked.model_fields))
        if claim.overhead_under_percent is not None:
            asked["claim"] = {"overhead_under_percent": claim.overhead_under_percent}
        link = ComparisonRequest.model_validate(asked | scope.model_dump())
    return ClaimOut(
        text=claim.text,
        verdict=outcome.verdict,
        sentence=outcome.sentence,
        more_trials=outcome.more_trials,
        findings=outcome.findings,
        comparison=link,
    )
