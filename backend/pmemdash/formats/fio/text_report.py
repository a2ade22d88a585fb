"""fio's normal output, from 2.1 on: which lines belong to which run, and which report of a run is its result."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from pmemdash.formats import clocks
from pmemdash.formats.base import Parsed, ParseError
from pmemdash.formats.fio import json_report
from pmemdash.formats.fio.jobs import Job
from pmemdash.formats.fio.options import Options
from pmemdash.formats.fio.printed import grew_from, note_missing_options, read_as_better
from pmemdash.formats.fio.results import ALL_CLIENTS, SIGNAL, STILL_RUNNING, Run, add_results, stopped_by
from pmemdash.formats.fio.stages import find_stages
from pmemdash.formats.fio.text_job import TextJob, quantity
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.records import Finding, Window

_FLAGS = re.IGNORECASE | re.ASCII
_SIGNATURE = re.compile(r": +\((?:groupid=\d+, +jobs=\d+\): +err=|g=\d+\): +rw=)", _FLAGS)
_SECTION = re.compile(r"(.+?): \(g=(\d{1,9})\): rw=(\w+), bs=(.+?), ioengine=([^,]+), iodepth=(\d{1,9})", _FLAGS)
_RANGE = re.compile(r"([\d.]+ ?[a-z]{0,3}) ?- ?([\d.]+ ?[a-z]{0,3})", _FLAGS)
_HEADING = re.compile(
    r"(.*?): \(groupid=(\d{1,9}), jobs=(\d{1,9})\): err= ?(-?\d{1,9})(?:.*?: pid=(\d+)(?:: (.*))?|[ :].*)", _FLAGS
)
_VERSION = re.compile(r"fio[- ](\d[\w.+-]*)$", _FLAGS)
_SERVER = re.compile(r"hostname=.*, be=\d.*, fio=(?:fio-)?([^,]+)", _FLAGS)
_STARTING = re.compile(r"Starting (\d{1,9}) (?:thread|process)\w*(?: and (\d{1,9}) process)?", _FLAGS)
_FAILURE = re.compile(r"fio: pid=\d+, err=(\d{1,9})/", _FLAGS)
_HOST_PREFIX = re.compile(r"^(?:<[^<> ]+> ?|> ?)+")
_PROGRESS = re.compile(r"Jobs: \d+ \(f=\d+\)(?:.*\[eta [^\]]*\])? ?")
_CTIME = re.compile(r"\w{3} (\w{3} \d\d?) (\d\d:\d\d:\d\d) (\d{4})")
_LONGEST_LINE = 2000


@dataclass(slots=True)
class _Output:
    """What one start of fio printed. Pasted reports may lack everything but `reports`."""

    sections: dict[int, list[tuple[str, Options]]] = field(default_factory=dict)  # by group
    version: str | None = None
    threads: int = 0
    starts: int = 0  # in client/server output, one for each server
    remote: bool = False
    signal: str | None = None
    error: int = 0
    message: str = ""  # fio's first complaint
    reports: list[list[TextJob]] = field(default_factory=list)
    closed: bool = True  # the last report reached its summary

    def add(self, job: TextJob) -> None:
        last = None if self.closed else self.reports[-1][-1]
        if last is None or (not self.threads and last.time != job.time) or job.group < last.group:
            self.reports.append([])
        self.reports[-1].append(job)
        self.closed = False


def _recognises(text: str) -> bool:
    return _SIGNATURE.search(text) is not None


def _read(source: Source, parsed: Parsed) -> None:
    if read_as_better([json_report.PARSER], source, parsed):
        return
    runs: list[Run] = []
    seen: set[str] = set()
    message = ""
    for output in _outputs(source):
        message = message or output.message
        finals = list(_final_reports(output, source))
        if not finals:
            source.warn(f"A run of fio that has no whole report was left out. {output.message}".strip())
        for report, interruption in finals:
            run = _run(report, output, interruption)
            if (key := repr([(job.pid, job.time, job.report) for job in report])) not in seen:
                seen.add(key)
                runs.append(run)
                _date(run, report[-1].time, output, source, parsed)
    if not runs:
        raise ParseError(f"fio's output holds no whole report. {message or 'It may have been cut off'}")
    add_results(runs, source, parsed)
    note_missing_options(parsed, "direct, sync or size")
    order = "The job groups are taken to have run in turn. fio's text does not show if new_group ran them together."
    for result, count in zip(parsed.results, (len(run.stages) for run in runs for _ in run.stages), strict=True):
        if count > 1:
            result.findings.append(Finding("job_order_assumed", "info", order))


def _lines(source: Source) -> Iterator[str]:
    for _, text in source.chunks():
        for raw in text.split("\n"):
            line = _HOST_PREFIX.sub("", " ".join(raw[-_LONGEST_LINE:].split()))
            if progress := _PROGRESS.match(line):
                line = line[progress.end() :]
            if line:
                yield line


def _outputs(source: Source) -> Iterator[_Output]:
    output, job = _Output(), None
    for line in _lines(source):
        section = _SECTION.match(line) if "(g=" in line.lower() else None
        server, version, starting = _SERVER.match(line), _VERSION.match(line), _STARTING.match(line)
        if section or server or version or starting:
            if output.reports or (not output.remote and (output.starts or (output.version and not starting))):
                if output.reports or output.sections:
                    yield output
                output, job = _Output(), None
            if section:
                output.sections.setdefault(int(section[2]), []).append((section[1], _options(section)))
            elif starting:
                output.threads += int(starting[1]) + int(starting[2] or 0)
                output.starts += 1
            elif named := server or version:
                output.version, output.remote = named[1], output.remote or server is not None
        elif "(groupid=" in line.lower() and (heading := _HEADING.fullmatch(line)):
            name, group, members, error, pid, time = heading.groups("")
            if job is not None:
                job.whole = True
            job = TextJob(name, int(group), int(members), int(error), pid, time)
            output.remote |= name == ALL_CLIENTS
            output.add(job)
        elif line.lower().startswith("run status group"):
            if job is not None:
                job.whole = True
            output.closed, job = True, None
        elif signal := SIGNAL.search(line):
            output.signal = signal[1]
        elif line.startswith("fio: "):
            output.message = output.message or line[:200]
            if failure := _FAILURE.match(line):
                output.error = int(failure[1])
        elif job is not None:
            job.take(line)
    if output.reports or output.sections:
        yield output


def _options(section: re.Match[str]) -> Options:
    options = {"rw": section[3].lower(), "ioengine": section[5], "iodepth": section[6]}
    ranges = [(_size(low), _size(high)) for low, high in _RANGE.findall(section[4])]
    pattern = options["rw"].removeprefix("rand")
    used = {"read": ranges[:1], "write": ranges[1:2], "trim": ranges[2:], "rw": ranges[:2]}.get(pattern) or ranges
    if len(set(used)) == 1:
        ranges = used[:1]
    if any(low != high for low, high in used):
        options["bsrange"] = ",".join(f"{low}-{high}" for low, high in ranges)
    elif ranges:
        options["bs"] = ",".join(low for low, _ in used[: len(ranges)])
    return options


def _size(text: str) -> str:
    """In bytes, or as printed if that was rounded."""
    size = quantity(text, binary=not text.lower().endswith("b"))
    return str(int(size)) if size is not None and (size % 512 == 0 or "." not in text) else text


def _final_reports(output: _Output, source: Source) -> Iterator[tuple[list[TextJob], str | None]]:
    """The reports that are results, each with the reason why it is not a full one, if it is not."""
    interruption = stopped_by(output.signal) if output.signal else None
    reports = _over_servers(output) if output.remote and output.threads else output.reports
    finals: list[list[TextJob]] = []
    for report in reports:
        continues = bool(finals) and _continues(finals[-1], report, output)
        kept = _whole_groups(report, output, source, ends_file=report is reports[-1] and not output.closed)
        if continues and len(kept) < len(report):
            interruption = interruption or STILL_RUNNING
        elif continues:
            finals[-1] = kept
        elif kept:
            finals.append(kept)
    for index, report in enumerate(finals):
        if index:  # the top of the output describes only its first run
            output.sections, output.error = {}, 0
        yield report, interruption if report is finals[-1] else None


def _over_servers(output: _Output) -> list[list[TextJob]]:
    """Each server reports for itself, and with --status-interval more than once."""
    jobs = [job for report in output.reports for job in report if job.name != ALL_CLIENTS]
    totals = [job for report in output.reports for job in report if job.name == ALL_CLIENTS]
    if sum(job.members for job in jobs) > output.threads:
        jobs, totals = list({(job.name, job.group, job.pid): job for job in jobs}.values()), []
    if sum(job.members for job in jobs) < output.threads and not output.error:
        return [totals[-1:]] if totals else []
    output.closed = True
    return [jobs + [total for total in totals[-1:] if total.whole]] if jobs else []


def _continues(earlier: list[TextJob], later: list[TextJob], output: _Output) -> bool:
    """The reports of one run with --status-interval name the same processes."""
    if not {job.pid for job in earlier} & {job.pid for job in later}:
        return False
    return bool(output.threads) or grew_from(_jobs(earlier, output), _jobs(later, output), 0.5)


def _whole_groups(report: list[TextJob], output: _Output, source: Source, *, ends_file: bool) -> list[TextJob]:
    """Some of a group's jobs would add up to a wrong total, so a group counts only if all of them are there."""
    lost = {job.group for job in report if job.damaged}
    if lost:
        source.warn("A job group was left out, because a line of its rates is damaged.")
    if ends_file or (output.remote and not report[-1].whole):
        last = report[-1]
        threads = sum(job.members for job in report)
        if not last.whole or threads < output.threads:
            lost.add(last.group)
            source.warn_cut("job group")
        elif not output.threads and last.name != ALL_CLIENTS:
            source.warn("The report lacks fio's first and last lines, so some of its jobs may be missing.")
    return [job for job in report if job.group not in lost]


def _jobs(report: list[TextJob], output: _Output) -> list[Job]:
    jobs: list[Job] = []
    for group, members in groupby(sorted(report, key=lambda job: job.group), lambda job: job.group):
        entries, listed = list(members), output.sections.get(group, [])
        by_name: dict[str, list[Options]] = {}
        for name, options in listed:
            by_name.setdefault(name, []).append(options)
        grouped = len({job.name for job in entries}) == 1
        for job in entries:
            # With group_reporting, one entry has the name of the group's first section and the figures of all.
            sections = [options for _, options in listed] if grouped and job.members > 1 else by_name.get(job.name, [])
            jobs.append(job.finish([dict(kind) for kind in dict.fromkeys(tuple(one.items()) for one in sections)]))
    return jobs


def _run(report: list[TextJob], output: _Output, interruption: str | None) -> Run:
    parts = [job for job in report if job.name != ALL_CLIENTS]
    total = report[-1].finish([]) if parts and report[-1].name == ALL_CLIENTS else None
    jobs = _jobs(parts or report, output)
    if not parts:
        jobs[0].members = None  # it counts reports, and not threads
    # A job that made no request is not in the report.
    reported = {job.group for one in output.reports for job in one}
    absent = sorted(output.sections.keys() - reported) if output.closed else []
    if output.error and not absent and not any(job.figure("error") for job in jobs):
        for job in jobs:
            job.report["error"] = output.error
    jobs += _jobs([TextJob(output.sections[group][0][0], group, 0, output.error) for group in absent], output)
    return Run(find_stages(jobs, None), output.version, total, interruption)


def _date(run: Run, time: str, output: _Output, source: Source, parsed: Parsed) -> None:
    """A report is stamped when it is printed. The ramps are unknown, so only a lone stage has a window."""
    if (match := _CTIME.fullmatch(time)) is None:
        return
    stamps = clocks.split_stamps([f"{match[1]} {match[3]} {match[2]}"])
    if not clocks.readable(stamps).all():
        return
    try:
        wall = clocks.wall_seconds(stamps, source)
    except ParseError:
        return
    seconds, clock = clocks.to_clock(wall, stamps, source, parsed)
    end, stage = float(seconds[0]), run.stages[0]
    parsed.measured_at = parsed.measured_at or clocks.to_datetime(end, clock)
    if len(run.stages) == 1 and not output.remote and 0 < stage.duration_s < end:
        stage.window = Window(end - stage.duration_s, end, clock)


PARSER = Parser("fio-text", 1, _recognises, _read)
