"""fio's terse output, versions 2 to 5: a line for each job, with nothing to mark where one run ends."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pmemdash.formats.base import Parsed
from pmemdash.formats.documents import Json
from pmemdash.formats.fio import json_report, text_report
from pmemdash.formats.fio.jobs import Job
from pmemdash.formats.fio.options import Options
from pmemdash.formats.fio.printed import PrintedJob, grew_from, note_missing_options, read_as_better
from pmemdash.formats.fio.results import ALL_CLIENTS, SIGNAL, Run, add_results, stopped_by
from pmemdash.formats.fio.stages import find_stages
from pmemdash.formats.numbers import read_number
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.catalogue import percentile_metric

_START = re.compile(r'^[ \t]{0,40}"?(?:[345]"?([;,\t|]) ?"?fio[- ]|2(;)[^;\n]{0,256};\d+;\d+;\d+;)', re.I | re.M)
_SLOT = re.compile(r"\d%=\d")
# Between 2.16 and 2.99, fio works out a job's share of its group by dividing KiB by bytes.
_SHARE_OF_BYTES = re.compile(r"fio-2\.(?:1[6-9]|2[01])(?!\d)")
# Places within a direction's fields.
_KIB, _KIB_PER_S, _IOPS, _RUNTIME, _SLAT, _CLAT, _SLOTS, _LAT, _SHARE, _MEAN_KIB = 0, 1, 2, 3, 4, 8, 12, 32, 38, 39
_WIDTH, _WIDTH_V5 = 41, 47
_CPU_AND_DISTRIBUTIONS = 34
_DISK_WIDTH = 9


@dataclass(frozen=True, slots=True)
class _Line:
    job: PrintedJob
    version: str | None
    disks: tuple[str, ...]  # the same on each line of a report; empty if absent or idle
    group_rates: dict[str, float]  # by direction, the whole group's bytes a second; 0 if the job had all of them
    signal: str | None


def _recognises(text: str) -> bool:
    return _START.search(text) is not None and (_SLOT.search(text) is not None or ";fio-" in text)


def _read(source: Source, parsed: Parsed) -> None:
    if read_as_better([json_report.PARSER, text_report.PARSER], source, parsed):
        return
    reports: list[list[_Line]] = []
    totals: dict[int, Job] = {}
    cut = False
    for line in _lines(source):
        if line is None:
            cut = True
        elif line.job.name == ALL_CLIENTS and _gather_clients(reports, line.job):
            totals[id(reports[-1])] = line.job
        elif reports and id(reports[-1]) not in totals and _same_report(reports, line):
            reports[-1].append(line)
        else:
            reports.append([line])
    runs = []
    for report in _finals(reports, source):
        stages = find_stages([line.job for line in report], None)
        whole = [stage for stage in stages if not _lacks_jobs(report, stage.jobs)]
        if len(whole) < len(stages):
            source.warn("A job group was left out: by the shares of its bandwidth, some of its lines are missing.")
        signal = report[0].signal
        if whole:
            runs.append(Run(whole, report[0].version, totals.get(id(report)), stopped_by(signal) if signal else None))
    if not runs:
        raise source.nothing_found("job group" if reports or not cut else "line")
    add_results(runs, source, parsed)
    note_missing_options(parsed, "the options of a job, such as rw and iodepth")
    if max(Counter(frozenset(result.case.items()) for result in parsed.results).values()) > 1:
        source.warn(
            "Several lines have the same job name, and nothing shows that they ran together, so they were read as "
            "repeats. If their options differ, add labels. If they are clones, run fio with group_reporting. With "
            "--status-interval and a ramp, only the last is a result."
        )
    elif any(not _known_apart(*pair) for pair in pairwise(reports)):
        source.warn("Nothing shows whether the jobs of this file ran together, so each is a result of its own.")


def _lines(source: Source) -> Iterator[_Line | None]:
    """None stands for a last line that is cut off."""
    signal = None
    seen = set()
    for first, text in source.chunks():
        for number, raw in enumerate(text.split("\n"), first):
            if match := SIGNAL.search(raw):
                signal = match[1]
            if (start := _START.match(raw)) is None or raw in seen:
                continue
            try:
                cells = next(csv.reader([raw.strip()], delimiter=start[1] or start[2], skipinitialspace=True))
                line = _line([cell.strip() for cell in cells], signal)
            except (csv.Error, IndexError, ValueError):
                if text.endswith("\n"):
                    source.skip(number)
                else:
                    source.warn_cut("line")
                    yield None
            else:
                seen.add(raw)
                signal = None
                yield line


def _number(cell: str) -> float:
    value = read_number(cell.removesuffix("%").replace(",", "."))
    if value is None and "nan" not in cell.lower() and "inf" not in cell.lower():
        raise ValueError(cell)
    return value or 0.0


def _count(cell: str) -> int:
    """Plain digits only: a mark that groups them could as well be a decimal mark."""
    if not cell.isdecimal():
        raise ValueError(cell)
    return int(_number(cell))


def _line(cells: list[str], signal: str | None) -> _Line:
    named = 1 if cells[0] == "2" else 2
    width = _WIDTH_V5 if cells[0] == "5" else _WIDTH
    at = next((place for place, cell in enumerate(cells) if _SLOT.search(cell)), 0) - _SLOTS
    if at < named + 3:
        raise ValueError("no percentile slots")
    name = ";".join(cells[named : at - 2])
    job = PrintedJob({"jobname": name, "groupid": _number(cells[at - 2]), "error": _number(cells[at - 1])}, {})
    group_rates = {}
    for direction in ("read", "write") if cells[0] == "3" else ("read", "write", "trim"):
        if direction == "trim" and not _SLOT.search(cells[at + _SLOTS]):
            break
        fields = cells[at : at + width]
        job.report[direction] = _direction(fields, direction, job)
        if share := _number(fields[_SHARE]):
            rate = _number(fields[_MEAN_KIB]) * 1024 * 100 / share if share < 100 else 0.0
            if _SHARE_OF_BYTES.match(cells[1]) and rate > 900 * 1024 * _number(fields[_KIB_PER_S]):
                rate /= 1024
            group_rates[direction] = rate
        at += width
    if _SLOT.search(cells[at + _SLOTS]):  # unified_rw_reporting=both repeats the directions as one
        at += width
    at += _CPU_AND_DISTRIBUTIONS
    if not cells[at - 1].endswith("%"):
        raise ValueError("fields are missing")
    disks_from = at
    while len(cells) >= at + _DISK_WIDTH and cells[at + _DISK_WIDTH - 1].endswith("%"):
        at += _DISK_WIDTH
    disks = tuple(cell for cell in cells[disks_from:at] if cell[:1].isdigit())
    if len(cells) >= at + 2 and cells[at].isdecimal() and cells[at + 1].isdecimal():  # with continue_on_error
        job.report |= {"total_err": _number(cells[at]), "first_error": _number(cells[at + 1])}
    job.sections = [_counted_options(job)]
    busy = any(cell.isdecimal() and cell != "0" for cell in disks)
    version = None if named == 1 else cells[1][len("fio-") :]
    return _Line(job, version, disks if busy else (), group_rates, signal)


def _direction(fields: list[str], direction: str, job: PrintedJob) -> Json:
    """Latencies are in microseconds, and all but the means are rounded down to whole ones."""
    kib, iops, runtime = (_count(fields[at]) for at in (_KIB, _IOPS, _RUNTIME))
    block: Json = {"io_bytes": kib * 1024, "iops": iops, "runtime": runtime}
    for kind, at in (("slat", _SLAT), ("clat", _CLAT), ("lat", _LAT)):
        block[f"{kind}_ns"] = {"max": _number(fields[at + 1]) * 1000, "mean": _number(fields[at + 2]) * 1000}
    job.steps[direction, "latency_max"] = 1e-6
    table = block["clat_ns"]["percentile"] = {}
    for slot in fields[_SLOTS:_LAT]:
        percent, value = map(_number, slot.split("%="))
        if percent and (value or block["clat_ns"]["mean"]):
            figure = (direction, percentile_metric(percent))
            table[str(percent)], job.steps[figure] = (value or 1) * 1000, 1e-6
            if not value:
                job.below.add(figure)
    return block


def _counted_options(job: Job) -> Options:
    """`bs`, where bytes over requests is one power of two, so that runs of unlike sizes are not taken for repeats."""
    sizes = set()
    for block in job.directions.values():
        rate, iops = block["io_bytes"] / block["runtime"] * 1000, block["iops"]
        size = 2 ** round(math.log2(rate / (iops + 0.5))) if rate >= 512 and iops >= 10 else 0
        sizes.add(size if size and iops * 0.998 <= rate / size <= (iops + 1) * 1.002 else 0)
    return {"bs": str(max(sizes))} if len(sizes) == 1 and max(sizes) >= 512 else {}


def _rate(jobs: Sequence[Job], direction: str) -> float:
    """As fio works out a group's bandwidth."""
    blocks = [job.directions[direction] for job in jobs if direction in job.directions]
    return float(sum(b["io_bytes"] for b in blocks) / max(b["runtime"] for b in blocks) * 1000) if blocks else 0.0


def _same_report(reports: list[list[_Line]], line: _Line) -> bool:
    """Whether a line belongs to the last report. Jobs are added up only where it proves that they ran together."""
    report, last = reports[-1], reports[-1][-1]
    if line.version != last.version or line.job.group < last.job.group or line.signal:
        return False
    if line.disks and last.disks and line.disks != last.disks:
        return False
    if line.job.group > last.job.group:
        return True
    for direction in sorted(line.group_rates.keys() & last.group_rates.keys()):
        own, other = line.group_rates[direction], last.group_rates[direction]
        if own and other and not math.isclose(own, other, rel_tol=1e-4):
            return False
        group = [one.job for one in (*report, line) if one.job.group == line.job.group]
        if own or other or not line.disks or line.job.name == last.job.name:
            return max(own, other) >= 0.97 * _rate(group, direction)
    # The disks are sampled four times a second, so the last two reports of --status-interval can share them.
    follows = len(reports) > 1 and len(reports[-2]) == len(report) and line.job.name == report[0].job.name
    follows = follows and grew_from([one.job for one in reports[-2]], [one.job for one in report], 0.5)
    return bool(line.disks and last.disks) and not (follows and grew_from([report[0].job], [line.job], 0.0))


def _known_apart(earlier: list[_Line], later: list[_Line]) -> bool:
    one, other = earlier[-1], later[0]
    shared = one.group_rates.keys() & other.group_rates.keys()
    return bool(one.job.group != other.job.group or (one.disks and other.disks) or shared)


def _lacks_jobs(report: list[_Line], jobs: list[Job]) -> bool:
    stated = [rate for line in report if line.job.group == jobs[0].group for rate in line.group_rates.items()]
    highest = dict(sorted(stated))
    return any(rate > 1.03 * _rate(jobs, direction) + 2048 for direction, rate in highest.items())


def _gather_clients(reports: list[list[_Line]], total: Job) -> bool:
    """Make one report of the servers' reports that add up to this total."""
    left = _bytes(total)
    for count, report in enumerate(reversed(reports), 1):
        left -= sum(_bytes(line.job) for line in report)
        if abs(left) <= _bytes(total) * 1e-3:
            reports[-count:] = [[line for one in reports[-count:] for line in one]]
            return True
        if left < 0:
            break
    return False


def _bytes(job: Job) -> float:
    return float(sum(block["io_bytes"] for block in job.directions.values()))


def _finals(reports: list[list[_Line]], source: Source) -> list[list[_Line]]:
    """Without the interim reports of --status-interval. The last of a run may follow the one before at once."""
    finals: list[list[_Line]] = []
    in_series = False
    for report in reports:
        earlier = [line.job for line in finals[-1]] if finals else []
        in_series = bool(earlier) and grew_from(earlier, [line.job for line in report], 0.0 if in_series else 0.5)
        if in_series:
            finals.pop()
            source.warn(
                "The lines carry no time and each report is longer than the last, so they were read as one run with "
                "--status-interval. If they are separate runs, save each to its own file."
            )
        finals.append(report)
    return finals


PARSER = Parser("fio-terse", 1, _recognises, _read)
