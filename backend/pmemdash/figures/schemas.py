import uuid
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from pmemdash.analysis.charts.documents import Drawing
from pmemdash.comparisons.schemas import Asked, LabelName, MetricName, Scope
from pmemdash.core.schemas import Input, Line, Output, examples

Chart = Literal["ratio", "values", "breakdown", "latency", "two_metrics", "scaling", "sweep", "series", "timeline"]


class FigureSpec(Asked):
    """A comparison with a chart type. Whatever is left out is proposed from the data."""

    chart: Chart | None = Field(None, description="breakdown and latency have their own metrics.")
    second_metric: MetricName | None = Field(None, description="For two_metrics, sweep and series.")
    normalised: bool = Field(False, description="For values and timeline: draw over the baseline.")
    x: LabelName | None = Field(None, description="A numeric label, for scaling and sweep.")
    y: LabelName | None = Field(None, description="A second one, for sweep.")
    runs: list[uuid.UUID] = Field([], max_length=10_000, description="Only these runs.")
    picks: list[Line] = Field([], max_length=100, description="For timeline: keys of the migrations to draw.")


class Zoom(Input):
    """For series: the span to show, in seconds from the start of ramp-up. For timeline: from the migration's."""

    start: float | None = None
    end: float | None = None
    points: int = Field(1000, ge=10, le=1_000_000, description="About this many for each line.")


class FigureRequest(FigureSpec, Scope):
    zoom: Zoom = Zoom()

    model_config = examples(
        {"study": "nightly", "metric": "iops", "by": "platform", "baseline": "native", "chart": "ratio"}
    )


@dataclass(kw_only=True)
class FigureData(Drawing):
    spec: FigureSpec
    """The request with all that was proposed filled in: what a link or a saved figure should hold."""


class Suggested(Output):
    title: str
    spec: FigureSpec
