"""Intel Memory Latency Checker: latency and bandwidth matrices, peak bandwidth, loaded and cache-to-cache latency."""

import re
from dataclasses import dataclass, field

from pmemdash.formats.base import Parsed, ParseError, Result
from pmemdash.formats.lines import signature
from pmemdash.formats.memory.text import MEGA, amount, lines
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Measurement

_NANO = 1e-9
_BANNER = re.compile(r"intel\S{0,3} memory latency checker - v([\w.]*)", re.IGNORECASE)
_SECTIONS = {
    "idle": r"idle latencies",
    "peak": r"peak (?:injection )?memory bandwidths",
    "max": r"maximum memory bandwidths",
    "matrix": r"memory bandwidths between nodes",
    "loaded": r"loaded latencies",
    "transfer": r"cache-to-cache transfer latency",
}
_SECTION = re.compile(f"measuring (?:{'|'.join(f'(?P<{k}>{v})' for k, v in _SECTIONS.items())})", re.IGNORECASE)
_SINGLE = re.compile(r"each iteration took \S+ [a-z ]{0,20}clocks \(\s*(\S+)\s*ns\)", re.IGNORECASE)
_MODE = re.compile(r"--(?:\w+_matrix|(?:idle|loaded|c2c)_latency|(?:peak|peak_injection|max)_bandwidth)")
_COLUMNS = re.compile(r"(?:writer |reader )?(?:numa node|socket)((?: \d+)+)")
_MIX = re.compile(r"(all reads|all nt writes|\d+:\d+ reads?-(?:nt )?writes?|stream-triad like) ?: ?(\S*)")
_TRAFFIC = re.compile(r"using (.+) traffic type")
_TRANSFER = re.compile(r"(local|remote) socket (\w+)->(\w+) (hitm?) latency(?: \(.*homed in (\w+).*| (\S+))?")
_ROW = re.compile(r"\d+(?: (?:-|-?\d\S*|-?nan|inf|n/a))*")
_WHOLE_END = re.compile(r"(?:[.,]\d+| -)$")
_TROUBLE = re.compile(r"huge ?pages?|large pages?|unable|fail|error|cannot|can't|not enough|exiting|root", re.I)


@dataclass(slots=True)
class _Run:
    case: Labels = field(default_factory=lambda: {"workload": "mlc"})
    details: Labels = field(default_factory=dict)
    access: str = "unknown"
    figures: dict[tuple[object, ...], Measurement] = field(default_factory=dict)
    sections: dict[str, bool] = field(default_factory=dict)  # whether each gave a figure
    trouble: str = ""


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.runs: list[_Run] = []
        self.run = _Run()
        self.line = 0
        self.section = ""
        self.labels: Labels = {}
        self.columns: list[str] = []

    def start_run(self, run: _Run) -> None:
        if self.run.figures or self.run.details:
            self.runs.append(self.run)
        self.run, self.section = run, ""

    def start_section(self, name: str) -> None:
        if name in self.run.sections:  # a second run, pasted without its banner
            self.start_run(_Run())
        self.run.sections[name] = False
        self.section, self.labels, self.columns = name, {}, []

    def add(self, metric: str, cell: str, **labels: str) -> None:
        value = amount(cell)
        labels = {"source": "mlc"} | self.labels | labels
        if metric in ("memory_idle_latency", "memory_loaded_latency"):
            labels["access"] = self.run.access
        key = (metric, *sorted(labels.items()))
        if (value is None and cell != "-") or key in self.run.figures:
            self.source.skip(self.line)
        elif value:  # MLC prints 0 for what it did not measure
            scale = MEGA if metric == "memory_bandwidth" else _NANO
            self.run.figures[key] = Measurement(metric, value * scale, labels)
            self.run.sections[self.section] = True

    def read_line(self, line: str, ended: bool) -> None:
        lower = line.lower()
        if banner := _BANNER.search(lower):
            self.start_run(_Run(details={"version": banner[1] or "unknown"}, access="sequential"))
        elif "command line parameters:" in lower:
            self.read_options(line[lower.index("parameters:") :].split()[1:])
        elif "enabling random access" in lower:
            self.run.access = "random"
        elif buffer := re.search(r"using buffer size of ([\d.]+ ?\w+)", line, re.IGNORECASE):
            self.run.details["buffer"] = buffer[1]
        elif section := _SECTION.search(lower):
            self.start_section(section.lastgroup or "")
            if access := re.search(r"for (random|sequential) access", lower):
                self.run.access = access[1]
        elif single := _SINGLE.search(lower):
            self.start_section("single")
            self.add("memory_idle_latency", single[1])
        elif lower.startswith("measuring "):
            self.section = ""
            self.source.warn(f"The section on line {self.line} is of a kind that is not read.")
        elif traffic := _TRAFFIC.fullmatch(lower):
            self.labels["traffic"] = _traffic(traffic[1])
        elif columns := _COLUMNS.fullmatch(lower):
            self.columns = columns[1].split()
        elif self.section and any(row.fullmatch(lower) for row in (_ROW, _MIX, _TRANSFER)):
            if ended or _WHOLE_END.search(lower):
                self.read_row(lower)
            else:
                self.source.warn_cut("row")
        elif self.section and re.match(r"\d+ \d+[.,]\d", lower):
            self.source.skip(self.line)
        elif _TROUBLE.search(lower) and "prefetchers" not in lower and not re.search(r"[$#] ", lower):
            self.run.trouble = self.run.trouble or line

    def read_options(self, words: list[str]) -> None:
        if self.run.sections:
            self.start_run(_Run())
        self.run.access = "random" if "-r" in words or self.run.access == "random" else "sequential"
        if options := [word for word in words if not _MODE.fullmatch(word)]:
            stand_alone = all(option.startswith("-") for option in options)
            self.run.case["options"] = " ".join(sorted(options) if stand_alone else options)

    def read_row(self, line: str) -> None:
        first, *cells = line.split()
        if mix := _MIX.fullmatch(line):
            if self.section in ("peak", "max"):
                self.add("memory_bandwidth", mix[2], test=self.section, traffic=_traffic(mix[1]))
        elif transfer := _TRANSFER.fullmatch(line):
            self.labels = {"transfer": f"{transfer[1]}-{transfer[2]}-{transfer[4]}"}
            self.labels |= {"home": transfer[5]} if transfer[5] else {}
            self.columns = []
            if transfer[6]:
                self.add("cache_transfer_latency", transfer[6])
        elif self.section == "loaded" and len(cells) == 2:
            delay = first.lstrip("0") or "0"
            self.add("memory_loaded_latency", cells[0], inject_delay=delay)
            self.add("memory_bandwidth", cells[1], test="loaded", inject_delay=delay)
        elif self.section in ("idle", "matrix", "transfer") and cells and len(cells) == len(self.columns):
            for column, cell in zip(self.columns, cells, strict=True):
                if self.section == "matrix":
                    self.add("memory_bandwidth", cell, test="matrix", from_node=first, to_node=column)
                else:
                    metric = "memory_idle_latency" if self.section == "idle" else "cache_transfer_latency"
                    self.add(metric, cell, from_node=first, to_node=column)
        else:
            self.source.skip(self.line)


def _traffic(words: str) -> str:
    name = re.sub(r" reads?-writes?| like", "", words).replace(" ", "-")
    return "all-reads" if name == "read-only" else name


def _why_empty(run: _Run) -> str:
    advice = "MLC needs root and free huge pages (vm.nr_hugepages)"
    return f"MLC said {run.trouble[:200]!r}. {advice}" if run.trouble else f"it stopped early or was cut off. {advice}"


def _read(source: Source, parsed: Parsed) -> None:
    reader = _Reader(source)
    for reader.line, line, ended in lines(source):
        reader.read_line(line, ended)
    runs = [*reader.runs, reader.run]
    for place, run in enumerate(runs):
        if not run.figures:
            source.warn(f"Run {place + 1} has no results: {_why_empty(run)}.")
            continue
        figures = list(run.figures.values())
        parsed.results.append(Result(str(place), run.case, figures, run.details))
        if not all(run.sections.values()):
            source.warn(f"A section of run {place + 1} has no figures: {_why_empty(run)}.")
        if "version" not in run.details and "options" not in run.case:
            source.warn(
                f"Run {place + 1} lacks MLC's first lines, so its options, such as random access, are not known."
            )
    if not parsed.results:
        raise ParseError(f"the run has no results: {_why_empty(runs[-1])}")


PARSER = Parser("mlc", 1, signature(_BANNER.pattern, _SECTION.pattern, _SINGLE.pattern), _read)
