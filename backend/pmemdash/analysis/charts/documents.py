"""What a figure shows. The API sends these records as they are, so their names are public."""

from dataclasses import dataclass, field
from uuid import UUID

from pmemdash.analysis.described import Document
from pmemdash.analysis.documents import Comparison, LeftOut, Side, SidesDiff
from pmemdash.analysis.migration.documents import TimelineData
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Finding


@dataclass
class Point(Document):
    name: str
    """Its place on the curve, for display: "4 VMs", "depth 16", "p99 latency", "vPMEM"."""
    x: float | None
    """The number behind that name, where there is one."""
    labels: Labels
    """The labels that tell it from every other point of the figure."""
    side: Side | None
    """Its value, with its trials. In a latency figure it is of the metric that `metric` names."""
    metric: str
    second: Side | None = None
    """The same trials' value of the figure's second metric."""
    ideal: float | None = None
    """The value that perfect scaling from the curve's first point would give."""
    efficiency: float | None = None
    """value / ideal."""
    efficiency_low: float | None = None
    """The limits of its 95% interval."""
    efficiency_high: float | None = None
    is_knee: bool = False


@dataclass
class Curve(Document):
    name: str
    panel: str
    """Curves of one panel belong in one chart. Empty when the figure has only one."""
    labels: Labels
    """The labels that all its points' trials share."""
    points: list[Point]


@dataclass
class Line(Document):
    """Many values with no trials of their own: a distribution, or samples over time."""

    name: str
    metric: Metric
    labels: Labels
    run_ids: list[UUID]
    run_numbers: list[int]
    x: list[float]
    """Seconds: a latency in a distribution, and the time since the start of ramp-up in a series."""
    y: list[float | None]
    """In a distribution, the percent of operations that took longer than x. In a series, null is a gap."""
    ramp_up_s: float | None = None
    """Of a series: measuring began this long after x = 0."""
    mean: float | None = None
    """Of a series, over its measurement window. So are `low` and `high`."""
    low: float | None = None
    high: float | None = None
    downsampled: bool = False


@dataclass
class Drawing(Document):
    """All that a chart and its table need."""

    title: str
    sentence: str
    """The answer in words. With nothing to draw, it says why."""
    metrics: list[Metric] = field(default_factory=list)
    """Those that it shows, the main one first."""
    comparisons: list[Comparison] = field(default_factory=list)
    """ratio and values: one. breakdown: iops, request_size, latency_mean. latency and two_metrics: one a metric."""
    curves: list[Curve] = field(default_factory=list)
    """latency: a curve a case, a point a metric. two_metrics: a curve a case, a point a side. scaling: a point for
    each value of `x`. sweep: a panel a case, a curve for each value of `y`, a point for each value of `x`."""
    lines: list[Line] = field(default_factory=list)
    """latency: the distributions. series: a line for each run and metric."""
    timeline: TimelineData | None = None
    findings: list[Finding] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    environments: list[SidesDiff] = field(default_factory=list)
    """Of each side against the baseline."""
    study_id: UUID | None = None
    """The study in which its findings are acknowledged. Null when its runs are of several."""
