"""Marks the findings that someone has acknowledged."""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.analysis.cautions.trials import OUTLIER
from pmemdash.core.bulk import one_of
from pmemdash.findings.models import Acknowledgement
from pmemdash.metrics.records import Acknowledged, Finding


class Marks:
    """The acknowledgements of some runs and studies, loaded in one statement once there is a finding to mark."""

    def __init__(self, db: Session, runs: Iterable[uuid.UUID], studies: Iterable[uuid.UUID]) -> None:
        self._db, self._runs, self._studies = db, list(runs), list(studies)

    @cached_property
    def _rows(self) -> dict[tuple[uuid.UUID | None, str], list[Acknowledgement]]:
        wanted = one_of(Acknowledgement.run_id, self._runs) | one_of(Acknowledgement.study_id, self._studies)
        rows: dict[tuple[uuid.UUID | None, str], list[Acknowledgement]] = {}
        for row in self._db.scalars(select(Acknowledgement).where(wanted).order_by(Acknowledgement.at)):
            rows.setdefault(_place(row.run_id or row.study_id, row.code), []).append(row)
        return rows

    def on(self, subject: uuid.UUID | None, findings: Iterable[Finding]) -> list[Finding]:
        """The findings of a run, or of a comparison in a study."""
        return [_marked(finding, self._rows.get(_place(subject, finding.code), ())) for finding in findings]


def _place(subject: uuid.UUID | None, code: str) -> tuple[uuid.UUID | None, str]:
    """An outlier names its run, and is one finding on the run's page and in a figure."""
    return None if code == OUTLIER else subject, code


def _substance(code: str, message: str) -> str:
    return message.partition(": ")[0] if code == OUTLIER else message


def _marked(finding: Finding, rows: Sequence[Acknowledgement]) -> Finding:
    for row in rows:
        # Among several trials, a run puts the name of the file before what the trial says.
        named = row.run_id and row.message.endswith(f": {finding.message}")
        if named or _substance(row.code, row.message) == _substance(finding.code, finding.message):
            return replace(finding, acknowledged=Acknowledged(row.id, row.reason, row.by, row.at))
    return finding
