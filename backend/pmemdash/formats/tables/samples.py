"""A table of samples over time that gives throughput: a rate, or a database's counter such as `user commits`."""

import re
from dataclasses import replace

import numpy as np

from pmemdash.formats import clocks
from pmemdash.formats.base import Parsed
from pmemdash.formats.source import Source
from pmemdash.formats.tables import rows
from pmemdash.formats.tables.cells import read_quantity
from pmemdash.formats.tables.columns import FEWEST_SAMPLES, hinted_heading
from pmemdash.formats.tables.figures import FigureReader
from pmemdash.formats.tables.grid import Row
from pmemdash.formats.tables.headings import Heading, read_heading, words
from pmemdash.formats.tables.layout import Table
from pmemdash.metrics.records import Clock, Floats, Series, TimeAxis
from pmemdash.metrics.units import Unit

_TIME = re.compile(
    r"t|ts|(?:(?:sample|snap|end|elapsed|unix|epoch|sys|current) ?)?(?:time|time ?stamp|date|date ?time)|elapsed|epoch"
    r"|sec(?:ond)?s?|now|sampled at"
)
_COUNTER = re.compile(
    r"(?:(?:total|cumulative|user|xact|com) )?(?:commits?|transactions|txns)(?: total| count)?|total commands processed"
)
_PER_SECOND = re.compile(r"(.*?) (?:per )?(?:s|sec|second)")
_UNEVEN = (
    "Its times rise in uneven steps, so each row was read as a trial. If the rows are samples of one run, intervals "
    "come out too narrow: export them at even steps. If they are trials, add a column named trial."
)
_LONGEST_STEP_S = 10
_SPREADSHEET_EPOCH_DAYS = 25569  # 1970, in a date that has lost its format


def _is_counter(text: str) -> bool:
    return _COUNTER.fullmatch(words(text)) is not None


def _rate_heading(text: str, source: Source) -> Heading | None:
    heading = hinted_heading(text, source)
    if heading.metric == "throughput" and heading.unit and not heading.parts:
        return heading
    if heading.unit and heading.unit.base == "1/s" and _is_counter(heading.name):
        return read_heading("throughput", heading.unit)
    match = _PER_SECOND.fullmatch(words(text))
    return read_heading("throughput", Unit("1/s")) if match and _is_counter(match[1]) else None


def _time_columns(table: Table) -> list[int]:
    return [at for at, text in enumerate(table.headings) if _TIME.fullmatch(words(read_heading(text).name))][:2]


def _counter_column(table: Table) -> tuple[int, list[Row]] | None:
    """The counter is a heading, or the name in rows of NAME and VALUE, as v$sysstat has them."""
    for at, text in enumerate(table.headings):
        if _is_counter(text) or ((match := _PER_SECOND.fullmatch(words(text))) and _is_counter(match[1])):
            return at, table.rows
    value = next((at for at, text in enumerate(table.headings) if words(text) == "value"), None)
    if value is None:
        return None
    name = next((text for row in table.rows for text in row.filled if _is_counter(text)), None)
    return (value, [row for row in table.rows if name in row.filled]) if name else None


def names_counter(table: Table) -> bool:
    return bool(_time_columns(table)) and _counter_column(table) is not None


def read_throughput(table: Table, source: Source, parsed: Parsed) -> bool:
    """Whether the table is such samples. If so, `parsed` gets their series."""
    if not _time_columns(table) or any(read_heading(text).kind == "trial" for text in table.headings):
        return False
    table = replace(table, headings=[*table.headings], rows=[*table.rows])  # it may yet be read as trials
    rows.drop_misfits(table, source)
    rates = {at: one for at, text in enumerate(table.headings) if (one := _rate_heading(text, source))}
    found = (next(iter(rates)), table.rows) if rates else _counter_column(table)
    if found is None or len(found[1]) < FEWEST_SAMPLES:
        return False
    column, samples = found[0], Table(table.sheet, table.line, table.headings, found[1])
    is_rate = column in rates
    seconds, clock = _times(samples, source)
    timed = np.isfinite(seconds)
    if timed.sum() < FEWEST_SAMPLES or _labels_differ(samples):
        return False
    if not _has_a_samplers_pace(seconds[timed], clock, is_rate=is_rate):
        if _could_be_samples(seconds[timed], clock):
            source.warn(_UNEVEN)
        return False
    untimed = [row for row, known in zip(samples.rows, timed, strict=True) if not known]
    rows.warn_rows(source, table, untimed, "Rows whose time cannot be read were left out")
    values = _numbers(samples, column, rates.get(column) or Heading("", "count", "figure", ""), source)
    order = np.argsort(seconds[timed], kind="stable")
    seconds, values = seconds[timed][order], values[timed][order]
    axis = TimeAxis(seconds, clock)
    if not is_rate:
        axis, values = _to_rate(seconds, values, clock, source)
    if not np.isfinite(values).any():
        raise source.nothing_found("sample")
    parsed.series.append(Series("throughput", axis, values, {"source": "table"}))
    clocks.adopt_axis(axis, source, parsed)
    return True


def _numbers(table: Table, column: int, heading: Heading, source: Source) -> Floats:
    plain = Heading(heading.text, "count", "figure", "", heading.unit)
    reader = FigureReader(table, {column: plain}, source)
    values = np.array([next((one.measurement.value for one in reader.read(row)), np.nan) for row in table.rows])
    reader.finish()
    return values


def _times(table: Table, source: Source) -> tuple[Floats, Clock]:
    """NaN where a row has none. A date may have the time of day in a second column."""
    columns = _time_columns(table)
    for parts in (columns, *([at] for at in columns)):
        stamps = clocks.split_stamps([" ".join(row.at(at).text for at in parts) for row in table.rows])
        if (known := clocks.readable(stamps)).any():
            seconds = np.full(len(known), np.nan)
            wall = clocks.wall_seconds(stamps[known], source)
            seconds[known], clock = clocks.to_clock(wall, stamps[known], source, Parsed("", 0))
            return seconds, clock
    if not any(read_quantity(row.at(columns[0])) for row in table.rows):
        return np.full(len(table.rows), np.nan), "elapsed"
    seconds = _numbers(table, columns[0], read_heading(table.headings[columns[0]]), source)
    first = float(next(iter(seconds[np.isfinite(seconds)]), 0))
    days = seconds[np.isfinite(seconds)] - _SPREADSHEET_EPOCH_DAYS
    if clocks.is_epoch((first - _SPREADSHEET_EPOCH_DAYS) * clocks.DAY_S) and np.ptp(days) < len(days) / 1000:
        return ((seconds - _SPREADSHEET_EPOCH_DAYS) * clocks.DAY_S).round(3), "local"
    if clocks.is_epoch(first / 1000):
        return seconds / 1000, "utc"
    return seconds, "utc" if clocks.is_epoch(first) else "elapsed"


def _labels_differ(table: Table) -> bool:
    labels = [at for at, text in enumerate(table.headings) if read_heading(text).kind == "label"]
    return any(len({row.at(at).text for row in table.rows}) > 1 for at in labels)


def _could_be_samples(seconds: Floats, clock: Clock) -> bool:
    """The durations of trials rarely keep rising, and their dates are rarely many and close."""
    steps = np.diff(seconds)
    if clock == "elapsed":
        return len(steps) >= 4 and bool((steps > 0).all())
    return len(steps) >= 9 and 0 < float(np.median(np.abs(steps))) <= 60


def _has_a_samplers_pace(seconds: Floats, clock: Clock, *, is_rate: bool) -> bool:
    """Trials have dates and durations too, but not at such a pace."""
    steps = np.diff(np.sort(seconds) if clock != "elapsed" else seconds)
    usual = float(np.median(steps))
    if usual <= 0 or steps.min() < 0:
        return False
    regular = np.mean(np.abs(steps - usual) <= usual / 4) >= 0.8
    if clock == "elapsed":
        return bool(regular)
    return usual <= _LONGEST_STEP_S or not is_rate or bool(regular and len(steps) >= 9 and usual < 3600)


def _to_rate(seconds: Floats, counts: Floats, clock: Clock, source: Source) -> tuple[TimeAxis, Floats]:
    last = np.append(np.diff(seconds) > 0, True)  # of the rows that share a time
    seconds, counts = seconds[last], counts[last]
    gains = np.diff(counts)
    falls = int((gains < 0).sum())
    if falls > max(1, len(gains) // 10):
        source.warn("The count does not keep rising, so each row was read as the count since the row before.")
        gains = counts[1:]
    elif falls:
        source.warn("The counter falls, as it does at a restart. The throughput has a gap there.")
    return TimeAxis(seconds[1:], clock, float(seconds[0])), np.where(gains < 0, np.nan, gains) / np.diff(seconds)
