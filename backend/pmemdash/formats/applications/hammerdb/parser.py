"""HammerDB TPROC-C: logs, console output, transaction counters, time profiles and jobs."""

import numpy as np

from pmemdash.formats.applications.hammerdb.profiles import TOOL, Profile
from pmemdash.formats.applications.hammerdb.transcript import Run, read_runs
from pmemdash.formats.applications.runs import failed, idle, read_times, series_labels, unfinished
from pmemdash.formats.base import LOG_SET_FACT, Parsed, ParseError, Result
from pmemdash.formats.clocks import to_datetime, untimed_axis
from pmemdash.formats.lines import signature
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Event, Finding, Measurement, Series, TimeAxis, Window

_NAME = "HammerDB"
_SIGNATURE = signature(
    "hammerdb (?:log @|transaction counter log|time profile report|cli v)",
    r"system achieved \d",
    r"vuser \d+:(?:running|beginning)",
    ">>>>> (?:proc|summary of)",
    r' tpm(?: @ |"\s*:\s*\{)',
    r'"neword"\s*:\s*\{',
)
_DBMS_NAMES = {"sql server": "sqlserver", "mssqlserver": "sqlserver", "maria": "mariadb"}
_FINISHED_EARLY = Finding(
    "users_finished_early",
    "error",
    "A virtual user finished before the test did, so the rate is too low. Raise total_iterations.",
)


def _read(source: Source, parsed: Parsed) -> None:
    runs = read_runs(source)
    if any(run.has_report and not (run.profile and run.profile.measurements()) for run in runs):
        source.warn("A time profile ends before its summary, and was left out. The file may be cut off.")
    runs = [run for run in runs if run.is_test or run.counter or (run.profile and run.profile.measurements())]
    if not runs:
        raise ParseError(
            "it holds no timed TPROC-C run, transaction counter or summary of a time profile. It may be cut off. "
            "Schema builds and TPROC-H are not read"
        )
    # One profile joins the trial of the log beside it. Several cannot, so each is a result.
    has_results = any(run.is_test for run in runs) or sum(run.profile is not None for run in runs) > 1
    for place, run in enumerate(runs):
        labels = series_labels(TOOL, place, len(runs))
        counter = _counter(run, labels, source, parsed)
        parsed.series += counter + _etprof(run, labels, source, parsed)
        if has_results and (run.is_test or run.profile):
            parsed.results.append(_result(run, place, source, parsed))
            if source.hints.ended_on_purpose and counter and not (run.rates or run.failure):
                _take_from_counter(parsed.results[-1], run, counter[0], source, parsed)
        elif run.profile:
            parsed.measurements += run.profile.measurements()
            parsed.findings.append(run.profile.finding())
            parsed.facts |= _case(run) | _profile_details(run.profile)
        dates = [date for date in (*run.marks.values(), run.date, run.counter[0][0] if run.counter else "") if date]
        if not parsed.measured_at and (times := read_times(dates[:1], source, parsed)):
            parsed.measured_at = to_datetime(times[0][0], times[1])
    if parsed.measurements and parsed.measured_at:
        parsed.facts["profiled_at"] = parsed.measured_at.isoformat()
    if not parsed.results and parsed.series and not parsed.measurements:
        parsed.facts[LOG_SET_FACT] = source.name
        message = (
            "HammerDB's transaction counter starts at 0 and includes the ramp-up. Add the run's log, or set a window."
        )
        parsed.findings.append(Finding("includes_ramp_up", "warning", message))


def _case(run: Run) -> Labels:
    dbms = _DBMS_NAMES.get(run.dbms.lower(), run.dbms.lower())
    case = {"workload": TOOL, "dbms": dbms, "users": str(run.users or ""), "async_clients": run.async_clients}
    return {name: value for name, value in case.items() if value}


def _profile_details(profile: Profile) -> Labels:
    calls = profile.procedures.get("neword", {}).get("calls")
    found = {"profiled_s": (profile.elapsed_ms or 0) / 1000, "profiled_new_orders": calls}
    return {name: f"{value:.12g}" for name, value in found.items() if value}


def _result(run: Run, place: int, source: Source, parsed: Parsed) -> Result:
    result = Result(str(place), _case(run), [], dict(run.details))
    if minutes := result.details.pop("minutes", None):
        result.details["runtime"] = f"{float(minutes) * 60:.10g}"
    if run.ramp_up_minutes is not None:
        result.details["ramp_time"] = f"{run.ramp_up_minutes * 60:.10g}"
    result.window = _span(run, "start", "end", source, parsed)
    if ramp_up := _span(run, "ramp-up", "start", source, parsed):
        parsed.events.append(Event("ramp-up", ramp_up.start, ramp_up.end, ramp_up.clock))
    if run.rates:
        result.measurements.append(Measurement("throughput", run.rates.nopm / 60, {"source": TOOL}))
        if run.rates.tpm:  # Oracle's is 0 when there were no AWR snapshots to take it from
            result.measurements.append(Measurement("database_transactions", run.rates.tpm / 60, {"source": TOOL}))
    profile = run.profile or run.etprof.totals
    if latencies := profile.measurements():
        result.measurements += latencies
        result.details |= _profile_details(profile)
        result.findings.append(profile.finding())
    result.findings += _findings(run, source)
    if run.failed_transactions:
        message = f"{run.failed_transactions} of HammerDB's transactions failed. The database's log has the cause."
        result.findings.append(Finding("failed_transactions", "warning", message))
    return result


def _take_from_counter(result: Result, run: Run, counter: Series, source: Source, parsed: Parsed) -> None:
    """A test that was ended early has no result of its own. The counter's samples after the ramp-up stand in."""
    start = read_times([run.marks.get("start", "")], source, parsed)
    if start is None or start[1] != counter.axis.clock or not (measured := counter.axis.seconds > start[0][0]).any():
        result.findings.append(unfinished(_NAME, source))
        return
    result.window = Window(float(start[0][0]), float(counter.axis.seconds[-1]), start[1])
    result.details["runtime"] = f"{result.window.end - result.window.start:.10g}"
    result.measurements.append(Measurement(counter.metric, float(counter.values[measured].mean()), {"source": TOOL}))
    if run.finished_early or not counter.values[measured].any():
        result.findings.append(_FINISHED_EARLY if run.finished_early else idle(_NAME))


def _findings(run: Run, source: Source) -> list[Finding]:
    if run.failure:
        return [failed(_NAME, run.failure)]
    if run.rates is None:
        has_stand_in = source.hints.ended_on_purpose and run.counter
        return [unfinished(_NAME, source)] if run.is_test and not has_stand_in else []
    if not run.rates.nopm:
        return [idle(_NAME)]
    if run.finished_early:
        return [_FINISHED_EARLY]
    if run.late_failure:
        return [Finding("late_failure", "warning", f"After the result, HammerDB reported: {run.late_failure[:300]}")]
    return []


def _span(run: Run, first: str, last: str, source: Source, parsed: Parsed) -> Window | None:
    times = read_times([run.marks.get(first, ""), run.marks.get(last, "")], source, parsed)
    if times is None or times[0][1] <= times[0][0]:
        return None
    return Window(float(times[0][0]), float(times[0][1]), times[1])


def _counter(run: Run, labels: Labels, source: Source, parsed: Parsed) -> list[Series]:
    samples = [sample for sample in run.counter if sample[0]] or run.counter
    if not samples:
        return []
    if len(samples) < len(run.counter):
        source.warn("Counter samples whose time is missing or cut off were left out.")
    times = read_times([stamp for stamp, _ in samples], source, parsed)
    axis = TimeAxis(*times) if times else untimed_axis(len(samples), source)
    return [Series("database_transactions", axis, np.array([value for _, value in samples]) / 60, dict(labels))]


def _etprof(run: Run, labels: Labels, source: Source, parsed: Parsed) -> list[Series]:
    times = read_times([run.etprof.start, *run.etprof.stamps], source, parsed)
    if times is None:
        return []
    axis = TimeAxis(times[0][1:], times[1], float(times[0][0]))
    return run.etprof.timeline.series(labels | {"operation": "neword"}, axis)


PARSER = Parser(TOOL, 1, _SIGNATURE, _read)
