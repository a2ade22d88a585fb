"""Reading stored series."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from pmemdash.core.errors import NotFound
from pmemdash.results.models import Series, TimeAxis
from pmemdash.results.samples import thin, unpack
from pmemdash.results.schemas import SeriesData, SeriesOut


def series_fields(series: Series, clock: str) -> dict[str, Any]:
    return {name: clock if name == "clock" else getattr(series, name) for name in SeriesOut.model_fields}


def load_series(
    db: Session, ids: Sequence[int], points: int, start: float | None = None, end: float | None = None
) -> list[SeriesData]:
    """The samples between `start` and `end`, with one more on each side so that a line reaches the chart's edge."""
    found = {row.id: row for row in db.scalars(select(Series).where(Series.id.in_(ids)).options(undefer(Series.data)))}
    if missing := [series_id for series_id in ids if series_id not in found]:
        raise NotFound(f"There is no series {missing[0]}. Its run may have been parsed again.", code="no_such_series")
    used = select(TimeAxis).where(TimeAxis.id.in_({row.axis_id for row in found.values()}))
    axes = {axis.id: (axis, unpack(axis.codec, axis.data)) for axis in db.scalars(used.options(undefer(TimeAxis.data)))}

    loaded = []
    for row in (found[series_id] for series_id in ids):
        axis, times = axes[row.axis_id]
        first = 0 if start is None else max(int(np.searchsorted(times, start)) - 1, 0)
        last = len(times) if end is None else int(np.searchsorted(times, end, side="right")) + 1
        times, values = times[first:last], unpack(row.codec, row.data)[first:last]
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
