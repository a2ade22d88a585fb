"""One report of memtier_benchmark, whether it came as text or as JSON, and its result."""

from dataclasses import dataclass, field

from pmemdash.formats.applications.runs import MS, Timeline, failed, idle, latency, unfinished
from pmemdash.formats.base import Result
from pmemdash.formats.lines import pattern
from pmemdash.formats.source import Source
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding, Histogram, Measurement, Window

TOOL = "memtier"
SECTION = pattern(
    r"(ALL) STATS|(BEST|WORST|RUN #\d+) (?:RUN )?RESULTS|(AGGREGATED) AVERAGE RESULTS(?: \((\d{1,9}) runs\))?"
)
TOTAL = "total"
_NOTABLE_MISS_SHARE = 0.5


@dataclass(slots=True)
class Row:
    rate: float
    misses: float | None
    kib_per_s: float | None
    latencies_ms: dict[str, float]  # by metric
    step_ms: float
    histogram: Histogram | None = None


@dataclass(slots=True)
class Report:
    case: Labels = field(default_factory=dict)
    details: Labels = field(default_factory=dict)
    sections: dict[str, dict[str, Row]] = field(default_factory=dict)  # by section, then by operation
    timeline: Timeline = field(default_factory=Timeline)
    window: Window | None = None
    failure: str = ""

    def open_section(self, heading: str) -> dict[str, Row] | None:
        """The rows under a heading such as `ALL STATS`. None if the text is no such heading."""
        if (match := SECTION.search(heading)) is None:
            return None
        self.details |= {"run_count": match[4]} if match[4] else {}
        return self.sections.setdefault((match[1] or match[2] or match[3]).lower(), {})

    @property
    def rows(self) -> dict[str, Row]:
        return self.sections.get("all") or self.sections.get("aggregated") or {}


def operation_of(row_name: str) -> str:
    """`Sets` is the row of `set`."""
    return row_name.lower().removesuffix("s")


def to_result(report: Report, place: int, source: Source) -> Result:
    workload = "memcached" if report.case.get("protocol", "").startswith("memcache") else "redis"
    result = Result(str(place), {"workload": workload, "tool": TOOL} | report.case, [], report.details, report.window)
    if report.failure:
        result.findings.append(failed(TOOL, report.failure))
    if TOTAL not in report.rows:
        result.findings += [] if report.failure else [unfinished(TOOL, source)]
        return result
    total = report.rows[TOTAL]
    busy = {name: row for name, row in report.rows.items() if name != TOTAL and row.rate}
    if not total.rate:
        result.findings.append(idle(TOOL))
    elif busy.keys() - {"set", "get", "wait"}:
        result.case.pop("set_share", None)
        result.case["commands"] = "+".join(sorted(busy))
    elif (both := sum(busy[name].rate for name in ("set", "get") if name in busy)) > 0:
        result.case.setdefault("set_share", spell_share(busy["set"].rate if "set" in busy else 0, both))
    result.measurements += _figures(total, {})
    for name, row in busy.items():
        result.measurements += _figures(row, {"operation": name})
    for name in ("best", "worst"):
        if extreme := report.sections.get(name, {}).get(TOTAL):
            result.measurements += _figures(extreme, {"repeat": name})
    if (gets := busy.get("get")) and gets.misses and gets.misses > gets.rate * _NOTABLE_MISS_SHARE:
        message = f"{gets.misses / gets.rate:.0%} of the GETs found no key, and so read no value. Fill the keys first."
        result.findings.append(Finding("cache_misses", "warning", message))
    return result


def spell_share(part: float, whole: float) -> str:
    return f"{round(100 * part / whole, 1):g}"


def _figures(row: Row, labels: Labels) -> list[Measurement]:
    labels = {"source": TOOL} | labels
    figures = [Measurement("throughput", row.rate, dict(labels))]
    if not row.rate:
        return figures
    if row.kib_per_s is not None:
        figures.append(Measurement("network_bandwidth", row.kib_per_s * 1024, dict(labels)))
    for metric, value in row.latencies_ms.items():
        if value > 0 or metric == "latency_mean":  # some versions leave the others at 0 when they average runs
            histogram = row.histogram if metric.startswith("latency_p") else None
            figures.append(latency(metric, value * MS, row.step_ms * MS, labels, row.rate, histogram))
    return figures
