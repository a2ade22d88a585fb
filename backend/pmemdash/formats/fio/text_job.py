"""The block of lines that fio's normal output has for one job or group."""

import re
from dataclasses import dataclass
from statistics import median

from pmemdash.formats.documents import Json
from pmemdash.formats.fio.jobs import LATENCY_MEANS
from pmemdash.formats.fio.options import Options
from pmemdash.formats.fio.printed import PrintedJob
from pmemdash.metrics.catalogue import percentile_metric

_NUMBER = r"\d{1,20}(?:[.,]\d{1,9})?"
_AMOUNT = rf"{_NUMBER} ?[a-z]{{0,5}}"
_FLAGS = re.IGNORECASE | re.ASCII
_QUANTITY = re.compile(rf"({_NUMBER}) ?([kmgtp]?)(i?)(bit|b|)", _FLAGS)
_NEW_RATES = re.compile(
    rf"(?P<direction>read|write|trim|mixed) ?: IOPS=(?P<iops>{_AMOUNT}), BW=(?P<bw>{_AMOUNT})(?:/s)? "
    rf"\((?P<other_bw>{_AMOUNT})(?:/s)?\) ?\((?P<io>{_AMOUNT})/(?P<runtime>\d{{1,12}})msec\)",
    _FLAGS,
)
_OLD_RATES = re.compile(
    rf"(?P<direction>read|write|trim|mixed) ?: io= ?(?P<io>{_AMOUNT}) ?, bw= ?(?P<bw>{_AMOUNT}) ?/s, "
    rf"iops= ?(?P<iops>{_AMOUNT}) ?, runt= ?(?P<runtime>\d{{1,12}})msec",
    _FLAGS,
)
_ANY_RATES = re.compile(r"(?:read|write|trim|mixed) ?: (?:IOPS|io)=", _FLAGS)
_LATENCY = re.compile(
    rf"([sc]?lat|sync) \(([num])sec\): min= ?{_AMOUNT} ?, max= ?({_AMOUNT}) ?, avg= ?({_NUMBER}), ", _FLAGS
)
_TABLE = re.compile(r"(c?lat) percentiles \(([num])sec\)", _FLAGS)
_PERCENTILE = re.compile(rf"({_NUMBER})th=\[ ?(\d{{1,20}})\]", _FLAGS)
_ISSUED = re.compile(
    r"issued[ a-z]{0,6}: total=(?:r=)?(\d{1,20})[,/](?:w=)?(\d{1,20})[,/](?:d=)?(\d{1,20})(?:,(\d{1,20}))?,? short",
    _FLAGS,
)
_ERRORS = re.compile(r"errors ?: total=(\d{1,20}), first_error=(\d{1,9})", _FLAGS)
_NANOSECONDS = {"n": 1.0, "u": 1e3, "m": 1e6}
_COUNTED = ("read", "write", "trim")


@dataclass(frozen=True, slots=True)
class _Rates:
    """A direction's first line, as printed."""

    iops: str
    bandwidths: list[str]
    io: str
    old: bool  # before 2.17, when KB meant 1024 bytes


def quantity(text: str, *, binary: bool = False) -> float | None:
    """`16.4k`, `531MiB` or `80Mbit`, in ones or bytes. `binary` is for the old layout, which never writes the `i`."""
    if (match := _QUANTITY.fullmatch(text.strip())) is None:
        return None
    power = "kmgtp".index(match[2].lower()) + 1 if match[2] else 0
    value: float = float(match[1].replace(",", ".")) * (1024 if binary or match[3] else 1000) ** power
    return value / 8 if match[4].lower() == "bit" else value


class TextJob:
    """Takes the lines under a job's heading, with their white space collapsed."""

    def __init__(self, name: str, group: int, members: int, error: int, pid: str = "", time: str = "") -> None:
        self.name, self.group, self.members, self.pid, self.time = name, group, members, pid, time
        self.report: Json = {"jobname": name, "groupid": group, "error": error}
        self.whole = False  # the lines of all its directions were there
        self.damaged = False
        self._rates: dict[str, _Rates] = {}
        self._issued: dict[str, int] = {}
        self._steps: dict[tuple[str, str], float] = {}
        self._direction: str | None = None
        self._table: tuple[str, float] | None = None

    def take(self, line: str) -> None:
        if line.startswith("|"):
            self._take_percentiles(line)
            return
        self._table = None
        if match := _NEW_RATES.match(line) or _OLD_RATES.match(line):
            self._take_rates(match)
        elif _ANY_RATES.match(line) and not self.whole:
            self._direction, self.damaged = None, True
        elif match := _LATENCY.match(line):
            self._take_latency(match)
        elif match := _TABLE.match(line):
            self._table = match[1].lower(), _NANOSECONDS[match[2].lower()]
        elif match := _ISSUED.match(line):
            self._issued = {name: int(count) for name, count in zip(_COUNTED, match.groups(), strict=False)}
            self._issued["mixed"] = sum(self._issued.values())
            if "sync" in self.report:
                self.report["sync"]["total_ios"] = int(match[4] or 0)
            self.whole = True
        elif match := _ERRORS.match(line):
            self.report |= {"total_err": int(match[1]), "first_error": int(match[2])}
        elif line.lower().startswith(("cpu :", "cpu:")):
            self._direction, self.whole = None, True

    def _take_rates(self, match: re.Match[str]) -> None:
        direction, old = match["direction"].lower(), match.re is _OLD_RATES
        self._direction = None
        if direction in self._rates:  # it belongs to a job whose heading is missing
            self.damaged = True
        elif direction != "mixed" or not self._rates:  # beside the directions, `mixed` only repeats them
            self._direction = direction
            bandwidths = [match["bw"]] if old else [match["bw"], match["other_bw"]]
            self._rates[direction] = _Rates(match["iops"], bandwidths, match["io"], old)
            self.report[direction] = {"runtime": int(match["runtime"]), "clat_ns": {}}

    def _take_latency(self, match: re.Match[str]) -> None:
        kind, scale = match[1].lower(), _NANOSECONDS[match[2].lower()]
        stats = {"max": (quantity(match[3]) or 0) * scale, "mean": (quantity(match[4]) or 0) * scale}
        if kind == "sync":
            self.report["sync"] = {"lat_ns": stats}
        elif self._direction:
            self.report[self._direction].setdefault(f"{kind}_ns", {}).update(stats)
            self._steps[self._direction, LATENCY_MEANS[kind]] = scale / 1e11
            if kind == "lat":
                self._steps[self._direction, "latency_max"] = scale / 1e9

    def _take_percentiles(self, line: str) -> None:
        if self._table is None or self._direction is None:
            return
        kind, scale = self._table
        table = self.report[self._direction].setdefault(f"{kind}_ns", {}).setdefault("percentile", {})
        for percent, value in _PERCENTILE.findall(line):
            key = percent.replace(",", ".")
            table[key] = int(value) * scale
            self._steps[self._direction, percentile_metric(float(key), total=kind == "lat")] = scale / 1e9

    def finish(self, sections: list[Options]) -> PrintedJob:
        """The job, given the options that the top of the output shows for it."""
        sizes = {section.get("bs", "") for section in sections}
        size = sizes.pop() if len(sizes) == 1 else ""
        for direction, rates in self._rates.items():
            self._fill(direction, rates, int(size) if size.isdecimal() else None)
        if len(sections) == 1 and sections[0]["rw"] in ("rw", "randrw") and (share := self._read_share()) is not None:
            sections = [sections[0] | {"rwmixread": str(share)}]
        return PrintedJob(self.report, {}, members=self.members, sections=sections, steps=self._steps)

    def _fill(self, direction: str, rates: _Rates, size: int | None) -> None:
        """Rates have three digits, and before 3.26 lose a carry (16,984 shows as 16.0k). The counts are exact."""
        block = self.report[direction]
        runtime_s = block["runtime"] / 1000
        if not runtime_s:
            return
        iops = quantity(rates.iops) or 0.0
        count = self._issued.get(direction, 0)
        if count and (not iops or abs(count / runtime_s - iops) <= iops * 0.11 + 1):
            iops, block["total_ios"] = count / runtime_s, count
        else:
            count = 0
            self._steps[direction, "iops"] = 1.0 if rates.old or iops < 10_000 else iops
        amounts = [quantity(text, binary=rates.old) or 0.0 for text in rates.bandwidths]
        if not rates.old:  # of three figures, rounded apart, the middle one is free of a lost carry
            amounts.append((quantity(rates.io) or 0.0) / runtime_s)
        bandwidth = median(amounts)
        if count and size:
            readings = [*amounts, quantity(rates.bandwidths[0]) or 0.0]  # with kb_base=1000, an old KB is decimal
            if any(abs(iops * size - reading) <= reading * 0.006 for reading in readings):
                bandwidth = iops * size
        block |= {"iops": iops, "bw_bytes": bandwidth, "io_bytes": bandwidth * runtime_s}

    def _read_share(self) -> int | None:
        """The percentage of reads among the requests: a multiple of five, if chance explains the difference."""
        reads, total = self._issued.get("read", 0), self._issued.get("mixed", 0)
        if "mixed" in self._rates or total < 1000:
            return None
        share = 100 * reads / total
        nearest = round(share / 5) * 5
        return nearest if abs(share - nearest) <= 0.5 + 4 * (share * (100 - share) / total) ** 0.5 else round(share)
