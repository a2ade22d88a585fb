"""A published figure as CSV, in base units. A published value and a team's result never share a row."""

from collections.abc import Iterator, Sequence

from pmemdash.formats.csv_output import csv_of_records
from pmemdash.metrics.records import Finding
from pmemdash.published.matching import spell
from pmemdash.published.schemas import ValueBeside

_FIELDS = (
    *("origin", "source", "published_value_id", "case", "name", "labels", "baseline", "metric", "unit"),
    *("stated", "value", "ratio", "qualifier", "derived", "bound", "low", "high", "n", "baseline_n", "remarks"),
)


def to_csv(
    values: Sequence[ValueBeside], citation: str, study_name: str | None, findings: Sequence[Finding] = ()
) -> str:
    rows = [row for value in values for row in _rows(value, citation, study_name)]
    for one in findings:
        accepted = f"Acknowledged by {mark.by}: {mark.reason}" if (mark := one.acknowledged) else None
        remarks = " ".join(filter(None, (one.message, one.why, one.advice, accepted)))
        rows.append({"origin": "finding", "source": study_name, "name": one.code, "remarks": remarks})
    return csv_of_records(_FIELDS, rows)


def _rows(value: ValueBeside, citation: str, study_name: str | None) -> Iterator[dict[str, object]]:
    published = value.published
    shared = {"published_value_id": published.id, "metric": published.metric.name, "unit": published.metric.unit}
    yield {
        **shared,
        **published.model_dump(include={"case", "name", "stated", "value", "ratio", "qualifier", "derived"}),
        "origin": "published",
        "source": citation,
        "labels": spell(published.labels),
        "baseline": published.baseline_name,
        "remarks": "A best case." if published.best_case else None,
    }
    for match in value.yours:
        side, cell = match.side, match.cell
        amounts: dict[str, object] = {"value": side.value, "bound": side.bound}
        if cell:
            amounts = {name: getattr(cell, name) for name in ("ratio", "bound", "low", "high", "baseline_n")}
            amounts["baseline"] = cell.baseline_side.name
        yield {
            **shared,
            **amounts,
            "origin": "measured",
            "source": study_name,
            "case": match.name,
            "name": side.name,
            "labels": spell(side.labels),
            "n": side.n,
            "remarks": "; ".join(filter(None, (value.basis, cell.reason if cell else None, *match.differences))),
        }
