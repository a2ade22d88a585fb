"""Brings a case's stored change points and its summary in line with its trials. Doing so twice changes nothing."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from pmemdash.analysis.history.changes import Change
from pmemdash.analysis.history.following import follow
from pmemdash.analysis.history.marks import diff_around
from pmemdash.analysis.history.points import Line
from pmemdash.core.errors import NotFound
from pmemdash.history import touches  # noqa: F401  (its listeners)
from pmemdash.history.models import ChangePoint, HistoryCase, Touch
from pmemdash.history.queries import CaseTrials, read_case
from pmemdash.history.schemas import HistorySummary
from pmemdash.metrics.catalogue import USUAL_LATENCIES
from pmemdash.metrics.metric import Metric


def main_metrics(metrics: Sequence[Metric]) -> list[str]:
    """The most telling metric that has a better direction, and one of latency."""
    names = [metric.name for metric in metrics if metric.better != "neither"]
    return list(dict.fromkeys(names[:1] + [name for name in USUAL_LATENCIES if name in names][:1]))


def lock_case(db: Session, case_id: uuid.UUID) -> None:
    """The transaction must read what is committed, so that it then sees the work of whoever had the lock."""
    db.execute(select(func.pg_advisory_xact_lock(int.from_bytes(case_id.bytes[:8], signed=True))))


@dataclass
class Tracked:
    db: Session
    row: HistoryCase
    trials: CaseTrials
    known: list[ChangePoint]

    def known_in(self, metric: Metric, line: Line) -> list[ChangePoint]:
        return [
            one for one in self.known if (one.metric, one.source, one.part) == (metric.name, line.source, line.part)
        ]

    def follow_line(self, metric: Metric, line: Line) -> list[tuple[Change, ChangePoint]]:
        points = line.settled
        followed = []
        for change, stored in follow(points, self.known_in(metric, line)):
            if stored is None:
                stored = ChangePoint(case=self.row, metric=metric.name, source=line.source, part=line.part)
                stored.status, stored.watched, stored.unannounced = "open", False, True
                self.db.add(stored)
                self.known.append(stored)
            stored.unit, stored.detected = metric.unit, True
            stored.at, stored.previous_at = points[change.index].at, points[change.index - 1].at
            stored.before, stored.after = change.before, change.after
            stored.ratio, stored.low, stored.high = change.ratio, change.low, change.high
            stored.environment = asdict(diff_around(points, change.index))
            followed.append((change, stored))
        return followed

    def follow_metric(self, name: str) -> None:
        drawn, is_main = self.trials.lines(name), name in main_metrics(self.trials.metrics)
        found = {stored for line in drawn.lines for _, stored in self.follow_line(drawn.metric, line)}
        for stored in self.known:
            if stored.metric == name:
                stored.detected = stored in found
                stored.watched = is_main and stored.detected and stored.source == drawn.lines[0].source

    def summary(self, metric: str | None = None) -> HistorySummary | None:
        """Of the main metric, unless another is named. That one must have been followed."""
        name = metric or self.first_metric
        drawn = self.trials.lines(name) if name else None
        if not (drawn and drawn.lines):
            return None
        line = drawn.lines[0]
        last = line.points[-1] if line.points else None
        alarms = [one for one in self.known if one.detected and one.status == "open"]
        return HistorySummary(
            case_id=self.row.id,
            name=self.row.name,
            labels=self.row.labels,
            machine=self.row.machine,
            metric=drawn.metric,
            source=line.source,
            part=line.part,
            point_count=len(line.points),
            last_value=last.value if last else None,
            last_bound=last.bound if last else None,
            last_at=last.at if last else None,
            open_changes=sum(
                (one.metric, one.source) == (metric, line.source) if metric else one.watched for one in alarms
            ),
        )

    @property
    def first_metric(self) -> str | None:
        metrics = self.trials.metrics
        return next(iter(main_metrics(metrics) or [metric.name for metric in metrics]), None)


def track(db: Session, case_id: uuid.UUID, metric: str | None = None) -> Tracked:
    """Follows the case's main metrics, those that have ever had a change point, and `metric`."""
    lock_case(db, case_id)
    # Before the trials are read, so that a change to them from now on leaves a touch behind.
    db.execute(delete(Touch).where(Touch.case_id == case_id))
    row = db.get(HistoryCase, case_id) or _add_case(db, case_id)
    trials = CaseTrials(db, case_id)
    db.add_all(Touch(case_id=case_id, batch=batch) for batch in trials.unfinished)
    known = db.scalars(select(ChangePoint).where(ChangePoint.case_id == case_id).order_by(ChangePoint.number))
    tracked = Tracked(db, row, trials, list(known))

    wanted = (*main_metrics(trials.metrics), tracked.first_metric, *(one.metric for one in tracked.known), metric)
    with db.no_autoflush:
        for name in dict.fromkeys(filter(None, wanted)):
            tracked.follow_metric(name)
        summary = tracked.summary()
    row.metrics = [one.name for one in trials.metrics]
    row.summary = summary.model_dump(mode="json") if summary else None
    row.open_changes = summary.open_changes if summary else 0
    last_s = int(summary.last_at.timestamp()) if summary and summary.last_at else 0
    row.rank = f"{min(row.open_changes, 1)}{max(last_s, 0):012}{row.id.hex}"
    db.flush()
    return tracked


def _add_case(db: Session, case_id: uuid.UUID) -> HistoryCase:
    case = read_case(db, case_id)
    if case is None:
        raise NotFound(f"There is no case {case_id}. The list of histories has them all.", code="no_such_case")
    labels = case.labels | ({"machine": case.machine} if case.machine else {})
    index = sorted(f"{key}={value}" for key, value in labels.items())
    row = HistoryCase(
        id=case_id, name=case.name, labels=case.labels, machine=case.machine, label_index=index, rank=case_id.hex
    )
    db.add(row)
    return row
