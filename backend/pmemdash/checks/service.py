"""The gate: finds a batch and what it is held against, and reports the verdict."""

from sqlalchemy.orm import Session

from pmemdash.checks.baselines import compare_sides, environment_of, hear_baseline, questions_of
from pmemdash.checks.claims import hear_claims
from pmemdash.checks.deleted import warn_of_deleted
from pmemdash.checks.junit import as_junit
from pmemdash.checks.markdown import as_markdown
from pmemdash.checks.problems import find_problems
from pmemdash.checks.schemas import CheckRequest, CheckResult, GateReport
from pmemdash.checks.verdicts import Hearing, decide, worst_first
from pmemdash.comparisons.queries import batch_exists
from pmemdash.comparisons.schemas import Asked, Scope
from pmemdash.comparisons.service import Trials, question_of
from pmemdash.core.errors import Invalid
from pmemdash.plans import texts
from pmemdash.plans.models import Execution
from pmemdash.studies.models import Study
from pmemdash.studies.service import get_study


def check(db: Session, request: CheckRequest) -> GateReport:
    execution = db.get(Execution, request.batch)
    study = get_study(db, request.against) if request.against else None
    # Before the trials are read, or a run that ends in between would be in neither.
    problems = find_problems(db, request.batch, execution)
    if execution and not batch_exists(db, request.batch):
        hearing = Hearing("case", "", dead_ends=["Nothing to compare: the plan has made no run."])
    else:
        batch = Trials(db, Scope(batch=request.batch))
        hearing = _baseline(db, request, batch, study) if study else _claims(db, request, batch, execution)
    decision, deleted = decide(hearing, problems), warn_of_deleted(db, request.batch)
    sentence = " ".join([decision.sentence, *(f"Warning: {one.message}" for one in deleted)])
    result = CheckResult(
        **vars(decision) | {"sentence": sentence},
        batch=request.batch,
        against=study.name if study else None,
        tolerance_percent=request.tolerance_percent,
        cases=worst_first(hearing.cases),
        not_in_batch=hearing.not_in_batch,
        findings=deleted + list({(one.code, one.message): one for one in hearing.findings}.values()),
        environment=environment_of(hearing.comparisons),
        comparisons=hearing.comparisons,
    )
    return GateReport(**dict(result), markdown=as_markdown(result), junit=as_junit(result))


def _baseline(db: Session, request: CheckRequest, batch: Trials, study: Study) -> Hearing:
    baseline = Trials(db, Scope(study=str(study.id)))
    only = question_of(Asked(where=request.baseline_where)).where
    batch.found.other_metrics = [option.metric.name for option in batch.metrics]
    comparisons = [
        compare_sides(batch.evidence(question), baseline.evidence(question), question, only)
        for question in questions_of(request)
    ]
    for comparison in comparisons:
        comparison.findings, comparison.study_id = batch.marked(comparison.findings), batch.study_id
    return hear_baseline(request, study.name, batch.found, comparisons)


def _claims(db: Session, request: CheckRequest, batch: Trials, execution: Execution | None) -> Hearing:
    text = request.plan or (execution.text if execution else None)
    if text is None:
        raise Invalid(
            f"No plan launched the batch {request.batch}, so it has no claims of its own. Give a plan or a baseline.",
            code="no_plan",
        )
    return hear_claims(texts.read(db, text).claims, batch)
