"""What the comparison engine answers. The API sends these records as they are, so their names are public."""

from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID

from pmemdash.analysis.described import Document
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Bound, Finding

Verdict = Literal["shown", "refuted", "undecided"]
LabelKind = Literal["case", "part", "describing"]
ReasonCode = Literal[
    "two_bounds", "zero_baseline", "out_of_range", "bound", "one_trial", "no_variance", "same_trials", "unbounded"
]
LeftOutCode = Literal[
    "run_not_succeeded", "excluded", "invalid", "repeated", "no_metric", "no_label", "no_source", "cannot_combine"
]


@dataclass
class TrialPoint(Document):
    """One trial, reduced to one number."""

    trial_id: UUID
    run_id: UUID
    run_number: int
    value: float
    bound: Bound | None
    outlier: bool = False
    """It lies far from the other trials of its side. It counts like any other."""


@dataclass
class Side(Document):
    """The trials of one case at one value of `by`."""

    name: str
    """For display: "vPMEM", "native"."""
    labels: Labels
    """All the labels that its trials share."""
    value: float
    """The mean of the trials, in the metric's base unit."""
    n: int
    standard_deviation: float | None
    """Null for one trial and for a bound."""
    bound: Bound | None
    """`upper`: the truth is below the value."""
    approximate: bool
    """Close to the resolution of the tool."""
    varying: dict[str, list[str]]
    """Labels that vary among its trials, with their values. An empty value stands for a missing label."""
    trials: list[TrialPoint]


@dataclass
class Difference(Document):
    """A label on which two sides differ. Null means that the side lacks it; several values are joined by commas."""

    label: str
    value: str | None
    other_value: str | None
    """The baseline's value in a cell; the nearest partner's in an unpaired case."""
    kind: Literal["follows", "ignored", "describing", "case"]
    """`follows` from what is compared, `ignored` on request, only `describing`, or a `case` label that bars a pair."""


@dataclass
class EnvironmentDifference(Document):
    key: str
    title: str
    """For display."""
    value: str
    other_value: str
    """The baseline's. Where the trials of a side differ, its values are joined by slashes."""


@dataclass
class EnvironmentDiff(Document):
    """How two environments differ. Only `differences` call for attention."""

    differences: list[EnvironmentDifference]
    expected: list[EnvironmentDifference]
    """Those that follow from what is compared."""
    equal_count: int
    unknown_count: int
    """Keys that only one of the two has on record."""


@dataclass
class SidesDiff(EnvironmentDiff):
    """The environment of a side against its baseline's."""

    side: str
    baseline: str
    cases: list[str]
    """The names of the cases in which it is so. Empty when that is all of them."""


@dataclass
class ClaimResult(Document):
    """Whether the overhead is under the claimed percentage."""

    overhead_under_percent: float
    verdict: Verdict
    limit_ratio: float
    """The ratio at which the overhead is just that: where a chart draws its line."""
    more_trials: int | None
    """When undecided, an estimate of the trials still needed on each side. Null if more trials would not help."""
    sentence: str


@dataclass
class Cell(Document):
    """One side against the baseline, in one case."""

    labels: Labels
    """The value of `by`, and every label that splits cells."""
    name: str
    """The case, for display: "4k randread". Empty when there is only one case."""
    value: float
    baseline_value: float
    n: int
    baseline_n: int
    ratio: float | None
    """value / baseline_value."""
    low: float | None
    """The lower limit of the ratio's 95% interval."""
    high: float | None
    bound: Bound | None
    """`upper`: the true ratio is below `ratio`. `lower`: it is above."""
    reason: str | None
    """Why the ratio or its interval is null."""
    reason_code: ReasonCode | None
    sentence: str
    side: Side
    baseline_side: Side
    differences: list[Difference]
    claim: ClaimResult | None


@dataclass
class Unpaired(Document):
    """A case that was measured on one side only."""

    labels: Labels
    name: str
    value: float
    n: int
    is_baseline: bool
    side: Side
    nearest: Labels | None
    """The labels of the most similar case on the other side. Null when that side has none."""
    differences: list[Difference]
    """What keeps it from pairing with the nearest."""
    sentence: str


@dataclass
class LeftOut(Document):
    """A trial in scope, or a run with no trials, that is in no figure."""

    run_id: UUID
    run_number: int
    trial_id: UUID | None
    code: LeftOutCode
    reason: str


@dataclass
class Comparison(Document):
    """Every side against the baseline, case by case."""

    sentence: str
    """The answer in words. With no cells, it says why and what exists instead."""
    metric: Metric
    by: str
    baseline: str
    across: list[str]
    source: str | None
    """The tool whose figures were used. Null when there are none, or when tools are what is compared."""
    split_by: list[str]
    """The labels that tell the cases apart."""
    common_labels: Labels
    """The labels that all the compared trials share."""
    cells: list[Cell]
    totals: list[Cell]
    """When `across` names a part label: the cells with their parts combined."""
    unpaired: list[Unpaired]
    findings: list[Finding]
    left_out: list[LeftOut]
    claim: ClaimResult | None
    """Over all cells: refuted if one refutes it, shown if all show it."""
    environments: list[SidesDiff] = field(default_factory=list)
    """Empty when nothing is on record of both sides."""
    study_id: UUID | None = None
    """The study in which its findings are acknowledged. Null when its runs are of several."""


@dataclass
class MetricOption(Document):
    metric: Metric
    sources: list[str]
    trial_count: int


@dataclass
class ValueOption(Document):
    value: str
    name: str
    """For display."""
    trial_count: int


@dataclass
class LabelOption(Document):
    label: str
    kind: LabelKind
    """A `case` label splits cells, a `part` label splits a trial, and a `describing` label does neither."""
    values: list[ValueOption]


@dataclass
class Suggestion(Document):
    metric: str
    by: str
    baseline: str
    across: list[str]


@dataclass
class ComparisonOptions(Document):
    """What can be compared in a scope."""

    trial_count: int
    """The trials that can be compared."""
    metrics: list[MetricOption]
    labels: list[LabelOption]
    suggested: Suggestion | None
    """A comparison to start from. Null when no label varies."""
