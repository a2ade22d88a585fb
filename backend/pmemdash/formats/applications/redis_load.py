"""A load on Redis as pmemdash records it: the server's counts over time, then the load tool's progress lines."""

from pmemdash.formats.applications.runs import MS, latency
from pmemdash.formats.base import Parsed, Result
from pmemdash.formats.lines import NUMBER, pattern, signature
from pmemdash.formats.numbers import read_number
from pmemdash.formats.source import Parser, Source
from pmemdash.formats.transcripts import add_throughput, read_transcript
from pmemdash.metrics.records import Finding

_HEADING = "pmemdash-redis-load"
# Each gives the rate and the mean latency since the line before.
_PROGRESS = (
    pattern(rf"rps={NUMBER} \(overall: [^)\n]{{1,30}}\) avg_msec={NUMBER}"),
    pattern(rf"ops, {{1,9}}{NUMBER} \(avg: [^)\n]{{1,30}}\) ops/sec, [^,\n]{{1,60}}, {{1,9}}{NUMBER} \(avg"),
)
_NOTABLE_POINTS, _TOO_MANY_POINTS = 2, 10


def _read(source: Source, parsed: Parsed) -> None:
    transcript = read_transcript(source, _HEADING, counts=2)
    tool = "memtier" if transcript.case.get("tool") == "memtier" else "redis-benchmark"
    result = add_throughput(transcript, "redis", tool, source, parsed)
    if not result.measurements or not (rate := result.measurements[0].value):
        return
    (_, total_before, sets_before), (_, total, sets) = transcript.samples[0], transcript.samples[-1]
    share = (sets - sets_before) / (total - total_before)
    result.details["counted_set_share"] = f"{100 * share:.1f}"
    _check_share(result, 100 * share)
    if (mean_ms := _mean_latency_ms(source)) is not None:
        step_ms = 0.01 if tool == "memtier" else 0.001
        result.measurements.append(latency("latency_mean", mean_ms * MS, step_ms * MS, {"source": tool}, rate))


def _check_share(result: Result, percent: float) -> None:
    wanted = read_number(result.case.get("set_share", ""))
    if wanted is not None and (off := abs(percent - wanted)) > _NOTABLE_POINTS:
        message = (
            f"Redis counted {percent:.1f}% SETs, and {wanted:g}% were meant. The mix of redis-benchmark drifts "
            "on a busy machine: install memtier_benchmark where the load comes from, and launch with tool=memtier."
        )
        result.findings.append(Finding("share_missed", "error" if off > _TOO_MANY_POINTS else "warning", message))


def _mean_latency_ms(source: Source) -> float | None:
    rates = weighted = 0.0
    for _, text in source.chunks():
        for rate, mean_ms in (found for progress in _PROGRESS for found in progress.findall(text)):
            rates += float(rate)
            weighted += float(rate) * float(mean_ms)
    return weighted / rates if rates else None


PARSER = Parser("redis-load", 1, signature(rf"{_HEADING} 1\s"), _read)
