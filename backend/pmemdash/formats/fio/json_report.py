"""fio's JSON and json+ reports, from 2.1 on: `fio --output-format=json+`.

Each set of jobs that ran together is one result, with rates, request size, mean latencies and percentiles for every
job and direction.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pmemdash.formats import documents
from pmemdash.formats.base import Parsed, ParseError
from pmemdash.formats.clocks import UTC_OFFSET_FACT, is_epoch
from pmemdash.formats.documents import Broken, Document, Json, mapping, mappings, number
from pmemdash.formats.fio import options as fio_options
from pmemdash.formats.fio.jobs import Job
from pmemdash.formats.fio.results import ALL_CLIENTS, SIGNAL, STILL_RUNNING, Run, add_results, stopped_by
from pmemdash.formats.fio.stages import find_stages
from pmemdash.formats.source import Parser, Source

_KEY = "fio version"
_OPENER = re.compile(r'\{\s*"fio version"')
_JOBS = re.compile(r'"(?:jobs|client_stats)"\s*:\s*')
_NOT_A_NUMBER = re.compile(r'(?<=" : )-?(?:nan|inf)\b')
_TIME_OF_DAY = re.compile(r"\w{3} \w{3} +(\d\d?) (\d\d):(\d\d):(\d\d) \d{4}")
_NO_ESTIMATE = 2**31 - 1  # the `eta` of any report in fio's first two seconds, even the final one


@dataclass(slots=True)
class _Report:
    """One JSON document."""

    value: Json
    jobs: list[Job] = field(default_factory=list)
    total: Job | None = None
    signal: str | None = None

    @property
    def printed(self) -> float | None:
        moments = ((number(self.value.get("timestamp_ms")) or 0) / 1000, number(self.value.get("timestamp")) or 0)
        return next(filter(is_epoch, moments), None)

    @property
    def unfinished(self) -> bool:
        return any(0 < job.figure("eta") < _NO_ESTIMATE for job in self.jobs)

    @property
    def elapsed_s(self) -> float:
        """Since fio started, rounded up."""
        return max(job.figure("elapsed") for job in self.jobs)


def _recognises(text: str) -> bool:
    return '"fio version"' in text or '\\"fio version\\"' in text


def _read(source: Source, parsed: Parsed) -> None:
    reports = _final_reports(source)
    add_results(map(_run, reports), source, parsed)
    first = reports[0]
    if first.printed is not None:
        parsed.measured_at = datetime.fromtimestamp(first.printed, UTC)
        if (offset := _utc_offset_s(str(first.value.get("time")), parsed.measured_at)) is not None:
            parsed.facts[UTC_OFFSET_FACT] = str(offset)


def _run(report: _Report) -> Run:
    # A client stamps its report when it starts, and fio otherwise when it ends.
    stages = find_stages(report.jobs, None if "client_stats" in report.value else report.printed)
    run = Run(stages, str(report.value[_KEY]).removeprefix("fio-"), report.total)
    if report.signal:
        run.interruption = stopped_by(report.signal)
    elif report.unfinished and not any(job.figure("error") for job in report.jobs):
        run.interruption = STILL_RUNNING
    return run


def _utc_offset_s(local: str, moment: datetime) -> int | None:
    """fio prints one moment twice, as local and as epoch time, which gives the machine's zone."""
    if (match := _TIME_OF_DAY.match(local)) is None:
        return None
    day, hour, minute, second = map(int, match.groups())
    offset = (hour - moment.hour) * 3600 + (minute - moment.minute) * 60 + second - moment.second
    if day != moment.day:
        offset += 86400 if offset < 0 else -86400
    return round(offset / 900) * 900


def _final_reports(source: Source) -> list[_Report]:
    """The last report of each run of fio in the file."""
    reports: list[_Report] = []
    seen: dict[tuple[float | None, float], list[Json]] = {}
    for report in _reports(source):
        twins = seen.setdefault((report.printed, sum(job.operations for job in report.jobs)), [])
        if report.value in twins:
            continue
        twins.append(report.value)
        if reports and _continues(reports[-1], report, source):
            earlier = reports.pop()
            seen[earlier.printed, sum(job.operations for job in earlier.jobs)].remove(earlier.value)
            report.signal = report.signal or earlier.signal
        reports.append(report)
    return reports


def _reports(source: Source) -> Iterator[_Report]:
    signal = None
    fault: ParseError | None = None
    found = False
    for item in documents.scan(source.chunks(), rescue=_OPENER, repair=_mend):
        values: list[Json] = []
        if isinstance(item, Document):
            values = list(documents.find(item.value, _KEY))
        elif isinstance(item, Broken):
            values, error = _salvage(item, source)
            fault = fault or error
        elif match := SIGNAL.search(item):
            signal = match[1]
        for value in values:
            report = _report(value)
            if report.jobs:
                report.signal, signal, found = signal, None, True
                yield report
    if not found:
        raise fault or ParseError("fio's report lists no job, so none ran. Read fio's messages in the file")


def _mend(text: str) -> str:
    return _NOT_A_NUMBER.sub("null", text) if "nan" in text or "inf" in text else text


def _salvage(broken: Broken, source: Source) -> tuple[list[Json], ParseError | None]:
    """Some of a report's jobs would add up to a wrong total, so it counts only if its list of jobs is whole."""
    if not _recognises(broken.text):
        return [], None
    fault = "is cut off" if broken.cut else f"is damaged ({broken.cause})"
    if (value := documents.close_after(broken.text, _JOBS)) and _KEY in value:
        source.warn(f"fio's JSON {fault} at line {broken.line}, after its last job. All jobs were read.")
        return [value], None
    source.warn(f"A report that {fault} at line {broken.line} was left out.")
    return [], ParseError(f"fio's JSON {fault} before the end of its jobs. Copy the whole file again", broken.line)


def _report(value: Json) -> _Report:
    report = _Report(value)
    shared = value.get("global options")
    entries = mappings(value.get("jobs")) or mappings(value.get("client_stats"))
    remote = "client_stats" in value
    by_host = {_address(section): section for section in mappings(shared)}
    ports: dict[str, set[str]] = {}
    for host, port in map(_address, entries):
        ports.setdefault(host, set()).add(port)
    own: dict[tuple[str | None, str], Json] = {}
    for entry in entries:
        job = Job(entry, {})
        if remote and job.name == ALL_CLIENTS:
            report.total = job
            continue
        if remote and entry.get("hostname"):
            host, port = _address(entry)
            job.host = host if len(ports[host]) == 1 else f"{host}:{port}"
        # A server sends the options of a section once, for the first of its clones.
        section = own[job.host, job.name] = mapping(entry.get("job options")) or own.get((job.host, job.name), {})
        job.options = fio_options.merge(by_host.get(_address(entry), mapping(shared)), section)
        report.jobs.append(job)
    if remote and len(latest := _latest_entries(report.jobs)) < len(report.jobs):
        report.jobs, report.total = latest, None
    return report


def _address(entry: Json) -> tuple[str, str]:
    return str(entry.get("hostname")), str(entry.get("port"))


def _latest_entries(jobs: list[Job]) -> list[Job]:
    """With --status-interval, a client lists every interim report of its servers in the one document."""
    by_name: dict[tuple[str | None, float, str], list[Job]] = {}
    for job in jobs:
        by_name.setdefault((job.host, job.group, job.name), []).append(job)
    latest: list[Job] = []
    for entries in by_name.values():
        last = entries[-1]
        grouped = fio_options.is_on(last.options, "group_reporting") or last.threads_timed > 1
        size = 1 if grouped else last.numjobs
        grew = last.runtime_s - min(job.runtime_s for job in entries) > 0.5
        latest += entries[-size:] if grew and len(entries) % size == 0 else entries
    return latest


def _continues(earlier: _Report, later: _Report, source: Source) -> bool:
    """Whether two reports come from one run with --status-interval. Each of those counts from its start."""
    if [(job.name, job.options) for job in earlier.jobs] != [(job.name, job.options) for job in later.jobs]:
        return False
    pairs = list(zip(earlier.jobs, later.jobs, strict=True))
    grew_s = max(new.runtime_s - old.runtime_s for old, new in pairs)
    cumulative = all(_could_grow(old, new) for old, new in pairs)
    if earlier.printed is None or later.printed is None:
        if follows := cumulative and grew_s > 0.9:
            source.warn(
                "The reports carry no time and each is longer than the last, so they were read as one run with "
                "--status-interval. If they are separate runs, save each to its own file."
            )
        return follows
    running_s = max(later.elapsed_s - 1, *(job.runtime_s for job in later.jobs))
    if not later.printed - running_s <= earlier.printed <= later.printed:
        return False
    # The counts start again when the ramp ends.
    in_ramp = earlier.elapsed_s < later.elapsed_s and any(job.figure("eta") for job in earlier.jobs)
    return cumulative or in_ramp


def _could_grow(old: Job, new: Job) -> bool:
    rate = new.operations / new.runtime_s if new.runtime_s else 0.0
    return -1 <= new.operations - old.operations <= 10 * rate * (new.runtime_s - old.runtime_s + 0.002) + 1


PARSER = Parser("fio", 1, _recognises, _read)
