"""What iostat, mpstat and sar have in common: the banner, the sequence of reports, their times, the CPU columns."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from pmemdash.formats import clocks, documents
from pmemdash.formats.base import Parsed, ParseError
from pmemdash.formats.documents import Broken, Document, Json
from pmemdash.formats.report_tables import Column, Grid, Table, to_grids
from pmemdash.formats.source import Source
from pmemdash.metrics.records import Finding, Floats, Series, TimeAxis
from pmemdash.metrics.summary import summarise

ALL_CPUS = "all"
CPU_COLUMNS = {
    "usr": Column("cpu_user"),
    "user": Column("cpu_user"),
    "sys": Column("cpu_system"),
    "system": Column("cpu_system"),
    "iowait": Column("cpu_iowait"),
    "steal": Column("cpu_steal"),
    "idle": Column("cpu_idle"),
}

_BANNER = re.compile(r"\s*Linux (?P<kernel>\d\S{0,100}) \((?P<hostname>\S{0,255})\)\s+(?P<rest>.{0,200})")
_BANNER_END = re.compile(r"_(?P<architecture>\w+)_\s+\((?P<cpus>\d+) CPU")
_JSON_FACTS = {"nodename": "hostname", "release": "kernel", "machine": "architecture", "number-of-cpus": "cpus"}
_JSON_HEADER = re.compile(r'"(nodename|release|machine|number-of-cpus|date|statistics)"\s*:\s*"?([^"\n,\[]{0,255})')
_JSON_REPORT = re.compile(r'\{\s*"(?:timestamp|avg-cpu|disk|cpu-load)"')
_JSON_DECIMAL_COMMA = re.compile(r'(": \d+),(?=\d)')
_EPOCH = re.compile(r"1\d{9}", re.ASCII)
_NO_DATE = "2000-01-01"
_MAX_LAYOUTS = 100

Mask = NDArray[np.bool_]


@dataclass(slots=True)
class Run:
    """One start of the tool. A file holds several when they were appended to it."""

    first_report: int
    date: str | None = None
    has_banner: bool = False


class Reports:
    """The reports of a file, as a scanner collects them."""

    def __init__(self, source: Source, parsed: Parsed) -> None:
        self.source = source
        self.parsed = parsed
        self.runs: list[Run] = []
        self.stamps: list[str] = []  # one for each report; empty where it has none
        self.last_is_cut = False
        self.has_text_between = False  # such as a prompt or a caption
        self._tables: dict[tuple[str, tuple[str, ...]], Table] = {}

    @property
    def current(self) -> int:
        return len(self.stamps) - 1

    @property
    def in_report(self) -> bool:
        return bool(self.runs) and self.runs[-1].first_report <= self.current

    def start_run(self, date: str | None, facts: Mapping[str, str]) -> None:
        earlier, host = self.parsed.facts.get("hostname"), facts.get("hostname")
        if earlier and host and earlier != host:
            raise ParseError(f"it holds reports from both {earlier} and {host}. Save each machine's to its own file")
        if self.runs and not self.in_report:
            self.runs.pop()
        self.runs.append(Run(len(self.stamps), date, has_banner=True))
        self.parsed.facts.update(facts)

    def start_report(self, stamp: str = "") -> None:
        if not self.runs:
            self.runs.append(Run(0))
        if _EPOCH.fullmatch(stamp):
            stamp = datetime.fromtimestamp(int(stamp), UTC).isoformat()
        self.stamps.append(stamp)

    def read_banner(self, line: str) -> bool:
        if (banner := _BANNER.match(line)) is None:
            return False
        facts = {"kernel": banner["kernel"], "hostname": banner["hostname"]}
        if end := _BANNER_END.search(banner["rest"]):
            facts |= end.groupdict()
        date = clocks.DATE.match(banner["rest"])
        self.start_run(date[0] if date else None, facts)
        return True

    def table(self, kind: str, headings: Sequence[str], meanings: Mapping[str, Column]) -> Table:
        key = (kind, tuple(heading.lower().lstrip("%") for heading in headings))
        if key not in self._tables:
            if len(self._tables) == _MAX_LAYOUTS:
                raise ParseError(f"its tables have more than {_MAX_LAYOUTS} different sets of columns")
            self._tables[key] = Table(key[1], meanings, self.source)
        return self._tables[key]

    def tables(self, kind: str | None = None) -> list[Table]:
        return [table for key, table in self._tables.items() if kind in (None, key[0])]

    def add_json_row(self, kind: str, name: str, row: Json, meanings: Mapping[str, Column], line: int) -> None:
        headings = [key for key in row if key.lower() in meanings]
        if not headings:
            return
        table = self.table(kind, headings, meanings)
        if table.last_report != self.current:
            table.show(self.current)
        values = (documents.number(row[key]) for key in headings)
        table.add(name, " ".join("-" if value is None else f"{value:.2f}" for value in values), line)

    def json_reports(self) -> Iterator[tuple[Json, int]]:
        """The whole reports of `-o JSON`, each with its line. The brackets around them need not be closed."""
        header: dict[str, str] = {}
        chunks = self.source.chunks()
        for item in documents.scan(chunks, _JSON_REPORT, repair=lambda text: _JSON_DECIMAL_COMMA.sub(r"\1.", text)):
            if isinstance(item, Document):
                stamp = item.value.get("timestamp")
                self.start_report("" if stamp is None else str(stamp).strip())
                yield item.value, item.line
            elif isinstance(item, Broken):
                if item.cut:
                    self.source.warn_cut("report")
                else:
                    self.source.skip(item.line)
                    self.start_report()  # it keeps its place, so that the next is not taken for the first
            else:
                for key, value in _JSON_HEADER.findall(item):
                    header[key] = value.strip()
                    if key == "statistics":
                        facts = {fact: header[name] for name, fact in _JSON_FACTS.items() if name in header}
                        self.start_run(header.get("date"), facts)

    def whole_reports(self) -> Mask:
        """The reports that have figures. A last one that was cut off counts only if there is no other."""
        whole = np.zeros(len(self.stamps), dtype=np.bool_)
        for table in self.tables():
            whole[np.asarray(table.shown_in)] = True
        if self.last_is_cut and whole[:-1].any():
            whole[-1] = False
            self.source.warn_cut("report")
        elif self.last_is_cut:
            self.source.warn_cut("row")
        return whole

    def times(self, whole: Mask) -> TimeAxis | None:
        """When each report was printed; NaN where that cannot be read. None if the reports carry no times."""
        texts, undated = list(self.stamps), np.zeros(len(self.stamps), dtype=np.bool_)
        spans = [slice(run.first_report, end) for run, end in zip(self.runs, self._run_ends(), strict=True)]
        for run, span in zip(self.runs, spans, strict=True):
            if any(clocks.TIME.fullmatch(stamp) for stamp in texts[span][:3]):
                undated[span] = True
                texts[span] = [stamp and f"{run.date or _NO_DATE} {stamp}" for stamp in texts[span]]
        stamps = clocks.split_stamps(texts)
        known = clocks.readable(stamps)
        if (known & whole).sum() * 2 <= whole.sum():
            self._date_by_banner()
            return None
        wall = np.full(len(texts), np.nan)
        wall[known] = clocks.wall_seconds(stamps[known], self.source)
        for span in spans:
            if undated[span].any():  # only the banner has a date, so count the midnights
                rows = span.start + np.flatnonzero(known[span])
                wall[rows[1:]] += np.cumsum(np.diff(wall[rows]) < -clocks.DAY_S / 2) * clocks.DAY_S
        if any(run.date is None and undated[span].any() for run, span in zip(self.runs, spans, strict=True)):
            return TimeAxis(wall - wall[known][0], "elapsed")
        wall[known], clock = clocks.to_clock(wall[known], stamps[known], self.source, self.parsed)
        return TimeAxis(wall, clock)

    def _run_ends(self) -> list[int]:
        return [*(run.first_report for run in self.runs[1:]), len(self.stamps)][: len(self.runs)]

    def _date_by_banner(self) -> None:
        stamps = clocks.split_stamps([run.date for run in self.runs[:1] if run.date])
        if clocks.readable(stamps).any():
            self.parsed.measured_at = clocks.to_datetime(clocks.wall_seconds(stamps, self.source)[0], "local")

    def choose(self, whole: Mask, since_boot: Mask, times: TimeAxis | None) -> tuple[Mask, TimeAxis]:
        """The reports that give the figures, and their axis: the intervals, or failing those the last since boot."""
        kept = whole & ~since_boot
        if times is not None and (untimed := kept & np.isnan(times.seconds)).any():
            kept &= ~untimed
            self.source.warn(f"Reports whose time cannot be read were left out ({untimed.sum()} of them).")
        if not kept.any():
            kept[np.flatnonzero(whole)[-1]] = True
        elif (
            sum(bool(kept[run.first_report : end].any()) for run, end in zip(self.runs, self._run_ends(), strict=True))
            > 1
        ):
            self.source.warn(
                f"The file holds several runs of {self.parsed.format}, which are averaged together. "
                "Set a window, or save each to its own file, to keep them apart."
            )
        elif not self.runs[0].has_banner and (sign := self._sign_of_a_break(kept, times)):
            self.source.warn(
                f"The file has no banner, and {sign}, so it may hold several runs of {self.parsed.format}. They are "
                "averaged together. Set a window, or save each to its own file, to keep them apart."
            )
        if times is None or np.isnan(times.seconds[kept]).any():
            return kept, clocks.untimed_axis(int(kept.sum()), self.source)
        first = int(np.argmax(kept))
        start = float(times.seconds[first - 1]) if first else np.nan
        if np.isnan(start) and self.source.hints.interval:
            start = float(times.seconds[first]) - self.source.hints.interval
        axis = TimeAxis(times.seconds[kept], times.clock, None if np.isnan(start) else start)
        clocks.adopt_axis(axis, self.source, self.parsed)
        return kept, axis

    def _sign_of_a_break(self, kept: Mask, times: TimeAxis | None) -> str | None:
        steps = np.diff(times.seconds[kept]) if times else np.empty(0)
        if len(steps) > 1 and steps.max() > 3 * np.median(steps) + 2:
            return f"its times jump by {steps.max():,.0f} s"
        if len(self.tables("device")) > 1:
            return "its columns change"
        return "other text stands between its tables" if self.has_text_between and times is None else None

    def deliver(self, series: list[Series], *, since_boot: bool) -> None:
        series = [one for one in series if not np.isnan(one.values).all()]
        if not series:
            raise self.source.nothing_found("report")
        if not since_boot:
            self.parsed.series = series
            return
        self.parsed.measurements = summarise(series, None)
        message = (
            f"The only report of {self.parsed.format} is its first, which averages the time since boot and not a "
            "benchmark. Run it with an interval; if this report does cover one, give the hint first_report=interval."
        )
        self.source.warn(message)
        self.parsed.findings.append(Finding("since_boot", "warning", message))

    def cpu_series(self, kept: Mask, axis: TimeAxis) -> list[Series]:
        names, grids = to_grids(self.tables("cpu"), len(self.stamps))
        values = {metric: pick(grid, kept) for (metric, _), grid in grids.items()}
        if "cpu_idle" in values:  # a CPU that waits for I/O is idle too
            busy = np.clip(np.round(100 - values["cpu_idle"] - values.get("cpu_iowait", 0.0), 6), 0, 100)
            values = {"cpu_busy": busy} | values
        series = []
        for place, name in enumerate(names):
            labels = {"source": self.parsed.format} | ({} if name == ALL_CPUS else {"cpu": name})
            for metric, rows in values.items():
                series.append(
                    Series(metric, axis, rows[place], dict(labels), layer="whole" if name == ALL_CPUS else "slice")
                )
        return series


def pick(grid: Grid, kept: Mask) -> Floats:
    """The grid's values in the kept reports, without a copy where they are all in a row."""
    places = np.flatnonzero(kept)
    if places[-1] - places[0] + 1 == len(places):
        return grid.values[:, places[0] : places[-1] + 1]
    return np.ascontiguousarray(grid.values[:, places])


def is_json(source: Source) -> bool:
    return any('"sysstat"' in text for _, text in islice(source.chunks(), 2))


def lacks_rows(table: Table, report: int) -> bool:
    """Whether the report before had a row in this table that this one has not."""
    return any(seen == report - 1 for seen in table.last_seen.values())
