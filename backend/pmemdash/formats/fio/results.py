"""Turn the jobs of one stage into a result: its case, parts and findings."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pmemdash.formats.base import Parsed, Result
from pmemdash.formats.fio import options as fio_options
from pmemdash.formats.fio.jobs import Job
from pmemdash.formats.fio.stages import Stage
from pmemdash.formats.source import Source
from pmemdash.metrics.fio_values import seconds
from pmemdash.metrics.labels import Labels, parse_size, spell_size
from pmemdash.metrics.records import Finding

ALL_CLIENTS = "All clients"
SIGNAL = re.compile(r"fio: terminating on signal (\d{1,3})")
STILL_RUNNING = "The last report was printed while fio was still running"
_SOURCE = {"source": "fio"}
_SECTOR = 512
_MAX_EXCESS = 0.05


@dataclass(slots=True)
class Run:
    """The last report of one run of fio, in any output format."""

    stages: list[Stage]
    version: str | None
    total: Job | None = None  # over all clients
    interruption: str | None = None


def stopped_by(signal: str) -> str:
    return f"fio was stopped by signal {signal}"


def add_results(runs: Iterable[Run], source: Source, parsed: Parsed) -> None:
    """Each stage of each run is a result."""
    results: list[tuple[Result, Stage]] = []
    for index, run in enumerate(runs):
        last = max((n for n, stage in enumerate(run.stages) if any(job.directions for job in stage.jobs)), default=0)
        for n, stage in enumerate(run.stages):
            place, interruption = f"{index}/{n}" if n else str(index), run.interruption if n >= last else None
            result = _stage_result(place, stage, interruption, bool(source.hints.ended_on_purpose))
            if run.version is not None:
                result.details["fio_version"] = run.version
                parsed.facts.setdefault("fio_version", run.version)
            if run.total and len(run.stages) == 1:
                result.measurements += run.total.measurements({**_SOURCE, "job": ALL_CLIENTS}, "total")
            results.append((result, stage))
    _tell_apart(results)
    parsed.results = [result for result, _ in results]
    for option in ("directory", "filename"):
        paths = {job.options.get(option) for _, stage in results for job in stage.jobs}
        if len(paths) == 1 and (path := paths.pop()):
            parsed.facts[option] = path
    for result in parsed.results:
        for finding in result.findings:
            source.warn(finding.message)


def _stage_result(place: str, stage: Stage, interruption: str | None, ended_on_purpose: bool) -> Result:
    result = Result(place, {"workload": "fio"}, [], window=stage.window)
    jobs = stage.jobs
    if any(job.sections is not None for job in jobs):
        result.case |= _printed_case(jobs)
    elif any(job.options for job in jobs):
        result.case |= fio_options.joint_case([_checked_case(job, result) for job in jobs])
        result.case["threads"] = str(_threads(jobs, result))
        result.details["ramp_time"] = f"{max(job.ramp_s for job in jobs):.10g}"
    else:
        result.case["job_name"] = _names(jobs)
    result.details["runtime"] = f"{_runtime_s(jobs):.10g}"
    for job, labels in zip(jobs, _part_labels(jobs), strict=True):
        result.measurements += job.measurements(labels)
    result.findings += _outcome(stage, interruption, ended_on_purpose)
    result.findings = list(dict.fromkeys(result.findings))
    return result


def _tell_apart(results: Sequence[tuple[Result, Stage]]) -> None:
    """Results of one file with the same labels are repeats, unless an option that is no label differs."""
    alike: dict[frozenset[tuple[str, str]], list[tuple[Result, Stage]]] = {}
    for result, stage in results:
        alike.setdefault(frozenset(result.case.items()), []).append((result, stage))
    for members in alike.values():
        if len(members) == 1:
            continue
        settings = [fio_options.joint_case([_other_options(job) for job in stage.jobs]) for _, stage in members]
        for option in sorted({option for setting in settings for option in setting}):
            if len({setting.get(option) for setting in settings}) > 1:
                for (result, _), setting in zip(members, settings, strict=True):
                    result.case[option] = setting.get(option, "-")


def _other_options(job: Job) -> Labels:
    """Where the output leaves options out, only a job's name can show that they differ."""
    return fio_options.others(job.options) if job.sections is None else {"job_name": job.name}


def _printed_case(jobs: Sequence[Job]) -> Labels:
    sections = [section for job in jobs for section in job.sections or [{}]]
    case = fio_options.joint_case([fio_options.printed_case(section) for section in sections])
    if not all("rw" in section for section in sections):
        case["job_name"] = _names(jobs)
    if all(job.members for job in jobs):
        case["threads"] = str(sum(job.members or 0 for job in jobs))
    return case


def _names(jobs: Sequence[Job]) -> str:
    return "+".join(sorted({job.name for job in jobs}))


def _runtime_s(jobs: Sequence[Job]) -> float:
    """The runtime that was asked for, if the jobs ran that long. Else the one measured."""
    measured = max(job.runtime_s for job in jobs)
    asked = max(seconds(job.options, "runtime") or 0.0 for job in jobs)
    return asked if abs(measured - asked) <= asked * 0.05 else measured


def _part_labels(jobs: Sequence[Job]) -> list[Labels]:
    totals = Counter((job.host, job.name) for job in jobs)
    seen: Counter[tuple[str | None, str]] = Counter()
    parts = []
    for job in jobs:
        labels = dict(_SOURCE)
        key = (job.host, job.name)
        seen[key] += 1
        if len(jobs) > 1:
            labels["job"] = f"{job.name}#{seen[key]}" if totals[key] > 1 else job.name
        if job.host:
            labels["target"] = job.host
        parts.append(labels)
    return parts


def _threads(jobs: Sequence[Job], result: Result) -> int:
    entries = Counter((job.host, job.group, job.name) for job in jobs)
    threads = 0
    for job in jobs:
        stated = job.numjobs if entries[job.host, job.group, job.name] == 1 else 1
        if job.threads_timed > stated:
            message = (
                f"fio reported at least {job.threads_timed} threads as the one job {job.name}, and recorded the "
                "options of only one of their sections. If the sections differ, correct the labels."
            )
            result.findings.append(Finding("labels_uncertain", "warning", message))
        threads += max(stated, job.threads_timed)
    return threads


def _checked_case(job: Job, result: Result) -> Labels:
    """fio records only the last value of an option that several [global] sections set, so check what can be."""
    case = fio_options.job_case(job.options)
    doubts = []
    sizes = job.request_sizes()
    # On the command line, kb_base holds only for the sizes after it.
    binary = fio_options.job_case(job.options | {"kb_base": "1024"}).get("bs", "")
    if sizes and all(size == parse_size(binary) for size in sizes):
        case["bs"] = binary
    stated = parse_size(case.get("bs", ""))
    if stated and sizes and job.operations > 1000:
        actual = round(sizes[0] / _SECTOR) * _SECTOR
        if abs(actual - stated) > stated * 0.2 and all(abs(size - actual) < actual * 0.005 for size in sizes):
            doubts.append(f"bs={case['bs']}, but its requests were {spell_size(actual)}, which is now its label")
            case["bs"] = spell_size(actual)
    pattern = case["rw"].partition(":")[0].removeprefix("rand")
    seen = set(job.directions) - {"mixed"} - ({"read"} if "verify" in case else set())
    if pattern in ("read", "write", "trim") and seen - {pattern}:
        doubts.append(f"rw={case['rw']}, but it did {' and '.join(sorted(seen))} I/O")
        case["rw"] += f" ({'+'.join(sorted(seen))})"
    for doubt in doubts:
        message = (
            f"The options recorded for job {job.name} say {doubt}. A job file with several [global] sections "
            "causes this. Check the other labels too."
        )
        result.findings.append(Finding("labels_uncertain", "warning", message))
    return case


def _outcome(stage: Stage, interruption: str | None, ended_on_purpose: bool) -> list[Finding]:
    findings = []
    jobs = stage.jobs
    if failed := [job for job in jobs if job.figure("error") or job.figure("total_err")]:
        code = failed[0].figure("error") or failed[0].figure("first_error")
        message = f"fio job {_names(failed)} failed with error {code:.0f}, so its figures do not count."
        findings.append(Finding("io_errors", "error", message))
    elif not any(job.directions for job in jobs):
        findings.append(Finding("no_io", "error", f"fio job {_names(jobs)} did no I/O, so there is no result."))
    if interruption is None and not (failed or ended_on_purpose) and any(_stopped_early(job) for job in jobs):
        interruption = "fio stopped before the end of its runtime"
    if interruption:
        measured = max(job.runtime_s for job in jobs)
        message = f"{interruption}. The figures cover the {measured:.4g} s that it measured."
        findings.append(Finding("interrupted", "warning", message))
    if not failed and (excess := _excess(jobs)) > _MAX_EXCESS:
        message = (
            f"Jobs that started together ran for different times, so their rates add up to {excess:.0%} more than "
            "their I/O over the whole run. Give them one runtime, with time_based."
        )
        findings.append(Finding("uneven_jobs", "warning", message))
    if stage.doubtful:
        message = (
            "Some job groups in this file ran at the same time, and it does not say which, so each is kept apart. "
            "Write stonewall=1 or new_group=1 in the job file, so that fio records it."
        )
        findings.append(Finding("job_order_unknown", "warning", message))
    return findings


def _excess(jobs: Sequence[Job]) -> float:
    busy = [job for job in jobs if job.operations]
    if not busy:
        return 0.0
    overall = sum(job.operations for job in busy) / max(job.runtime_s for job in busy)
    return sum(job.operations / job.runtime_s for job in busy) / overall - 1


def _stopped_early(job: Job) -> bool:
    if not fio_options.is_on(job.options, "time_based") or fio_options.may_end_early(job.options):
        return False
    return 0 < job.runtime_s < (seconds(job.options, "runtime") or 0.0) * 0.9
