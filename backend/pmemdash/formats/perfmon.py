"""Windows perfmon logs as CSV or TSV: `typeperf`, a data collector set, or `relog FILE.blg -f csv`.

Disk, processor, paging and SQL Server counters become metrics of the catalogue. Any other keeps its path as its name.
"""

from dataclasses import dataclass

import numpy as np

from pmemdash.formats import pdh
from pmemdash.formats.base import Parsed
from pmemdash.formats.pdh import Counter
from pmemdash.formats.perfmon_counters import Known, look_up
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Layer, Series

_TOTAL = "_total"


@dataclass(frozen=True, slots=True)
class _Part:
    """What a known counter describes."""

    labels: Labels
    layer: Layer
    rank: int  # of the views of one quantity, the lowest in the file is the one that counts


def _read(source: Source, parsed: Parsed) -> None:
    log = pdh.read_log(source, parsed)
    parts: dict[int, tuple[Known, _Part]] = {}
    best: dict[tuple[str, object], int] = {}
    for place, counter in enumerate(log.counters):
        if (known := look_up(counter)) and not np.isnan(log.values[place]).all():
            parts[place] = known, (part := _part(counter, known))
            view = _view(counter, known)
            best[view] = min(best.get(view, part.rank), part.rank)

    for place, (counter, labels, values) in enumerate(log.columns()):
        series = Series(counter.path, log.axis, values, {"source": "perfmon"} | labels, unit=_unit(counter.name))
        if place in parts:
            known, part = parts[place]
            counts = part.rank == best[_view(counter, known)]
            # Processor and Processor Information name the same CPUs, so the lesser keeps its own name.
            if counts or not known.kind.startswith("processor"):
                series = _as_metric(series, known, part, counts)
        parsed.series.append(series)
    parsed.series = pdh.distinct(parsed.series)


def _view(counter: Counter, known: Known) -> tuple[str, object]:
    per_cpu = known.kind.startswith("processor") and (counter.instance or _TOTAL).lower() != _TOTAL
    return counter.host.casefold(), (known.meaning, known.server, per_cpu)


def _part(counter: Counter, known: Known) -> _Part:
    instance = counter.instance or "_Total"
    total = instance.lower() == _TOTAL
    match known.kind:
        case "physical":
            return _Part({"device": instance}, "total" if total else "whole", 2 if total else 0)
        case "logical":
            name = f"{instance} (logical)" if total else instance
            return _Part({"device": name}, "total" if total else "stacked", 3 if total else 1)
        case "processor information" | "processor":
            rank = int(known.kind == "processor")  # the older object sees only 64 CPUs
            return _Part({}, "whole", rank) if total else _Part({"cpu": instance}, "slice", rank)
        case "databases":
            name = f"{known.server}/{instance}" if known.server else instance
            return _Part({"database": name}, "total" if total else "whole", int(total))
        case "statistics" | "memory":
            return _Part({"database": known.server} if known.server else {}, "whole", 0)


def _as_metric(series: Series, known: Known, part: _Part, counts: bool) -> Series:
    """The values are changed in place, since a log can fill much of the memory."""
    meaning, values = known.meaning, series.values
    if meaning.complement:
        values[:] = np.clip(100 - values, 0, 100)
    elif meaning.metric in ("latency_mean", "request_size"):
        values[values <= 0] = np.nan  # an idle disk shows 0
    elif meaning.scale != 1:
        values *= meaning.scale
    labels = series.labels | part.labels | ({"direction": meaning.direction} if meaning.direction else {})
    layer = "whole" if counts and part.layer != "slice" else part.layer
    return Series(meaning.metric, series.axis, values, labels, layer=layer)


def _unit(name: str) -> str:
    name = name.lower()
    if "%" in name:
        return "%"
    in_bytes = "bytes" in name.replace("/", " ").split()
    if name.endswith(("/sec", "/s")):
        return "B/s" if in_bytes else "" if "bytes" in name else "1/s"
    return "B" if in_bytes else ""


PARSER = Parser("perfmon", 3, pdh.recognises, _read)
