"""The metrics of databases and other applications."""

from pmemdash.metrics.metric import Metric

METRICS: tuple[Metric, ...] = ()
