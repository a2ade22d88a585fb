"""sysbench 0.5 to 1.1: its database tests and its CPU test."""

from collections import Counter
from dataclasses import dataclass, field

from pmemdash.formats.applications.runs import MS, Timeline, failed, idle, latency, series_labels, unfinished
from pmemdash.formats.base import Parsed, ParseError, Result
from pmemdash.formats.lines import NUMBER, WHOLE, find_field, lines, pattern, signature
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.catalogue import percentile_metric
from pmemdash.metrics.records import Finding, Histogram, Measurement

_TOOL = "sysbench"
_STEP_S = 0.01 * MS
_NOTABLE_ERROR_SHARE = 0.05
_SIGNATURE = signature(
    "running the test with following options",
    "sql statistics:",
    "oltp test statistics:",
    r"\] th(?:rea)?ds: *\d+,? tps:",
)
_TIME = r" ?(\d{1,12}\.\d\d+) ?(?:ms)?$"  # two decimals show that the line is whole
_OPENING = {
    "version": pattern(r"\bsysbench (\d+\.\d[\w.-]*)(?::| \()"),
    "threads": pattern(rf"Number of threads: ?{WHOLE}"),
    "rate": pattern(rf"Target transaction rate: ?{WHOLE}"),
    "ramp_time": pattern(rf"Warmup time: ?{WHOLE}"),
    "max_prime": pattern(rf"(?:Prime numbers limit|Maximum prime number checked in CPU test): ?{WHOLE}"),
}
_SUMMARY = {
    "heading": pattern(r"((?:SQL|OLTP test) statistics):"),
    "reads": pattern(rf"\bread: ?{WHOLE}$"),
    "writes": pattern(rf"\bwrite: ?{WHOLE}$"),
    "queries": pattern(rf"\btotal: ?{WHOLE}$"),
    "transactions_per_s": pattern(rf"\btransactions: ?\d+ ?\( ?{NUMBER} per sec"),
    "queries_per_s": pattern(rf"\bqueries: ?\d+ ?\( ?{NUMBER} per sec"),
    "errors_per_s": pattern(rf"(?:ignored errors|deadlocks): ?\d+ ?\( ?{NUMBER} per sec"),
    "runtime": pattern(rf"(?:total time|time elapsed): ?{NUMBER} ?s"),
    "events": pattern(rf"total number of events: ?{WHOLE}"),
    "latency_mean": pattern(rf"\bavg:{_TIME}"),
    "latency_max": pattern(rf"\bmax:{_TIME}"),
    "end": pattern(r"(Threads fairness)"),
}
_PERCENTILE = pattern(rf"{NUMBER}(?:th)? percentile:{_TIME}")
_INTERVAL = pattern(rf"\[ ?{NUMBER} ?s ?\] (?:thds|threads): ?\d+,? tps: ?{NUMBER}[ ,]")
_INTERVAL_QUERIES = pattern(rf"qps: ?{NUMBER} ")
_INTERVAL_LATENCY = pattern(
    r"lat \(ms, ?(?P<p>\d{1,3})%\): ?(?P<ms>\d{1,12}\.\d\d)"
    r"|response time: ?(?P<old_ms>\d{1,12}\.\d+)ms \((?P<old_p>\d{1,3})%"
)
_BUCKET = pattern(rf"^{NUMBER} ?\|\** ?{WHOLE}$")
_FATAL = pattern(r"\bFATAL: .*|The --max-time limit has expired, forcing shutdown|.*event queue is full.*")


@dataclass(slots=True)
class _Run:
    opening: dict[str, str] = field(default_factory=dict)
    summary: dict[str, str] = field(default_factory=dict)
    percentiles: dict[str, float] = field(default_factory=dict)
    buckets: Counter[float] = field(default_factory=Counter)
    timeline: Timeline = field(default_factory=Timeline)
    failure: str = ""

    @property
    def is_cpu(self) -> bool:
        return "max_prime" in self.opening

    @property
    def is_database(self) -> bool:
        return bool(self.summary.keys() & {"heading", "transactions_per_s"} or self.timeline.seconds)


def _read(source: Source, parsed: Parsed) -> None:
    runs = [run for run in _split(source) if run.summary or run.timeline.seconds or "threads" in run.opening]
    known = [run for run in runs if run.is_database or run.is_cpu or not run.summary]
    if len(known) < len(runs):
        cause = "only sysbench's database and cpu tests are read, not memory, fileio, threads or mutex"
        if not known:
            raise ParseError(cause)
        source.warn(f"{len(runs) - len(known)} of {len(runs)} runs were left out: {cause}.")
    if not any(run.summary or run.timeline.seconds or run.failure for run in known):
        raise source.nothing_found("sysbench run")
    for place, run in enumerate(known):
        parsed.results.append(_result(run, place, source))
        parsed.series += run.timeline.series(series_labels(_TOOL, place, len(known)))


def _split(source: Source) -> list[_Run]:
    runs = [_Run()]
    for _, line in lines(source):
        run = runs[-1]
        if match := _INTERVAL.search(line):
            second = float(match[1])
            if run.summary or (run.timeline.is_past(second) and second < run.timeline.seconds[-1]):
                runs.append(run := _Run())
            if not run.timeline.is_past(second):
                run.timeline.add(second, {"throughput": float(match[2])} | _interval_figures(line))
        elif match := _BUCKET.search(line):
            run.buckets[float(match[1]) * MS] += int(match[2])
        elif found := find_field(line, _OPENING):
            name, value = found
            if name != "max_prime" and (name in run.opening or run.summary or run.timeline.seconds):
                runs.append(run := _Run())
            run.opening[name] = value
        elif found := find_field(line, _SUMMARY):
            name, value = found
            if name in ("heading", "transactions_per_s") and (name in run.summary or "end" in run.summary):
                runs.append(run := _Run())
            if "end" not in run.summary and (run.summary or name not in ("reads", "writes", "queries")):
                run.summary.setdefault(name, value)
        elif (match := _PERCENTILE.search(line)) and "end" not in run.summary:
            run.percentiles.setdefault(percentile_metric(float(match[1])), float(match[2]) * MS)
        elif (match := _FATAL.search(line)) and "end" not in run.summary:
            run.failure = run.failure or match[0]
    return runs


def _interval_figures(line: str) -> dict[str, float | None]:
    figures: dict[str, float | None] = {}
    if match := _INTERVAL_QUERIES.search(line):
        figures["queries"] = float(match[1])
    if match := _INTERVAL_LATENCY.search(line):
        metric = percentile_metric(float(match["p"] or match["old_p"]))
        figures[metric] = float(match["ms"] or match["old_ms"]) * MS or None  # an idle interval shows 0.00
    return figures


def _result(run: _Run, place: int, source: Source) -> Result:
    numbers = {name: float(text) for name, text in run.summary.items() if name not in ("heading", "end")}
    result = Result(str(place), {"workload": "sysbench-cpu" if run.is_cpu else _TOOL}, [])
    for name, value in run.opening.items():
        (result.details if name in ("version", "ramp_time") else result.case)[name] = value
    if run.failure:
        result.findings.append(failed(_TOOL, run.failure))
    rate, runtime = numbers.get("transactions_per_s"), numbers.get("runtime")
    if run.is_cpu and runtime and "latency_mean" in numbers and "events" in numbers:
        rate = numbers["events"] / runtime
    if rate is None:
        result.findings += [] if run.failure else [unfinished(_TOOL, source)]
        return result

    labels = {"source": _TOOL}
    result.measurements.append(Measurement("throughput", rate, dict(labels)))
    if not rate:
        result.findings.append(idle(_TOOL))
        return result
    if runtime:
        result.details["runtime"] = run.summary["runtime"]
        if "queries" in numbers:
            numbers.setdefault("queries_per_s", numbers["queries"] / runtime)
    if "queries_per_s" in numbers:
        result.measurements.append(Measurement("queries", numbers["queries_per_s"], dict(labels)))
    if mix := _mix(numbers):
        result.case["mix"] = mix
    for metric in ("latency_mean", "latency_max"):
        if metric in numbers:
            result.measurements.append(latency(metric, numbers[metric] * MS, _STEP_S, labels, rate))
    values = tuple(sorted(run.buckets))
    histogram = Histogram(values, tuple(run.buckets[value] for value in values)) if values else None
    for metric, seconds in run.percentiles.items():
        if seconds or not numbers.get("latency_mean"):  # some builds print 0.00 for every percentile
            result.measurements.append(latency(metric, seconds, _STEP_S, labels, rate, histogram))
    if not (run.percentiles or "end" in run.summary):
        source.warn_cut("summary")
    if (errors := numbers.get("errors_per_s", 0)) > rate * _NOTABLE_ERROR_SHARE:
        message = f"sysbench restarted {errors:g} transactions a second after errors, beside {rate:g} that completed."
        result.findings.append(Finding("operations_failed", "warning", message))
    return result


def _mix(numbers: dict[str, float]) -> str | None:
    """The output does not name the script, so its query counts tell the tests apart."""
    if not numbers.keys() >= {"reads", "writes", "queries"}:
        return None
    single = numbers["queries"] < 1.5 * numbers.get("events", 0)
    if not numbers["writes"]:
        return "point-select" if single else "read-only"
    return "read-write" if numbers["reads"] else "single-write" if single else "write-only"


PARSER = Parser(_TOOL, 1, _SIGNATURE, _read)
