"""A study's numbers as a workbook: what it is, each figure, the measurements and the findings."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from typing import BinaryIO

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.analysis.charts.tidy import Table
from pmemdash.analysis.naming import count
from pmemdash.core.errors import NotFound, TooLarge
from pmemdash.exports.measurements import COLUMNS, count_measurements, measurement_table
from pmemdash.exports.sheets import MAX_ROWS, Sheets
from pmemdash.figures.drawing import draw_whole, table_of
from pmemdash.figures.models import Figure
from pmemdash.figures.saved import list_figures
from pmemdash.figures.saved_schemas import SavedFigure
from pmemdash.metrics.records import Finding
from pmemdash.runs.models import Run
from pmemdash.runs.views import summarise_runs
from pmemdash.studies.models import Study

_FINDING_COLUMNS = (
    *("run", "figure", "finding", "severity", "message", "why", "advice"),
    *("acknowledged", "acknowledged_by", "acknowledged_at"),
)
_FIGURE_COLUMNS = {
    "row": "cell: a side against its baseline. total: of several cells. unpaired: it has no baseline. Other rows "
    "are a chart's points, samples, phases or findings.",
    "value, n": "The mean of the side's trials, in base units, and how many there are.",
    "ratio": "The value divided by the baseline's.",
    "low, high": "The 95% interval of the ratio.",
    "value_bound, ratio_bound": "Set when the number is only a limit.",
    "reason": "Why there is no ratio or no interval.",
}
_NOTES_IN_A_CELL = 4000  # even if every character must be escaped, it fits


def write_workbook(db: Session, study: Study, file: BinaryIO) -> None:
    if (total := count_measurements(db, study.id)) >= MAX_ROWS:
        cause = f"{study.name} has {total:,} measurements, which is more than a sheet holds. Export CSV instead."
        raise TooLarge(cause, code="too_large_for_xlsx")
    figures = list_figures(db, Figure.study_id == study.id)
    runs = summarise_runs(db.scalars(select(Run).where(Run.study_id == study.id).order_by(Run.number)).all())
    findings = [(run.number, None, *_finding(one)) for run in runs for one in run.findings]

    sheets, about = Sheets(), list(_about(study))
    for figure in figures:
        sentence, table, own = _drawn(db, figure)
        sheets.add(f"{figure.number} {figure.title}", *table)
        findings += [(None, figure.number, *_finding(one)) for one in own]
        said = {"title": figure.title, "caption": figure.caption, "answer": sentence}
        if figure.missing_run_count:
            said["lacks"] = f"{count(figure.missing_run_count, 'run')} that someone deleted."
        about += [(f"Figure {figure.number}", item, text) for item, text in said.items() if text]
    sheets.add("Measurements", *measurement_table(db, study.id))
    sheets.add("Findings", _FINDING_COLUMNS, findings)
    sheets.add("About", ("about", "item", "text"), [*about, *_columns()], first=True)
    sheets.save(file)


def _drawn(db: Session, figure: SavedFigure) -> tuple[str, Table, Sequence[Finding]]:
    try:
        data = draw_whole(db, figure.request)
    except NotFound as error:  # it names a run that has since been deleted
        return error.detail, Table(["reason"], [[error.detail]]), ()
    table = table_of(data)
    return data.sentence, table if table.heading else Table(["reason"], [[data.sentence]]), data.findings


def _finding(one: Finding) -> tuple[object, ...]:
    mark = one.acknowledged
    accepted = (mark.reason, mark.by, mark.at.isoformat()) if mark else (None, None, None)
    return one.code, one.severity, one.message, one.why, one.advice, *accepted


def _about(study: Study) -> Iterator[tuple[str, str, str]]:
    yield "Study", "name", study.name
    yield "Study", "exported", f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC, by pmemdash {version('pmemdash')}"
    for start in range(0, len(study.notes), _NOTES_IN_A_CELL):
        yield "Study", "notes, continued" if start else "notes", study.notes[start : start + _NOTES_IN_A_CELL]


def _columns() -> Iterator[tuple[str, str, str]]:
    yield from (("Columns of a figure", name, text) for name, text in _FIGURE_COLUMNS.items())
    yield from (("Columns of Measurements", name, text) for name, text in COLUMNS.items())
    labels = "Labels. A trial has a row for each part, such as a direction or a device. label:NAME avoids a clash."
    yield "Columns of Measurements", "the others", labels
