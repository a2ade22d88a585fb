"""What the catalogue knows of a metric."""

from dataclasses import dataclass
from typing import Literal

Better = Literal["higher", "lower", "neither"]
# sum: rates of parts that ran together add up. weighted: a mean over operations. mean: a plain mean.
# max: the largest part. percentile: merged through histograms. none: parts stay apart.
Combine = Literal["sum", "weighted", "mean", "max", "percentile", "none"]


@dataclass(frozen=True, slots=True)
class Metric:
    name: str
    title: str
    unit: str  # a base unit: "s", "B", "B/s", "1/s", "%", or "" for a plain number
    better: Better
    combine: Combine
    percentile: float | None = None
