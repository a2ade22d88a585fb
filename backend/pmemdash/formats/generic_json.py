"""pmemdash's own JSON form, for the results of any other tool."""

import re
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from pmemdash.formats import documents
from pmemdash.formats.base import Parsed, ParseError, Result
from pmemdash.formats.numbers import LARGEST
from pmemdash.formats.source import Parser, Source
from pmemdash.formats.zones import find_zone
from pmemdash.metrics.catalogue import CATALOGUE, describe
from pmemdash.metrics.labels import PART_LABELS, Labels, clean_labels
from pmemdash.metrics.records import Bound, Floats, Measurement, Series, TimeAxis, Window
from pmemdash.metrics.units import Unit, parse_unit

MARKER = "pmemdash"
_MARKED = re.compile(rf'"{MARKER}"\s*:\s*(?:"?\d|null|NaN)')


def _as_text(value: object) -> object:
    if isinstance(value, bool):
        return str(int(value))
    return str(value).removesuffix(".0") if isinstance(value, int | float) else value


def _moment(value: object) -> datetime:
    moment = datetime.fromisoformat(value) if isinstance(value, str) else None
    if moment is None or not 1970 < moment.year < 2200:
        raise ValueError("write a time like 2026-03-14T09:30:00Z")
    return moment


def _of_trial(labels: Labels) -> Labels:
    if misplaced := sorted(labels.keys() & {*PART_LABELS, "source"}):
        raise ValueError(f"{misplaced[0]} names a part of a trial: put it on the measurements, or rename it")
    return labels


def _of_part(labels: Labels) -> Labels:
    if misplaced := sorted(labels.keys() - {*PART_LABELS, "source"}):
        raise ValueError(f"{misplaced[0]} is not one of {', '.join(sorted(PART_LABELS))}: put it on the result")
    return labels


_Number = Annotated[float, Field(strict=True, allow_inf_nan=False, gt=-LARGEST, lt=LARGEST)]
_Labels = Annotated[dict[str, Annotated[str, BeforeValidator(_as_text)]], AfterValidator(clean_labels)]
_Moment = Annotated[datetime, BeforeValidator(_moment)]


class _Form(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Figure(_Form):
    metric: str = Field(min_length=1, max_length=200)
    unit: str = Field("", max_length=40)
    labels: Annotated[_Labels, AfterValidator(_of_part)] = {}

    def in_base_units(self) -> Unit:
        known = describe(self.metric)
        if self.metric not in CATALOGUE and known.percentile is None:
            return parse_unit(self.unit) or Unit(self.unit)
        unit = parse_unit(self.unit) if self.unit else Unit(known.unit) if self.metric == "iops" else Unit("")
        if unit is None or unit.base != known.unit:
            wanted = f"a unit that converts to {known.unit}" if known.unit else "no unit"
            raise ValueError(f"{self.metric} takes {wanted}, and has {repr(self.unit) if self.unit else 'none'}")
        return unit

    @model_validator(mode="after")
    def _unit_fits(self) -> Self:
        if self.in_base_units().doubt:
            raise ValueError(f"{self.unit} could be bits or bytes: write it like Mbit/s or MB/s")
        return self


def _distinct(figures: list[_Figure]) -> list[_Figure]:
    seen = set()
    for position, figure in enumerate(figures):
        if (key := (figure.metric, frozenset(figure.labels.items()))) in seen:
            raise ValueError(f"[{position}] repeats {figure.metric} with the same labels; each trial is its own result")
        seen.add(key)
    return figures


class _Measurement(_Figure):
    value: _Number | None
    bound: Bound | None = None
    weight: Annotated[_Number, Field(gt=0)] | None = None


class _Series(_Figure):
    start: _Moment | None = None
    seconds: list[Annotated[_Number, Field(ge=0, lt=1e9)]] = Field(min_length=1)
    values: list[_Number | None]

    @model_validator(mode="after")
    def _in_step(self) -> Self:
        if len(self.seconds) != len(self.values):
            raise ValueError(f"it has {len(self.seconds)} seconds and {len(self.values)} values")
        if (np.diff(self.seconds) <= 0).any():
            raise ValueError("its seconds must ascend")
        return self


class _Window(_Form):
    start: _Moment
    end: _Moment

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if bool(self.start.tzinfo) != bool(self.end.tzinfo) or self.end <= self.start:
            raise ValueError("the end must come after the start, and both or neither must have a zone")
        return self


class _Result(_Form):
    labels: Annotated[_Labels, AfterValidator(_of_trial)] = {}
    details: Annotated[_Labels, AfterValidator(_of_trial)] = {}
    time: _Moment | None = None
    window: _Window | None = None
    measurements: Annotated[list[_Measurement], Field(min_length=1), AfterValidator(_distinct)]


class _Document(_Form):
    pmemdash: Literal[1]
    source: str = Field("json", pattern=r"^[\w.+-]{1,60}$")
    results: list[_Result] = []
    series: Annotated[list[_Series], AfterValidator(_distinct)] = []


def _validate(value: documents.Json, line: int) -> _Document:
    if value[MARKER] != 1:
        raise ParseError(f'"{MARKER}" must be the number 1, the only version of the JSON form that is known', line)
    try:
        return _Document.model_validate(value)
    except ValidationError as error:
        first, *others = error.errors()
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"]).lstrip(".")
        cause = "the JSON form has no such key" if first["type"] == "extra_forbidden" else first["msg"]
        cause = "it must be an object" if first["type"] == "model_type" else cause.removeprefix("Value error, ")
        more = f" (and {len(others)} more)" if others else ""
        raise ParseError(f"{place}: {cause}{more}", line if line > 1 else None) from None


def _zoned(moment: datetime, source: Source) -> datetime:
    if moment.tzinfo is None and source.hints.zone:
        moment = moment.replace(tzinfo=find_zone(source.hints.zone))
    return moment.astimezone(UTC) if moment.tzinfo else moment


def _span(start: datetime, end: datetime, source: Source) -> Window:
    start, end = _zoned(start, source), _zoned(end, source)
    first, last = (moment.replace(tzinfo=UTC).timestamp() for moment in (start, end))
    return Window(first, last, "utc" if start.tzinfo else "local")


def _add(document: _Document, source: Source, parsed: Parsed) -> None:
    origin = {"source": document.source}
    for given in document.results:
        result = Result(str(len(parsed.results)), given.labels, [], given.details)
        for one in given.measurements:
            unit = one.in_base_units()
            if one.value is not None:
                value, labels = one.value * unit.scale, origin | one.labels
                result.measurements.append(
                    Measurement(one.metric, value, labels, one.bound, weight=one.weight, unit=unit.base)
                )
        result.window = _span(given.window.start, given.window.end, source) if given.window else None
        result.measured_at = _zoned(given.time, source) if given.time else None
        parsed.results.append(result)
    for series in document.series:
        unit, seconds = series.in_base_units(), np.array(series.seconds)
        zero = _span(series.start, series.start, source) if series.start else Window(0, 0, "elapsed")
        axis = TimeAxis(zero.start + seconds, zero.clock, zero.start if 0 < seconds[0] <= _step(seconds) else None)
        values = np.array(series.values, dtype=np.float64) * unit.scale
        if any((old.metric, old.labels) == (series.metric, origin | series.labels) for old in parsed.series):
            raise ParseError(f"two documents have the series {series.metric}. Give each its own file")
        parsed.series.append(Series(series.metric, axis, values, origin | series.labels, unit=unit.base))


def _step(seconds: Floats) -> float:
    return float(np.diff(seconds).max() if len(seconds) > 1 else seconds[0])


def _read(source: Source, parsed: Parsed) -> None:
    for item in documents.scan(source.chunks()):
        if isinstance(item, documents.Document):
            for value in documents.find(item.value, MARKER):
                _add(_validate(value, item.line), source, parsed)
        elif isinstance(item, documents.Broken):
            if not (item.cut and (parsed.results or parsed.series)):
                raise ParseError("the JSON is cut off" if item.cut else f"the JSON is damaged: {item.cause}", item.line)
            source.warn_cut("document")
    if not (parsed.results or parsed.series):
        raise ParseError(f'no results or series were found in an object with "{MARKER}": 1')
    moments = {result.measured_at for result in parsed.results}
    parsed.measured_at = moments.pop() if len(moments) == 1 else None


PARSER = Parser("json", 1, lambda text: _MARKED.search(text) is not None, _read)
