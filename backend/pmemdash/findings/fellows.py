"""A run's trials beside the others of their case in its study."""

import uuid
from collections.abc import Iterable, Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pmemdash.analysis.cautions.trials import outlier
from pmemdash.analysis.charts.cases import measure
from pmemdash.analysis.inputs import Question
from pmemdash.analysis.options import metric_order
from pmemdash.comparisons.schemas import Scope
from pmemdash.comparisons.service import Trials
from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.labels import CASE_LABELS
from pmemdash.metrics.records import Finding
from pmemdash.runs.models import Run

_MOST_RUNS = 200


def outliers_of(db: Session, run: Run, metrics: Iterable[str]) -> dict[uuid.UUID, list[Finding]]:
    """By trial, in the most telling of the run's metrics. Never stored, since each new fellow may change it."""
    metric = min(map(describe, set(metrics)), key=metric_order, default=None)
    if run.status != "succeeded" or metric is None:
        return {}
    lab = Trials(db, Scope(runs=list(_nearest_of_its_case(db, run))))
    found = measure(lab, Question(metric.name, "", ""), metric.name, also_split=("machine", "build"))
    flagged: dict[uuid.UUID, list[Finding]] = {}
    for case in found.cases:
        for point in case.side.trials:
            if point.outlier and point.run_id == run.id:
                flagged.setdefault(point.trial_id, []).append(outlier(found.metric, case.side, point))
    return flagged


def _nearest_of_its_case(db: Session, run: Run) -> Sequence[uuid.UUID]:
    case = [f"{key}={value}" for key, value in run.labels.items() if key in CASE_LABELS]
    alike = (Run.study_id == run.study_id) & (Run.status == "succeeded") & Run.label_index.bool_op("@>")(case)
    wanted = select(Run.id).where(alike | (Run.id == run.id))
    return db.scalars(wanted.order_by(func.abs(Run.number - run.number)).limit(_MOST_RUNS)).all()
