"""HammerDB's time profiles: xtprof as text and as a job's JSON, and the older etprof."""

from dataclasses import dataclass, field

from pmemdash.formats.applications.runs import MS, Timeline, latency
from pmemdash.formats.documents import Json, mapping, number
from pmemdash.formats.lines import NUMBER, WHOLE, pattern
from pmemdash.metrics.catalogue import percentile_metric
from pmemdash.metrics.records import Finding, Measurement

TOOL = "hammerdb"
PROCEDURES = "neword|payment|delivery|slev|ostat"
_US = 1e-6
_PROCEDURE = pattern(r">>>>> PROC: (\w+)")
_FIGURE = pattern(r"(CALLS|AVG|MAX|P\d\d): ?(\d{1,18}(?:\.\d{1,9})?)(?:ms|(?= ?MIN))")
_PERCENTILE = pattern(r"p(\d\d)")
_ETPROF_PERIOD = pattern(r"Vuser (\d+):\|PERCENTILES (.{19}) to (.{19})")
_ETPROF_SAMPLE = pattern(
    rf"Vuser (\d+):\|neword ?\|MIN-.*\|P50%-{NUMBER}\|P95%-{NUMBER}\|P99%-{NUMBER}\|MAX-{NUMBER}\|"
)
_ETPROF_TOTAL = pattern(rf"Vuser (\d+):\|({PROCEDURES}) ?\| ?\d+\| ?[\d.]+%\| ?{WHOLE}\| ?{NUMBER}\|")


@dataclass(slots=True)
class Profile:
    """The times of all users together."""

    elapsed_ms: float | None = None
    procedures: dict[str, dict[str, float]] = field(default_factory=dict)  # `calls`; `avg`, `max`, `p95`, ... in ms
    one_user: bool = False

    def read_line(self, line: str) -> None:
        if match := _PROCEDURE.search(line):
            self.procedures[match[1].lower()] = {}
        elif self.procedures:
            figures = self.procedures[next(reversed(self.procedures))]
            for name, value in _FIGURE.findall(line):
                figures.setdefault(name.lower(), float(value))

    def measurements(self) -> list[Measurement]:
        """Each procedure's figures. Those of new orders also speak for the run, as its throughput counts them."""
        found = []
        for name, figures in self.procedures.items():
            if not (calls := figures.get("calls")):
                continue
            rate = calls / (self.elapsed_ms * MS) if self.elapsed_ms else None
            for labels in [{"operation": name}, *([{}] if name == "neword" else [])]:
                for key, value in figures.items():
                    if metric := _metric(key):
                        found.append(latency(metric, value * MS, _US, {"source": TOOL} | labels, rate))
                        found[-1].approximate |= self.one_user
        return found

    def finding(self) -> Finding:
        whose = "are those of one virtual user, and " if self.one_user else ""
        return Finding("includes_ramp_up", "info", f"HammerDB's latencies {whose}include the ramp-up.", TOOL)


def _metric(key: str) -> str | None:
    if match := _PERCENTILE.fullmatch(key):
        return percentile_metric(float(match[1]))
    return {"avg": "latency_mean", "max": "latency_max"}.get(key)


def from_job(document: Json) -> Profile:
    profile = Profile()
    for name, row in document.items():
        figures = {key.removesuffix("_ms"): number(value) for key, value in mapping(row).items()}
        # A job from before a percentile was introduced shows it as 0.
        profile.procedures[name.lower()] = {key: value for key, value in figures.items() if value}
        profile.elapsed_ms = profile.elapsed_ms or figures.get("elapsed")
    return profile


@dataclass(slots=True)
class Etprof:
    """The older profiler, which follows one user and prints microseconds."""

    user: str = ""
    start: str = ""
    period_end: str = ""
    stamps: list[str] = field(default_factory=list)
    timeline: Timeline = field(default_factory=Timeline)
    totals: Profile = field(default_factory=lambda: Profile(one_user=True))

    def read_line(self, line: str) -> None:
        match = _ETPROF_PERIOD.search(line) or _ETPROF_SAMPLE.search(line) or _ETPROF_TOTAL.search(line)
        if match is None or match[1] != (self.user or match[1]):
            return
        self.user = match[1]
        if match.re is _ETPROF_PERIOD:
            self.start, self.period_end = self.start or match[2], match[3]
        elif match.re is _ETPROF_TOTAL:
            self.totals.procedures[match[2].lower()] = {"calls": float(match[3]), "avg": float(match[4]) * _US / MS}
        elif self.period_end:
            metrics = (*map(percentile_metric, (50, 95, 99)), "latency_max")
            values = (float(text) * _US for text in match.groups()[1:])
            self.timeline.add(len(self.stamps), dict(zip(metrics, values, strict=True)))
            self.stamps.append(self.period_end)
            self.period_end = ""
