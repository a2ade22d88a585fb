"""SPECjbb2015: the `RUN RESULT` line of the controller or the reporter, or the report's `.raw` file."""

import re
from dataclasses import dataclass, field

from pmemdash.formats.base import Parsed, Result
from pmemdash.formats.lines import signature
from pmemdash.formats.memory.text import amount, lines
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding, Measurement

_recognises = signature(r"run result:\s+hbir", r"jbb2015\.result\.metric\.", "specjbb2015 java business benchmark")
_METRICS = {
    "max attempted": "hbir_max_attempted",
    "settled": "hbir_settled",
    "max-jops": "throughput",
    "critical-jops": "critical_jops",
}
_FIELD = re.compile(r"(max attempted|settled|max-jops|critical-jops)\)? ?= ?(n/a|\d+(?:[.,]\d+)*(?!\w))?")
_PROPERTY = re.compile(r"jbb2015\.result\.(?:metric\.(max-jops|critical-jops)|sla-(\d{1,12})-jops) ?[=:] ?(.*)")
_GROUPS = re.compile(r"(?:specjbb|jbb2015\.result)\.group\.count ?[=:] ?(\d+)")
_CATEGORY = re.compile(r"jbb2015\.result\.category ?[=:].*?(composite|multijvm|distributed)")
_RUN_NAME = re.compile(r"specjbb2015-([cmd])-\d{8}-\d{5}")
_MODES = {"c": "composite", "m": "multijvm", "d": "distributed"}


@dataclass(slots=True)
class _Run:
    case: Labels = field(default_factory=lambda: {"workload": "specjbb"})
    details: Labels = field(default_factory=dict)
    values: dict[str, float | None] = field(default_factory=dict)  # by metric, or by response time in microseconds


def _read(source: Source, parsed: Parsed) -> None:
    runs = [run := _Run()]
    for number, line, ended in lines(source):
        lower = line.lower()
        if "run result:" in lower:
            if run.values:
                runs.append(run := _Run())
            for match in _FIELD.finditer(lower):
                _take(run, _METRICS[match[1]], match[2] or "", ended or match.end() < len(lower), source, number)
            if not ended and "critical_jops" not in run.values:
                source.warn_cut("figure")
            runs.append(run := _Run())
        elif prop := _PROPERTY.match(lower):
            key = _METRICS[prop[1]] if prop[1] else prop[2]
            if key in run.values:
                runs.append(run := _Run())
            if "set by reporter" not in prop[3]:
                _take(run, key, prop[3], ended, source, number)
        elif name := _RUN_NAME.search(lower):
            run.case["mode"], run.details["run_name"] = _MODES[name[1]], line[name.start() : name.end()]
        elif found := _CATEGORY.match(lower) or _GROUPS.search(lower):
            key = "mode" if found.re is _CATEGORY else "groups"
            if run.values and key in run.case and (key == "mode" or run.case[key] != found[1]):
                runs.append(run := _Run())
            if ended:
                run.case[key] = found[1]

    seen: list[_Run] = []
    for run in runs:
        # The reporter can be run again over one run's data, and then repeats its figures.
        if run.values and not ("run_name" in run.details and run in seen[-1:]):
            parsed.results.append(_result(len(seen), run))
            seen.append(run)
    if not any(result.measurements for result in parsed.results):
        raise source.nothing_found("result with a figure (a RUN RESULT line, or the scores of a .raw file)")


def _take(run: _Run, key: str, cell: str, whole: bool, source: Source, line: int) -> None:
    value = amount(cell)
    # A figure at the very end may have lost digits, unless one more digit would put it far above max-jOPS.
    highest = run.values.get("throughput")
    if cell in ("n/a", "-1"):
        run.values[key] = None
    elif not whole and not (value and highest and value * 10 > highest * 1.1):
        source.warn_cut("figure")
    elif value is None:
        source.skip(line)
    else:
        run.values[key] = value


def _result(place: int, run: _Run) -> Result:
    result = Result(str(place), run.case, [], run.details)
    for key, value in run.values.items():
        if value is not None:
            limit = {"response_time": f"{int(key) / 1000:g}ms"} if key.isdigit() else {}
            result.measurements.append(Measurement("sla_jops" if limit else key, value, {"source": "specjbb"} | limit))
    scores = {"throughput": "max-jOPS", "critical_jops": "critical-jOPS"}
    if missing := [title for key, title in scores.items() if run.values.get(key) is None]:
        message = f"SPECjbb2015 gave no {' and no '.join(missing)} for this run. Check that the run was completed."
        result.findings.append(Finding("no_score", "warning", message))
    return result


PARSER = Parser("specjbb", 1, _recognises, _read)
