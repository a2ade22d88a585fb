"""The metrics of memory, and of the machines that have it."""

from pmemdash.metrics.metric import Metric

METRICS: tuple[Metric, ...] = ()
