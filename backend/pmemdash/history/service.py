"""A case's history, and what people decide about its change points."""

import uuid
from datetime import UTC, datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.accounts.models import User
from pmemdash.analysis.history.cases import Case
from pmemdash.analysis.history.following import set_bands
from pmemdash.analysis.history.marks import find_marks
from pmemdash.analysis.history.native import set_against_native
from pmemdash.analysis.history.points import Line, Lines
from pmemdash.analysis.history.sentences import change_sentence, effect_of, history_sentence, native_sentence
from pmemdash.analysis.naming import is_virtual, listing
from pmemdash.core.errors import Conflict, Invalid, NotFound
from pmemdash.history.models import ChangePoint
from pmemdash.history.notes import list_notes
from pmemdash.history.queries import CaseTrials, measured_cases
from pmemdash.history.schemas import ChangePointOut, DecisionIn, HistoryOut, HistoryQuery
from pmemdash.history.tracking import Tracked, track
from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.labels import split_pairs

_STORED = ChangePointOut.model_fields.keys() - {"name", "machine", "metric", "sentence", "effect", "decided_by"}


def get_history(db: Session, case_id: uuid.UUID, query: HistoryQuery) -> HistoryOut:
    tracked = track(db, case_id, query.metric)
    row, drawn = tracked.row, _lines(tracked, query.metric)
    line = _choose(drawn, query)
    shown = line or Line("", {})
    followed = tracked.follow_line(drawn.metric, shown)
    standing = [(change, stored) for change, stored in followed if stored.status != "dismissed"]
    levels = set_bands(shown.settled, [change.index for change, _ in standing])
    baseline = levels.get(max((change.index for change, stored in standing if stored.status == "accepted"), default=0))
    level = levels[max(levels)] if levels else None
    _add_ratios(db, Case(row.labels, row.machine), drawn.metric.name, shown)
    changes = [one for one in tracked.known_in(drawn.metric, shown) if one.detected or one.status != "open"]
    return HistoryOut(
        sentence=history_sentence(drawn.metric, line, [stored for _, stored in standing], baseline, level),
        native_sentence=native_sentence(shown.points[-1]) if shown.points and is_virtual(row.labels) else None,
        case_id=row.id,
        name=row.name,
        labels=row.labels,
        machine=row.machine,
        metric=drawn.metric,
        source=line.source if line else None,
        part=shown.part,
        metrics=tracked.trials.metrics,
        lines=[one.describe() for one in drawn.lines],
        baseline=baseline,
        points=shown.points,
        marks=list(find_marks(shown.points)),
        changes=[show_change(one) for one in sorted(changes, key=lambda one: one.at)],
        notes=list_notes(db, case_id),
        undated=shown.undated,
        left_out=drawn.left_out,
    )


def _lines(tracked: Tracked, asked: str | None) -> Lines:
    names = [metric.name for metric in tracked.trials.metrics]
    name = asked or tracked.first_metric
    if name is None:
        raise NotFound(
            f"{tracked.row.name} has no trial that may be compared. Each is excluded, invalid or relabelled.",
            code="no_trials",
        )
    if names and name not in names and all(one.metric != name for one in tracked.known):
        raise NotFound(f"{tracked.row.name} has no {name}. It has {listing(names, 12)}.", code="no_such_metric")
    return tracked.trials.lines(name)


def _choose(drawn: Lines, query: HistoryQuery) -> Line | None:
    try:
        part = split_pairs(query.part)
    except ValueError as error:
        raise Invalid(f"part: {error}.") from error
    fitting = [one for one in drawn.lines if query.source in (None, one.source) and part.items() <= one.part.items()]
    if drawn.lines and not fitting:
        there = "; ".join(one.describe().name for one in drawn.lines)
        raise NotFound(f"{drawn.metric.name} has no such source or part here. It has: {there}.", code="no_such_line")
    exact = [one for one in fitting if query.source and one.part == part]
    return next(iter(exact or fitting), None)


def _add_ratios(db: Session, case: Case, metric: str, line: Line) -> None:
    natives = [
        (case_id, point)
        for case_id in measured_cases(db, case.natives())
        for other in CaseTrials(db, case_id).lines(metric).lines
        if (other.source, other.part) == (line.source, line.part)
        for point in other.points
    ]
    set_against_native(line.points, natives)


def show_change(change: ChangePoint) -> ChangePointOut:
    metric = describe(change.metric, change.unit)
    return ChangePointOut(
        **{name: getattr(change, name) for name in _STORED},
        name=change.case.name,
        machine=change.case.machine,
        metric=metric,
        sentence=change_sentence(metric, change),
        effect=effect_of(metric, change),
        decided_by=change.decided_by.username if change.decided_by else None,
    )


def get_change(db: Session, change_id: uuid.UUID) -> ChangePoint:
    """As the trials show it now. Its case stays locked."""
    case_id = db.scalar(select(ChangePoint.case_id).where(ChangePoint.id == change_id))
    if case_id is None:
        raise NotFound(f"There is no change point {change_id}.", code="no_such_change_point")
    return next(one for one in track(db, case_id).known if one.id == change_id)


def decide(db: Session, user: User, change_id: uuid.UUID, decision: DecisionIn) -> ChangePoint:
    change = get_change(db, change_id)
    if not change.detected and change.status == "open":
        raise Conflict("The trials no longer show this change, so there is nothing to decide.", code="change_gone")
    change.status, change.reason = decision.status, decision.reason
    change.decided_by, change.decided_at = db.get(User, user.id), datetime.now(UTC)
    track(db, change.case_id)
    return change


def reopen(db: Session, change_id: uuid.UUID) -> ChangePoint:
    change = get_change(db, change_id)
    change.status = "open"
    change.reason = change.decided_by = change.decided_at = None
    track(db, change.case_id)
    return change
