"""Marks the findings that someone has acknowledged."""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from pmemdash.findings.models import Acknowledgement
from pmemdash.metrics.records import Acknowledged, Finding


class Marks:
    """Some acknowledgements, loaded in one statement."""

    def __init__(self, db: Session, wanted: ColumnElement[bool]) -> None:
        self._rows: dict[tuple[uuid.UUID | None, str], list[Acknowledgement]] = {}
        for row in db.scalars(select(Acknowledgement).where(wanted).order_by(Acknowledgement.at)):
            self._rows.setdefault((row.run_id or row.study_id, row.code), []).append(row)

    def on(self, subject: uuid.UUID | None, findings: Iterable[Finding]) -> list[Finding]:
        """The findings of a run, or of a comparison in a study."""
        return [_marked(finding, self._rows.get((subject, finding.code), ())) for finding in findings]


def _marked(finding: Finding, rows: Sequence[Acknowledgement]) -> Finding:
    for row in rows:
        # Among several trials, a run puts the name of the file before what the trial says.
        if row.message == finding.message or (row.run_id and row.message.endswith(f": {finding.message}")):
            return replace(finding, acknowledged=Acknowledged(row.id, row.reason, row.by, row.at))
    return finding
