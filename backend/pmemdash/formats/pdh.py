"""The PDH-CSV and PDH-TSV layout, which Windows perfmon writes and esxtop borrows: a time, then counters."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from pmemdash.formats import clocks, pdh_quoted
from pmemdash.formats.base import Parsed, ParseError
from pmemdash.formats.numbers import MAX_COLUMNS, convert_rows, find_decimal_mark, read_number
from pmemdash.formats.source import Source
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Floats, Series, TimeAxis

_SIGNATURE = re.compile(r"""(?:^|[,;\t])[ "']{0,20}\(PDH-[CT]SV \d\.\d\)""", re.IGNORECASE | re.MULTILINE)
_DELIMITER = re.compile(r"""([,;\t|]) *["']?(?:\\|\(PDH-)""")
_BIAS = re.compile(r"\((-?\d{1,3})\)$")
_AS_WRITTEN = re.compile(r"\d\d/\d\d/\d{4} \d\d:\d\d:\d\d(?:\.\d{3})?")
_CHUNK_BYTES = 1 << 18  # with its numbers as objects, it still fits a CPU's cache
_MISSING = ("", "-", "nan", "n/a", "na", "#n/a", "null", "-1.#ind", "1.#inf")


@dataclass(frozen=True, slots=True)
class Counter:
    host: str
    object: str
    instance: str | None
    name: str

    @property
    def path(self) -> str:
        return f"{self.object}{'' if self.instance is None else f'({self.instance})'}\\{self.name}"


@dataclass(slots=True)
class CounterLog:
    counters: list[Counter]
    axis: TimeAxis
    values: Floats  # a row for each counter; NaN where a cell is blank

    def columns(self) -> Iterator[tuple[Counter, Labels, Floats]]:
        """Each counter with its values, and with a `target` label if the log covers several hosts."""
        hosts = {counter.host.casefold(): counter.host for counter in self.counters}
        for counter, values in zip(self.counters, self.values, strict=True):
            yield counter, {"target": hosts[counter.host.casefold()]} if len(hosts) > 1 else {}, values


def recognises(text: str) -> bool:
    return ("(PDH-" in text or "(pdh-" in text) and _SIGNATURE.search(text) is not None


def split_counter(heading: str) -> Counter | None:
    r"""`\\host\Object(instance)\Counter`, where host and instance may be absent. None for any other heading."""
    heading, host = heading.strip(), ""
    if not heading.startswith("\\"):
        return None
    if heading.startswith("\\\\"):
        host, _, heading = heading[2:].partition("\\")
    owner, _, name = heading.lstrip("\\").rpartition("\\")
    if not owner or not name:
        return None
    kind, bracket, instance = owner.partition("(")
    if bracket and instance.endswith(")"):
        return Counter(host, kind.strip(), instance[:-1], name)
    return Counter(host, owner, None, name)


def read_log(source: Source, parsed: Parsed) -> CounterLog:
    header, line, chunks = _find_header(source)
    delimiter = match[1] if (match := _DELIMITER.search(header)) else ","
    headings = _split(header, delimiter)
    if (count := sum(map(bool, headings)) - 1) > MAX_COLUMNS:
        raise ParseError(f"it has {count:,} counters, and the limit is {MAX_COLUMNS:,}. Record fewer", line)
    counters = {place: counter for place, text in enumerate(headings) if (counter := split_counter(text))}
    if not counters:
        raise ParseError(r"its heading names no counter of the form \\host\Object(instance)\Counter", line)
    time_place = next((place for place, text in enumerate(headings) if "(pdh-" in text.lower()), 0)
    rows = _Rows(source, header, delimiter, len(headings), time_place, list(counters))
    for first_line, text in chunks:
        rows.read(text, first_line)
    if not rows.stamps:
        raise source.nothing_found("row")

    stamps = np.concatenate(rows.stamps)
    rows.stamps.clear()
    wall = clocks.wall_seconds(stamps, source, usual_order="mdy" if rows.as_written else None)
    bias = _BIAS.search(headings[time_place].strip())  # UTC is local time plus the bias, in minutes
    seconds, clock = clocks.to_clock(wall, stamps, source, parsed, -60.0 * int(bias[1]) if bias else None)
    if clock == "local":
        source.warn("The heading gives no time zone, so the times are local ones. Give the hint zone.")
    values = rows.take_values()
    if len(seconds) > 1 and (np.diff(seconds) < 0).all():  # sorted newest first in a spreadsheet
        seconds, values = seconds[::-1], values[:, ::-1]
    seconds = _spread_minutes(seconds, source)
    axis = TimeAxis(seconds, clock, float(seconds[0]))
    clocks.adopt_axis(axis, source, parsed)
    if np.isnan(values).all():
        raise source.nothing_found("row of values")
    host = next(iter(counters.values())).host
    if host and all(counter.host.casefold() == host.casefold() for counter in counters.values()):
        parsed.facts["hostname"] = host
    return CounterLog(list(counters.values()), axis, values)


def distinct(series: Iterable[Series]) -> list[Series]:
    """Without the repeats of a counter that was added twice."""
    firsts: dict[tuple[object, ...], Series] = {}
    for one in series:
        firsts.setdefault((one.metric, *one.labels.items()), one)
    return list(firsts.values())


def _spread_minutes(seconds: Floats, source: Source) -> Floats:
    """A spreadsheet drops the seconds, so that the rows of a minute share one stamp. Space them evenly within it."""
    steps = np.diff(seconds)
    if (seconds % 60).any() or steps.all() or (steps < 0).any():
        return seconds
    source.warn(
        "The times have no seconds, as after saving from a spreadsheet. The rows of each minute were spaced evenly, "
        "so a window can be off by up to a minute. Use the original file if you have it."
    )
    _, firsts, minute, counts = np.unique(seconds, return_index=True, return_inverse=True, return_counts=True)
    spread: Floats = seconds + (np.arange(len(seconds)) - firsts[minute]) * 60 / counts[minute]
    return spread


def _find_header(source: Source) -> tuple[str, int, Iterator[tuple[int, str]]]:
    chunks = source.chunks(_CHUNK_BYTES)
    for first_line, text in chunks:
        if match := _SIGNATURE.search(text):
            start = text.rfind("\n", 0, match.end()) + 1
            line = first_line + text.count("\n", 0, start)
            header, _, rest = text[start:].partition("\n")
            return header, line, chain([(line + 1, rest)] if rest else [], chunks)
    raise ParseError("it has no heading that begins with (PDH-CSV 4.0) or (PDH-TSV 4.0)")


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


class _Rows:
    """Converts the rows under a heading: in bulk where all their cells are plain numbers, else cell by cell."""

    def __init__(
        self, source: Source, header: str, delimiter: str, width: int, time_place: int, places: list[int]
    ) -> None:
        self.stamps: list[Floats] = []
        self.as_written = True  # not saved again by a spreadsheet, which writes dates in its own order
        self._source = source
        self._header = header
        self._delimiter = delimiter
        self._width = width
        self._time_place = time_place
        self._places = places
        self._mark = "," if source.hints.decimal == "comma" else None
        self._values = bytearray()  # it grows in place, so that a large log is never held twice

    def read(self, text: str, first_line: int) -> None:
        if not text.endswith("\n") and not self._is_whole(text):
            if text.strip('"')[:1].isdigit():
                self._source.warn_cut("row")
        elif not self._read_in_bulk(text):
            self._read_by_cell(text, first_line)

    def take_values(self) -> Floats:
        return np.frombuffer(self._values).reshape(-1, len(self._places)).T

    def _is_whole(self, last_line: str) -> bool:
        if len(_split(last_line, self._delimiter)) != self._width:
            return False
        if last_line.startswith('"') and self._header.endswith('"') and f'{self._delimiter}"' in last_line:
            return last_line.endswith('"') and last_line.count('"') % 2 == 0
        return not last_line.endswith(self._delimiter) or self._header.endswith(self._delimiter)

    def _read_in_bulk(self, text: str) -> bool:
        if self._time_place or self._mark == "," or (self._mark is None and self._delimiter == ";"):
            return False
        if self._header.endswith(self._delimiter):
            text = text.replace(f"{self._delimiter}\n", f'{self._delimiter}" "\n')
        converted = pdh_quoted.convert(text, self._width - 1, self._delimiter) or self._convert_lines(text)
        if converted is None:
            return False
        times, values = converted
        stamps = clocks.split_stamps(times)
        if not clocks.readable(stamps).all():
            return False
        every_column = len(self._places) == self._width - 1
        self._keep(times[0], stamps, values if every_column else values[:, np.array(self._places) - 1])
        return True

    def _convert_lines(self, text: str) -> tuple[list[str], Floats] | None:
        lines = [line.partition(self._delimiter) for line in text.rstrip("\n").replace('" "', "nan").split("\n")]
        values = convert_rows([cells for _, _, cells in lines], self._width - 1, self._delimiter)
        return None if values is None else ([time.strip('"') for time, _, _ in lines], values)

    def _read_by_cell(self, text: str, first_line: int) -> None:
        rows: dict[int, list[str]] = {}
        for number, line in enumerate(text.split("\n"), first_line):
            if line == self._header:
                continue
            if recognises(line):
                raise ParseError("a second log with other counters begins here. Save each to its own file", number)
            cells = _split(line, self._delimiter)
            if len(cells) > max(self._places[-1], self._time_place) and not "".join(cells[self._width :]).strip():
                rows[number] = cells
            elif line.lstrip('" ')[:1].isdigit():
                self._source.skip(number)
        times = [cells[self._time_place].strip() for cells in rows.values()]
        stamps = clocks.split_stamps(times)
        timed = clocks.readable(stamps)
        kept: dict[int, list[str]] = {}
        for (number, cells), has_time in zip(rows.items(), timed, strict=True):
            if has_time:
                kept[number] = [cells[place] for place in self._places]
            elif any(read_number(cells[place].replace(",", ".")) is not None for place in self._places):
                self._source.skip(number)
        if not kept:
            return
        if self._mark is None:
            sample = [cell for cells in list(kept.values())[:200] for cell in cells]
            self._mark = find_decimal_mark(sample, self._source)
        values = np.array([self._convert(cells, number) for number, cells in kept.items()])
        self._keep(times[int(np.argmax(timed))], stamps[timed], values)

    def _convert(self, cells: list[str], line: int) -> list[float]:
        values = [read_number(cell, self._mark or ".") for cell in cells]
        if any(
            value is None and cell.strip().lower() not in _MISSING for cell, value in zip(cells, values, strict=True)
        ):
            self._source.skip(line)
        return [np.nan if value is None else value for value in values]

    def _keep(self, first_time: str, stamps: Floats, values: Floats) -> None:
        quoted = self._header.startswith('"') and self._delimiter != ";"
        self.as_written &= bool(_AS_WRITTEN.fullmatch(first_time)) and (quoted or "." in first_time)
        self.stamps.append(stamps)
        self._values += np.ascontiguousarray(values).data
