"""STREAM in C, Fortran or MPI: the best rate of each kernel, one result for each run."""

import re
from dataclasses import dataclass, field

from pmemdash.formats.base import Parsed, Result
from pmemdash.formats.lines import signature
from pmemdash.formats.memory.text import MEGA, amount, lines
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding, Measurement

_HEADING = re.compile(r"function\s+(?:best\s+)?rate\s*\(?([mg])b/s", re.IGNORECASE)
_BANNER = re.compile(r"stream version:? \$revision: ?([\w.]*)", re.IGNORECASE)
_ROW = re.compile(r"\b(copy|scale|add|triad) ?: ?(\S*)( \S)?")
_PARAMETERS = {
    "array_elements": re.compile(r"array size ?= ?(\d+)"),
    "element_bytes": re.compile(r"(\d+) bytes per (?:array element|double precision word)"),
    "threads": re.compile(r"number of threads (?:requested |counted )?(?:for each mpi rank |for rank 0 )?= ?(\d+)"),
    "ranks": re.compile(r"across (\d+) mpi ranks"),
}
_REPEATS = re.compile(r"(?:will be executed|is run) (\d+) times")


@dataclass(slots=True)
class _Run:
    case: Labels = field(default_factory=lambda: {"workload": "stream"})
    details: Labels = field(default_factory=dict)
    scale: float | None = None  # of the rates, once their heading is seen
    rates: dict[str, float] = field(default_factory=dict)
    valid: bool | None = None


def _read(source: Source, parsed: Parsed) -> None:
    runs = [run := _Run()]
    for number, line, ended in lines(source):
        line = line.lower()
        banner, heading = _BANNER.search(line), _HEADING.search(line)
        found = {key: match[1] for key, pattern in _PARAMETERS.items() if (match := pattern.search(line))}
        if (run.scale and (banner or heading or found)) or (banner and "version" in run.details):
            runs.append(run := _Run())
        if banner:
            run.details["version"] = banner[1] or "unknown"
        elif heading:
            run.scale = MEGA * (1000 if heading[1] == "g" else 1)
        elif found:
            if "per mpi rank" not in line:
                run.case |= found  # the threads counted come after those requested, and win
        elif repeats := _REPEATS.search(line):
            run.details["repeats"] = repeats[1]
        elif run.scale and (row := _ROW.search(line)):
            if row[1] in run.rates:  # another run's rows, whose heading is lost
                runs.append(run := _Run(scale=run.scale))
            if not (ended or row[3]):
                source.warn_cut("row")
            elif rate := amount(row[2]):
                run.rates[row[1]] = rate * (run.scale or MEGA)
            else:
                source.skip(number)
        elif "failed validation" in line:
            run.valid = False
        elif "solution validates" in line and run.valid is None:
            run.valid = True

    parsed.results = [_result(place, run) for place, run in enumerate(runs) if run.rates]
    if not parsed.results:
        raise source.nothing_found("table of rates")
    for place, run in enumerate(runs, 1):
        if not run.rates:
            source.warn(f"Run {place} ends before its rates and was left out. It may have been cut off.")
        elif run.valid is None:
            source.warn(f"Run {place} ends before its validation. It may have been cut off.")


def _result(place: int, run: _Run) -> Result:
    rates = [Measurement("memory_bandwidth", rate, {"source": "stream", "kernel": k}) for k, rate in run.rates.items()]
    if run.case.get("element_bytes") == "8":
        del run.case["element_bytes"]  # the default, which not every build prints
    result = Result(str(place), run.case, rates, run.details)
    if not run.valid:
        cause = "does not say 'Solution Validates'" if run.valid is None else "failed its validation"
        message = f"This STREAM run {cause}, so its rates cannot be trusted. Run it again and keep all its output."
        result.findings.append(Finding("not_validated", "error", message))
    return result


PARSER = Parser("stream", 1, signature(_BANNER.pattern, _HEADING.pattern), _read)
