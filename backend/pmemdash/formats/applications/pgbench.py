"""pgbench's summary and progress lines, and the counts of sampled latencies that a launch adds after them."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from pmemdash.formats.applications.runs import MS, Timeline, failed, idle, latency, series_labels, unfinished
from pmemdash.formats.base import Parsed, Result
from pmemdash.formats.clocks import is_epoch, to_datetime
from pmemdash.formats.lines import NUMBER, WHOLE, find_field, lines, pattern, signature
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.catalogue import percentile_metric
from pmemdash.metrics.histograms import percentile_of
from pmemdash.metrics.records import Finding, Histogram, Measurement, TimeAxis, Window

_TOOL = "pgbench"
_SIGNATURE = signature(
    "number of transactions actually processed",
    r"progress: [\d.]+ s, [\d.]+ tps",
    "pgbench: (?:error|fatal): ",
    r"tps = [\d.]+ \((?:including|excluding|without)",
)
_FIELDS = {
    "version": pattern(r"\bpgbench \((\d[\w.]*)"),
    "script": pattern(r"transaction type: (?:<builtin: )?([^>]+)"),
    "scale_factor": pattern(rf"scaling factor: {WHOLE}"),
    "partitions": pattern(rf"\bpartitions: {WHOLE}"),
    "query_mode": pattern(r"query mode: (\w+)"),
    "clients": pattern(rf"number of clients: {WHOLE}"),
    "threads": pattern(rf"number of threads: {WHOLE}"),
    "runtime": pattern(rf"\bduration: {WHOLE} s"),
    "transactions": pattern(r"actually processed: (\d{1,18}(?:/\d{1,18})?)"),
    "failed": pattern(rf"number of failed transactions: {WHOLE}"),
    "skipped": pattern(rf"number of transactions skipped: {WHOLE}"),
    "latency": pattern(rf"latency average ?[:=] {NUMBER} ms"),
    "throttled": pattern(r"(rate limit) schedule lag"),
    "tps": pattern(rf"tps = {NUMBER} \((?:excluding|without)"),
    "tps_reconnecting": pattern(rf"tps = {NUMBER} \(including reconn"),
    "tps_including_connections": pattern(rf"tps = {NUMBER} \(including conn"),
}
_CASE = ("script", "scale_factor", "partitions", "query_mode", "clients", "threads")
_FLAGS = {"tps_reconnecting": "reconnect", "throttled": "throttled"}
_DETAILS = ("version", "runtime", "transactions", "tps_including_connections")
_SCRIPTS = {
    "tpc-b (sort of)": "tpcb-like",
    "select only": "select-only",
    "simple update": "simple-update",
    "update only pgbench_accounts": "simple-update",
}
_PROGRESS = pattern(rf"progress: {NUMBER} s, {NUMBER} tps(?:, lat {NUMBER} ms)?")
_SAMPLED = pattern(rf"^sampled latency: {WHOLE} us, {WHOLE} times")
_ALL_SAMPLED = pattern(rf"^sampled latencies: {WHOLE} in all")
_PERCENTILES = (50, 95, 99, 99.9)
_LEAST_IN_TAIL = 10
_ABORTED = pattern(r"Run was aborted.*")
_FAILURE = pattern(r"client \d+ (?:script \d+ )?aborted.*|pgbench: (?:error|fatal): .*")
_HARMLESS = pattern(r"ignoring this error")
_VACUUM = pattern(r"starting vacuum")


@dataclass(slots=True)
class _Run:
    fields: dict[str, str] = field(default_factory=dict)
    timeline: Timeline = field(default_factory=Timeline)
    sampled: Counter[int] = field(default_factory=Counter)  # transactions by microseconds
    all_sampled: int = 0  # shows that those counts are whole
    failure: str = ""

    @property
    def ended(self) -> bool:
        return any(name.startswith("tps") for name in self.fields)


def _read(source: Source, parsed: Parsed) -> None:
    runs = [run for run in _split(source) if run.fields.keys() - {"version"} or run.timeline.seconds or run.failure]
    if not any(run.ended or run.timeline.seconds or run.failure for run in runs):
        raise source.nothing_found("pgbench run")
    for place, run in enumerate(runs):
        parsed.results.append(result := _result(run, place, source))
        axis = None
        seconds = np.array(run.timeline.seconds)
        if len(seconds) and is_epoch(seconds[0]):
            start = float(seconds[0] - np.median(np.diff(seconds))) if len(seconds) > 1 else None
            axis = TimeAxis(seconds, "utc", start)
            parsed.measured_at = parsed.measured_at or to_datetime(start or seconds[0], "utc")
            if start:
                runtime = result.details.get("runtime")
                result.window = Window(start, start + float(runtime) if runtime else float(seconds[-1]))
        parsed.series += run.timeline.series(series_labels(_TOOL, place, len(runs)), axis)


def _split(source: Source) -> list[_Run]:
    runs = [_Run()]
    for _, line in lines(source):
        run = runs[-1]
        if line.startswith("- "):  # the figures of one script among several
            continue
        if match := _PROGRESS.search(line):
            if run.ended or run.timeline.is_past(float(match[1])):
                runs.append(run := _Run())
            mean = float(match[3] or 0) * MS or None
            run.timeline.add(float(match[1]), {"throughput": float(match[2]), "latency_mean": mean})
        elif match := _SAMPLED.search(line):
            run.sampled[int(match[1])] += int(match[2])
        elif match := _ALL_SAMPLED.search(line):
            run.all_sampled = int(match[1])
        elif match := _ABORTED.search(line):
            run.failure = run.failure or match[0]
        elif match := _FAILURE.search(line):
            if run.ended:
                runs.append(run := _Run())
            run.failure = run.failure or match[0]
        elif _HARMLESS.search(line):  # a vacuum of tables that a custom script does not need
            run.failure = ""
        elif _VACUUM.search(line) and (run.ended or run.failure or run.timeline.seconds):
            runs.append(_Run())
        elif found := find_field(line, _FIELDS):
            name, value = found
            opens = name == "version" and (run.ended or run.failure)
            if opens or (name in run.fields and (name in ("version", *_CASE) or name.startswith("tps"))):
                runs.append(run := _Run())
            if not run.ended or name.startswith("tps"):
                run.fields.setdefault(name, value)
    return runs


def _result(run: _Run, place: int, source: Source) -> Result:
    fields = run.fields
    case = {"workload": _TOOL} | {name: fields[name] for name in _CASE if name in fields}
    if "script" in case:
        case["script"] = _SCRIPTS.get(case["script"].lower(), case["script"])
    case |= {label: "1" for name, label in _FLAGS.items() if name in fields}
    result = Result(str(place), case, [], {name: fields[name] for name in _DETAILS if name in fields})
    done, _, planned = fields.get("transactions", "").partition("/")
    result.details |= {"transactions": done} if done else {}
    lost = int(fields.get("failed", 0)) + int(fields.get("skipped", 0))
    if run.failure:
        result.findings.append(failed(_TOOL, run.failure))
    elif planned and int(done) + lost < int(planned):
        result.findings.append(failed(_TOOL, f"only {done} of {planned} transactions were processed"))
    if (tps := fields.get("tps") or fields.get("tps_reconnecting")) is None:
        result.findings += [] if run.failure else [unfinished(_TOOL, source)]
        return result
    rate, labels = float(tps), {"source": _TOOL}
    result.measurements.append(Measurement("throughput", rate, labels))
    if not rate:
        result.findings.append(idle(_TOOL))
    elif mean := float(fields.get("latency", 0)):  # 9.4 prints 0.000 where it did not measure
        result.measurements.append(latency("latency_mean", mean * MS, 0.001 * MS, labels, rate))
        if run.sampled.total() == run.all_sampled:
            result.measurements += _percentiles(run.sampled, rate)
        else:
            source.warn_cut("list of sampled latencies")
    if source.hints.ended_on_purpose and rate and done:  # `duration` is still the one that was asked for
        result.details["runtime"] = f"{int(done) / rate:.3f}"
    if lost:
        message = f"{lost:,} transactions failed or were skipped. The throughput counts only the others."
        result.findings.append(Finding("operations_failed", "warning", message))
    return result


def _percentiles(sampled: Counter[int], rate: float) -> list[Measurement]:
    """Only those that have enough samples beyond them."""
    steps = sorted(sampled)
    histogram = Histogram(tuple(step * 1e-6 for step in steps), tuple(sampled[step] for step in steps))
    return [
        latency(percentile_metric(percent), percentile_of(histogram, percent), 1e-6, {"source": _TOOL}, rate, histogram)
        for percent in _PERCENTILES
        if sampled.total() * (100 - percent) >= 100 * _LEAST_IN_TAIL
    ]


PARSER = Parser(_TOOL, 2, _SIGNATURE, _read)
