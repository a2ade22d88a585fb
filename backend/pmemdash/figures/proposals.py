"""Fills in what a request for a figure leaves open, from the metrics and labels that its runs have."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from pmemdash.analysis.charts.curves import WORKERS
from pmemdash.analysis.documents import ComparisonOptions
from pmemdash.analysis.naming import number_in
from pmemdash.analysis.options import usual_baselines
from pmemdash.figures.schemas import FigureSpec
from pmemdash.metrics.catalogue import USUAL_LATENCIES

_COMPANIONS = {"log_flushes": "log_flush_waits"}
_SECOND_METRICS = ("dram_read_miss_rate", "cpu_busy", *USUAL_LATENCIES)
_SERIES_METRICS = ("throughput", "iops", "bandwidth", "cpu_busy")
_AXES = (*WORKERS, "set_share", "rwmixread", "iodepth", "bs")
_NOT_AMOUNTS = ("direct", "sync", "dax", "from_node", "to_node")
_NEEDS_SIDES = ("ratio", "values", "breakdown", "latency", "two_metrics")


def _first(wanted: Iterable[str | None], present: Sequence[str], *, but: str | None = None) -> str | None:
    """The first that is present, or else any."""
    return next((name for name in (*wanted, *present) if name in present and name != but), None)


class Proposer:
    """Finding the options takes several queries, so a whole request never asks for them."""

    def __init__(self, find_options: Callable[[], ComparisonOptions], find_series: Callable[[], list[str]]) -> None:
        self._find_options, self._find_series = find_options, find_series

    @cached_property
    def options(self) -> ComparisonOptions:
        return self._find_options()

    @cached_property
    def series_metrics(self) -> list[str]:
        return sorted(self._find_series())

    @cached_property
    def metrics(self) -> list[str]:
        return [option.metric.name for option in self.options.metrics]

    def values_of(self, label: str) -> list[str]:
        return [value.value for option in self.options.labels if option.label == label for value in option.values]

    @cached_property
    def axes(self) -> list[str]:
        """The case labels that have several values, all of them numbers."""
        numeric = [
            option.label
            for option in self.options.labels
            if option.kind == "case" and option.label not in _NOT_AMOUNTS and len(option.values) > 1
            if all(number_in(option.label, value.value) is not None for value in option.values)
        ]
        return [label for label in dict.fromkeys((*_AXES, *numeric)) if label in numeric]

    def complete(self, asked: FigureSpec) -> FigureSpec:
        spec = asked.model_copy()
        if spec.chart is None:
            suggested = None if spec.metric or spec.by else self.options.suggested
            spec.chart = "breakdown" if suggested and "role" in suggested.across else "ratio"
        if spec.chart == "timeline":
            spec.by = spec.by or "storage"
            return spec
        if spec.chart in _NEEDS_SIDES:
            self._complete_sides(spec)
        if spec.chart == "series":
            spec.metric = spec.metric or _first(_SERIES_METRICS, self.series_metrics)
        elif spec.chart not in ("breakdown", "latency") and not spec.metric:
            suggested = self.options.suggested
            spec.metric = suggested.metric if suggested else _first((), self.metrics)
        if spec.chart == "two_metrics" and not spec.second_metric:
            spec.second_metric = _first(
                (_COMPANIONS.get(spec.metric or ""), *_SECOND_METRICS), self.metrics, but=spec.metric
            )
        if spec.chart == "scaling":
            spec.x = spec.x or _first((), self.axes)
        if spec.chart == "sweep":
            spec.x = spec.x or _first(("iodepth",), self.axes, but=spec.y) or "iodepth"
            spec.y = spec.y or _first(("threads",), self.axes, but=spec.x) or "threads"
            spec.second_metric = spec.second_metric or next(
                (one for one in USUAL_LATENCIES if one in self.metrics), USUAL_LATENCIES[0]
            )
            if spec.second_metric == spec.metric:
                spec.second_metric = _first(_SERIES_METRICS, self.metrics, but=spec.metric) or spec.metric
        return spec

    def _complete_sides(self, spec: FigureSpec) -> None:
        if spec.by and spec.baseline:
            return
        suggested = self.options.suggested
        spec.by = spec.by or (suggested.by if suggested else None)
        if suggested and spec.by == suggested.by:
            spec.baseline = spec.baseline or suggested.baseline
        elif spec.by:
            spec.baseline = next(iter(usual_baselines(self.values_of(spec.by))), None)

    def candidates(self) -> Iterator[FigureSpec]:
        """Figures that the labels and metrics make likely. Only drawing one shows whether it has anything to say."""
        if self.values_of("migration"):
            yield FigureSpec(chart="timeline")
        if "migration_duration" in self.metrics and len(self.values_of("storage")) > 1:
            yield FigureSpec(chart="values", metric="migration_duration", by="storage")
        for by in ("platform", "storage", "config", "bios_profile"):
            if len(self.values_of(by)) > 1:
                yield FigureSpec(chart="ratio" if by == "platform" else "values", by=by)
        if self.options.suggested and self.options.suggested.by not in self.axes:
            yield FigureSpec(chart="ratio" if self.options.suggested.by == "platform" else "values")
        if len(self.values_of("role")) > 1:
            yield FigureSpec(chart="breakdown")
        if {"threads", "iodepth"} <= set(self.axes) and min(
            len(self.values_of(one)) for one in ("threads", "iodepth")
        ) > 1:
            yield FigureSpec(chart="sweep")
        yield from (FigureSpec(chart="scaling", x=label) for label in self.axes[:2] if len(self.values_of(label)) > 2)
        if any(name.startswith("latency_p") for name in self.metrics):
            yield FigureSpec(chart="latency")
        elif "latency_mean" in self.metrics and len(self.values_of("role")) < 2:
            yield FigureSpec(chart="values", metric="latency_mean")
        for second in ("dram_read_miss_rate", "cpu_busy"):
            if second in self.metrics[1:]:
                yield FigureSpec(chart="two_metrics", second_metric=second)
        for first, second in _COMPANIONS.items():
            if first in self.metrics and second in self.metrics:
                yield FigureSpec(chart="two_metrics", metric=first, second_metric=second)
        if self.series_metrics:
            yield FigureSpec(chart="series")
