"""A history's points as CSV, in base units."""

from pmemdash.analysis.history.documents import HistoryPoint
from pmemdash.formats.csv_output import csv_of_records
from pmemdash.history.schemas import HistoryOut
from pmemdash.published.matching import spell

_FIELDS = (
    *("at", "case", "machine", "metric", "unit", "source", "part", "value", "bound", "n", "band_low", "band_high"),
    *("ratio_to_native", "ratio_low", "ratio_high", "ratio_bound", "native_at", "change", "marks", "warnings"),
    *("in_progress", "study", "batch", "runs"),
)


def to_csv(history: HistoryOut) -> str:
    return csv_of_records(_FIELDS, (_row(history, point) for point in history.points))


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
