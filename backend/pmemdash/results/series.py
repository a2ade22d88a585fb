"""Reading stored series."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from sqlalchemy import BigInteger, any_, literal, select
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Session, undefer

from pmemdash.core.errors import NotFound
from pmemdash.metrics import records
from pmemdash.results.models import Series, TimeAxis
from pmemdash.results.samples import thin, unpack, visible
from pmemdash.results.schemas import SeriesData, SeriesOut
from pmemdash.runs.models import Run


def series_fields(series: Series, clock: str) -> dict[str, Any]:
    return {name: clock if name == "clock" else getattr(series, name) for name in SeriesOut.model_fields}


def _load(db: Session, ids: Sequence[int]) -> Iterator[tuple[Series, TimeAxis, records.Series]]:
    wanted = Series.id == any_(literal(list(ids), ARRAY(BigInteger)))
    found = {row.id: row for row in db.scalars(select(Series).join(Run).where(wanted).options(undefer(Series.data)))}
    if missing := [series_id for series_id in ids if series_id not in found]:
        raise NotFound(f"There is no series {missing[0]}. Its run may have been parsed again.", code="no_such_series")
    used = select(TimeAxis).where(TimeAxis.id.in_({row.axis_id for row in found.values()}))
    axes = {
        axis.id: (axis, records.TimeAxis(unpack(axis.codec, axis.data), cast(records.Clock, axis.clock)))
        for axis in db.scalars(used.options(undefer(TimeAxis.data)))
    }
    for row in (found[series_id] for series_id in ids):
        stored, axis = axes[row.axis_id]
        values, layer = unpack(row.codec, row.data), cast(records.Layer, row.layer)
        yield row, stored, records.Series(row.metric, axis, values, row.labels, row.resolution, layer, row.unit)


def load_records(db: Session, ids: Sequence[int]) -> dict[int, records.Series]:
    return {row.id: record for row, _, record in _load(db, ids)}


def load_series(
    db: Session, ids: Sequence[int], points: int, start: float | None = None, end: float | None = None
) -> list[SeriesData]:
    loaded = []
    for row, axis, record in _load(db, ids):
        shown = visible(record.axis.seconds, start, end)
        times, values = record.axis.seconds[shown], record.values[shown]
        kept = thin(values, points)
        loaded.append(
            SeriesData(
                **series_fields(row, axis.clock),
                start=axis.start,
                end=axis.end,
                times=times[kept].tolist(),
                values=[None if value != value else value for value in values[kept].tolist()],
                downsampled=len(kept) < len(values),
            )
        )
    return loaded
