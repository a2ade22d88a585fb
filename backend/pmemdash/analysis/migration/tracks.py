"""The lines of a timeline, from a run's series: the application's throughput and latency, and CPU."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pmemdash.analysis.charts.overlay import combine_series
from pmemdash.analysis.migration.pauses import Pause, stepped, with_pauses
from pmemdash.analysis.sources import COLLECTORS
from pmemdash.formats.alignment import RunFile
from pmemdash.formats.base import LOG_SET_FACT
from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.labels import PART_LABELS
from pmemdash.metrics.migrations import Migration
from pmemdash.metrics.records import Clock, Floats, Series, TimeAxis, Window
from pmemdash.metrics.windows import span

RATES = ("throughput", "database_transactions", "batch_requests", "iops")
_LATENCIES = ("latency_mean", "completion_latency_mean", "latency_p95", "latency_p99", "latency_p50")
_MOST_FILLED = 1_000_000
_LATEST_BEATS, _OFF_BEAT = 3.5, 0.04
_Part = tuple[RunFile, Series]


@dataclass(frozen=True, slots=True, eq=False)
class Track:
    metric: str
    name: str
    times: Floats
    values: Floats

    def between(self, first: float, last: float) -> "Track":
        kept = (self.times > first) & (self.times <= last)
        return replace(self, times=self.times[kept], values=self.values[kept])


@dataclass(eq=False)
class Load:
    """One application's throughput, on our clock but for any pause."""

    rate: Track
    latency: Track | None
    covered: Window
    source: str
    files: list[RunFile]
    place: str | None = None  # of its result, in a file of several

    def paused(self, pauses: Sequence[Pause]) -> "Load":
        def cut(track: Track, idle: float) -> Track:
            return Track(track.metric, track.name, *with_pauses(track.times, track.values, pauses, idle))

        rate = cut(self.rate, 0.0)
        covered = replace(self.covered, end=float(rate.times[-1]))
        return replace(self, rate=rate, latency=self.latency and cut(self.latency, np.nan), covered=covered)


def find_loads(files: Sequence[RunFile]) -> list[Load]:
    """The best first: a benchmark's own series, then a database's counter. A disk's counter is not the application."""
    groups: dict[tuple[object, ...], list[_Part]] = {}
    for file in files:
        for series in file.parsed.series:
            if series.metric in (*RATES, *_LATENCIES) and series.axis.clock != "sample" and len(series.values) > 1:
                whose = (series.labels.get("source", ""), series.labels.get("result"), series.axis.clock)
                key = (*whose, file.target, file.parsed.facts.get(LOG_SET_FACT, file.sha256))
                groups.setdefault(key, []).append((file, series))
    loads = [load for parts in groups.values() for together in _in_turn(parts) if (load := _load(together))]
    return sorted(loads, key=lambda load: (load.source in COLLECTORS, RATES.index(load.rate.metric)))


def _in_turn(parts: list[_Part]) -> Iterator[list[_Part]]:
    """Jobs that ran one after the other do not add up."""
    together: list[_Part] = []
    until = -np.inf
    for part in sorted(parts, key=lambda part: part[1].axis.seconds[0]):
        if together and part[1].axis.seconds[0] > until:
            yield together
            together = []
        together.append(part)
        until = max(until, part[1].axis.seconds[-1])
    yield together


def _load(parts: list[_Part]) -> Load | None:
    first_file, first = parts[0]
    source, present = first.labels.get("source", ""), {series.metric for _, series in parts}
    metric = next((name for name in RATES if name in present), None)
    if metric is None or (metric == "iops" and source in COLLECTORS):
        return None
    own = [(file, series) for file, series in parts if series.metric == metric]
    rates = [_idle_as_zero(series) if file.parsed.format == "fio-log" else series for file, series in own]
    if (rate := _track(first_file, metric, rates)) is None or (np.diff(rate.times) < 0).any():
        return None
    delay = next((name for name in _LATENCIES if name in present), None)
    latency = _track(first_file, delay, [one for _, one in parts if one.metric == delay], rates) if delay else None
    clock = first.axis.clock
    covered = span(TimeAxis(rate.times, clock, 0.0 if clock == "elapsed" else None))
    files = list(dict.fromkeys(file for file, _ in own))
    return Load(rate, latency, covered, source, files, first.labels.get("result"))


def _idle_as_zero(series: Series) -> Series:
    """fio writes no row for an interval in which nothing completed, and keeps its beat.

    A row that is a little late, and off the beat, is no such gap: its rate covers all the time since the one before.
    """
    times, gaps = series.axis.seconds, np.diff(series.axis.seconds)
    step = float(np.median(gaps))
    if step <= 0 or (times[-1] - times[0]) / step > len(times) + _MOST_FILLED:
        return series
    beats = gaps / step
    is_late = (beats < _LATEST_BEATS) & (np.abs(beats - np.round(beats)) > _OFF_BEAT)
    [before] = np.nonzero((beats > 1.5) & ~is_late)
    added = [np.linspace(times[at], times[at + 1] - step, round(gaps[at] / step))[1:] for at in before]
    if not added:
        return series
    places = np.repeat(before + 1, [len(one) for one in added])
    axis = replace(series.axis, seconds=np.insert(times, places, np.concatenate(added)))
    return replace(series, axis=axis, values=np.insert(series.values, places, 0.0))


def _track(file: RunFile, metric: str, parts: Sequence[Series], rates: Sequence[Series] = ()) -> Track | None:
    if (combined := combine_series(describe(metric), parts, rates)) is None:
        return None
    offset_s = file.clock_offset_s if parts[0].axis.clock in ("utc", "local") else 0.0
    return Track(metric, describe(metric).title, combined[0] - offset_s, combined[1])


def cpu_tracks(files: Sequence[RunFile], clock: Clock, pauses: Sequence[Pause] = ()) -> list[Track]:
    """`pauses` are those that the files recorded in the guest still lack."""
    tracks = []
    for file in files if clock in ("utc", "local") else ():
        groups: dict[tuple[str, ...], list[Series]] = {}
        for series in file.parsed.series:
            if series.metric == "cpu_busy" and series.axis.clock == clock and len(series.values):
                own = (value for key, value in series.labels.items() if key not in PART_LABELS - {"target"})
                groups.setdefault(tuple(own), []).append(series)
        for labels, parts in groups.items():
            if track := _track(file, "cpu_busy", parts):
                on_host = file.parsed.on_host
                where = " ".join(filter(None, ("host" if on_host else "", file.target)))
                name = f"{track.name}{', ' if where else ''}{where} ({', '.join(labels)})"
                tracks.append(replace(track, name=name, times=track.times if on_host else stepped(track.times, pauses)))
    return tracks


def progress_tracks(migration: Migration) -> list[Track]:
    def name(series: Series) -> str:
        return ", ".join((describe(series.metric).title, *(v for k, v in series.labels.items() if k != "source")))

    return [Track(series.metric, name(series), series.axis.seconds, series.values) for series in migration.progress]
