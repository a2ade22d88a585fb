"""The metrics of databases and other applications."""

from pmemdash.metrics.metric import Metric

METRICS: tuple[Metric, ...] = (
    Metric("queries", "Queries", "1/s", "higher", "sum"),
    Metric("database_transactions", "Database transactions", "1/s", "higher", "sum"),
    Metric("network_bandwidth", "Network bandwidth", "B/s", "higher", "sum"),
    Metric("startup_time", "Time from start to ready", "s", "lower", "max"),
)
