"""A history's points as CSV, in base units."""

import csv
import io

from pmemdash.analysis.charts.tidy import inert
from pmemdash.analysis.history.documents import HistoryPoint
from pmemdash.history.schemas import HistoryOut
from pmemdash.published.matching import spell

_FIELDS = (
    *("at", "case", "machine", "metric", "unit", "source", "part", "value", "bound", "n", "band_low", "band_high"),
    *("ratio_to_native", "ratio_low", "ratio_high", "ratio_bound", "native_at", "change", "marks", "warnings"),
    *("in_progress", "study", "batch", "runs"),
)


def to_csv(history: HistoryOut) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _FIELDS)
    writer.writeheader()
    for point in history.points:
        writer.writerow({name: inert(item) for name, item in _row(history, point).items()})
    return text.getvalue()


def _row(history: HistoryOut, point: HistoryPoint) -> dict[str, object]:
    row: dict[str, object] = {
        "at": point.at.isoformat(),
        "case": history.name,
        "machine": history.machine,
        "metric": history.metric.name,
        "unit": history.metric.unit,
        "source": history.source,
        "part": spell(history.part),
        "value": point.value,
        "bound": point.bound,
        "n": point.side.n,
        "change": " ".join(one.status for one in history.changes if one.detected and one.at == point.at),
        "marks": " ".join(mark.sentence for mark in history.marks if mark.at == point.at),
        "warnings": " ".join(warning.code for warning in point.warnings),
        "in_progress": point.in_progress,
        "study": point.study,
        "batch": point.batch,
        "runs": " ".join(dict.fromkeys(str(trial.run_number) for trial in point.side.trials)),
    }
    if point.band:
        row |= {"band_low": point.band.low, "band_high": point.band.high}
    if native := point.native:
        row |= {"ratio_to_native": native.ratio, "ratio_low": native.low, "ratio_high": native.high}
        row |= {"ratio_bound": native.bound, "native_at": native.native_at.isoformat()}
    return row
