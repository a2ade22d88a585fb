import uuid

from pydantic import Field

from pmemdash.analysis.documents import Cell, Side
from pmemdash.comparisons.schemas import ComparisonRequest
from pmemdash.core.schemas import Output
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Finding
from pmemdash.published.statements import Qualifier


class PublishedValueOut(Output):
    """Either a value or a ratio, as a study states it."""

    id: uuid.UUID
    case: str = Field(description="For display: `4k random read`. May be empty.")
    name: str = Field(description="Its side, for display: `vPMEM`.")
    baseline_name: str | None
    metric: Metric
    labels: dict[str, str]
    baseline_labels: dict[str, str] = Field(description="Empty unless it is a ratio.")
    stated: str = Field(description="The number in words: `about 5×`, `12× lower`, `less than 3% overhead`.")
    value: float | None = Field(description="In the metric's base unit.")
    ratio: float | None = Field(description="Its side divided by the baseline, so `12× lower` is 1/12.")
    qualifier: Qualifier | None = Field(
        description="Of `value` or `ratio`: an overhead of less than 3% is a ratio of `more_than` 0.97."
    )
    best_case: bool = Field(description="Stated with `up to`: the best of several cases.")
    derived: str | None = Field(description="How `value` or `ratio` was worked out. Null if the study prints it.")


class PublishedFigureOut(Output):
    id: uuid.UUID
    study_id: uuid.UUID
    key: str = Field(description="Names the figure within its study, on every instance.")
    title: str
    sentence: str
    note: str
    values: list[PublishedValueOut] = Field(description="Empty where a study gives the result only in words.")


class MeasuredMatch(Output):
    """A team's result for the case of a published value."""

    name: str = Field(description="The case, for display.")
    side: Side
    cell: Cell | None = Field(description="The ratio and its interval. Null beside an absolute value.")
    differences: list[str] = Field(description="Where its labels differ from the published ones, or are missing.")
    comparison: ComparisonRequest = Field(description="A comparison that shows it.")


class ValueBeside(Output):
    published: PublishedValueOut
    yours: list[MeasuredMatch] = []
    basis: str | None = Field(None, description="What was set against a best case or a best baseline.")
    reason: str | None = Field(None, description="Why `yours` is empty.")


class FigureBeside(Output):
    """A team's results next to published ones. No number here is made from both."""

    figure_id: uuid.UUID
    study_id: uuid.UUID = Field(description="The team's study.")
    study_name: str
    values: list[ValueBeside]
    findings: list[Finding] = Field(description="Of the comparisons that gave the team's results.")
