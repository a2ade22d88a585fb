"""redis-benchmark's own report, as text or CSV. Its tests run in turn, so each is a result."""

from pmemdash.formats.applications.runs import MS, latency, unfinished
from pmemdash.formats.base import Parsed, Result
from pmemdash.formats.lines import NUMBER, WHOLE, pattern, signature
from pmemdash.formats.memory.text import lines
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.records import Measurement

_TOOL = "redis-benchmark"
_SIGNATURE = signature(r"requests completed in \d[\d.]{0,20} seconds\s+\d+ parallel clients", r'"test","rps","avg_l')
_TEST = pattern(r"====== ([^=]{1,100}) ======")
_RATE = pattern(rf"^(?:throughput summary: )?{NUMBER} requests per second")
_SETTINGS = {
    "connections": pattern(rf"^{WHOLE} parallel clients"),
    "value_size": pattern(rf"^{WHOLE} bytes payload"),
    "threads": pattern(rf"^threads: {WHOLE}"),
}
_RUNTIME = pattern(rf"requests completed in {NUMBER} seconds")
_LATENCIES = ("latency_mean", None, "latency_p50", "latency_p95", "latency_p99", "latency_max")
_SUMMARY = pattern(" ".join([NUMBER] * len(_LATENCIES)))
_DECIMALS = 3
_CSV_ROW = pattern(r'"([^"]{1,100})"' + f',"{NUMBER}"' * (1 + len(_LATENCIES)))


def _read(source: Source, parsed: Parsed) -> None:
    result = None
    for _, line, ended in lines(source):
        if row := _CSV_ROW.fullmatch(line):
            result = _start(row[1], parsed)
            result.measurements.append(Measurement("throughput", float(row[2]), {"source": _TOOL}))
            _add_latencies(result, row.groups()[2:])
        elif test := _TEST.search(line):
            result = _start(test[1], parsed)
        elif result is None:
            continue
        elif (rate := _RATE.search(line)) and not result.measurements:
            result.measurements.append(Measurement("throughput", float(rate[1]), {"source": _TOOL}))
        elif (summary := _SUMMARY.fullmatch(line)) and len(result.measurements) == 1:
            if ended or len(line.rpartition(".")[2]) == _DECIMALS:  # else its last number may be cut short
                _add_latencies(result, summary.groups())
        elif runtime := _RUNTIME.search(line):
            result.details["runtime"] = runtime[1]
        else:
            result.case |= {key: found[1] for key, setting in _SETTINGS.items() if (found := setting.search(line))}
    if not parsed.results:
        raise source.nothing_found("redis-benchmark test")
    for result in parsed.results:
        if not result.measurements:
            result.findings.append(unfinished(_TOOL, source))


def _start(test: str, parsed: Parsed) -> Result:
    test = test.lower()
    mix = {"set": {"set_share": "100"}, "get": {"set_share": "0"}}.get(test, {"commands": test})
    parsed.results.append(Result(str(len(parsed.results)), {"workload": "redis", "tool": _TOOL} | mix, []))
    return parsed.results[-1]


def _add_latencies(result: Result, cells: tuple[str, ...]) -> None:
    rate = result.measurements[0].value
    for metric, cell in zip(_LATENCIES, cells, strict=True):
        if metric:
            result.measurements.append(latency(metric, float(cell) * MS, 0.001 * MS, {"source": _TOOL}, rate))


PARSER = Parser(_TOOL, 1, _SIGNATURE, _read)
