"""Deleting a batch's worst runs can turn its verdict, so a check says which are gone."""

import uuid

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.analysis.naming import listing
from pmemdash.metrics.records import Finding
from pmemdash.runs.models import Run

_MOST_NAMED = 50


def warn_of_deleted(db: Session, batch: uuid.UUID) -> list[Finding]:
    deleted = select(Run.number).where(Run.batch == batch, Run.deleted_at.is_not(None)).order_by(Run.number)
    numbers = db.scalars(deleted.execution_options(see_bin=True)).all()
    if not numbers:
        return []
    noun, verb = ("Run", "is") if len(numbers) == 1 else ("Runs", "are")
    finding = Finding(
        "runs_in_bin",
        "warning",
        f"{noun} {listing(map(str, numbers), _MOST_NAMED)} of the batch {verb} in the bin, and {verb} not judged.",
        why="The verdict is of the rest of the batch, and the whole may have another.",
        advice="Restore what was deleted, and check again.",
    )
    return [finding]
