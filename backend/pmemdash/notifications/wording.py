"""What a message says. It is worded when it is sent, from its subjects as they are then."""

from collections import Counter
from collections.abc import Sequence
from urllib.parse import urlencode

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pmemdash.analysis.history.sentences import change_sentence, effect_of
from pmemdash.analysis.naming import count
from pmemdash.core.settings import get_settings
from pmemdash.history.models import ChangePoint
from pmemdash.metrics.catalogue import describe
from pmemdash.notifications.message import Message, Tone
from pmemdash.notifications.models import Notification
from pmemdash.plans.models import Execution, Item
from pmemdash.runs.models import Run
from pmemdash.studies.models import Study

_LISTED = 5
_LONGEST_LINE = 400


def _line(text: str) -> str:
    plain = "".join(each if each.isprintable() else " " for each in text)
    return plain if len(plain) <= _LONGEST_LINE else f"{plain[: _LONGEST_LINE - 1]}…"


def _message(row: Notification, tone: Tone, title: str, lines: Sequence[str], path: str) -> Message:
    more = [f"And {len(lines) - _LISTED:,} more."] if len(lines) > _LISTED else []
    url = get_settings().public_url.rstrip("/") + path
    return Message(str(row.id), row.event, tone, _line(title), [*map(_line, lines[:_LISTED]), *more], url)


def word(db: Session, row: Notification) -> Message | None:
    """None if nothing is left to tell: its runs were deleted, or its change points are no longer seen."""
    if row.event == "test":
        return _message(row, "info", "A test from pmemdash", ["This channel works."], "/settings/notifications")
    return {"study_ended": _ended, "run_failed": _failed, "change_point": _changed}[row.event](db, row)


def _ended(db: Session, row: Notification) -> Message | None:
    if execution := db.get(Execution, row.batch):
        study = db.scalar(select(Study.name).where(Study.id == execution.study_id))
        statuses = select(Item.status, func.count()).where(Item.execution_id == row.batch, Item.kind == "run")
        tally = Counter(dict(db.execute(statuses.where(Item.status != "retried").group_by(Item.status)).all()))
        what, path = f"The plan {execution.title}", f"/executions/{row.batch}"
        cancelled = execution.status == "cancelled"
    else:
        first = db.scalar(select(Run).where(Run.batch == row.batch).order_by(Run.number).limit(1))
        if first is None:
            return None
        tally = Counter(db.scalars(select(Run.status).where(Run.batch == row.batch)))
        study, what, path = first.study.name, first.title, f"/batches/{row.batch}"
        cancelled = bool(tally["cancelled"])
    if study is None:
        return None
    said = ("succeeded", "failed", "cancelled", "skipped")
    counts = ", ".join(f"{tally[status]:,} {status}" for status in said if tally[status]) or "none ran"
    outcome = "was cancelled" if cancelled else "ended with failures" if tally["failed"] else "finished"
    tone: Tone = "failure" if tally["failed"] else "warning" if cancelled else "success"
    return _message(
        row, tone, f"Study {study} {outcome}", [f"{what}. Of {count(tally.total(), 'run')}: {counts}."], path
    )


def _failed(db: Session, row: Notification) -> Message | None:
    runs = db.scalars(select(Run).where(Run.id.in_(row.subjects)).order_by(Run.number)).all()
    if not runs:
        return None
    lines = [f"Run {run.number}, {run.title}: {(run.failure or {}).get('message', 'It failed.')}" for run in runs]
    if len(runs) == 1:
        who, path = f"Run {runs[0].number}", f"/runs/{runs[0].number}"
    else:
        who, path = (
            count(len(runs), "run"),
            f"/{'executions' if db.get(Execution, row.batch) else 'batches'}/{row.batch}",
        )
    return _message(row, "failure", f"{who} failed in {runs[0].study.name}", lines, path)


def _changed(db: Session, row: Notification) -> Message | None:
    still_seen = select(ChangePoint).where(ChangePoint.id.in_(row.subjects), ChangePoint.detected)
    changes = db.scalars(still_seen.order_by(ChangePoint.number)).all()
    if not changes:
        return None
    lines = []
    tone: Tone = "info"
    for one in changes:
        metric, where = describe(one.metric, one.unit), f" on {one.case.machine}" if one.case.machine else ""
        lines.append(f"{one.case.name}{where}: {change_sentence(metric, one)}")
        tone = "warning" if effect_of(metric, one) == "worse" else tone
    first = changes[0]
    if len({one.case_id for one in changes}) > 1:
        return _message(row, tone, f"{count(len(changes), 'change point')} found", lines, "/history")
    view = {"metric": first.metric, "source": first.source, "part": [f"{k}={v}" for k, v in first.part.items()]}
    path = f"/history/{first.case_id}?{urlencode(view, doseq=True)}"
    return _message(row, tone, f"{count(len(changes), 'change point')} found in {first.case.name}", lines, path)
