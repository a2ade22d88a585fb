"""The metrics of a live migration."""

from pmemdash.metrics.metric import Metric

METRICS = (
    Metric("migration_duration", "Migration duration", "s", "lower", "none"),
    Metric("migration_downtime", "Migration downtime", "s", "lower", "none"),
    Metric("migration_stall", "Longest stall", "s", "lower", "none"),
    Metric("migration_dip", "Depth of the dip", "%", "lower", "none"),
    Metric("migration_recovery_time", "Time to recover", "s", "lower", "none"),
    Metric("migration_work_lost", "Work lost", "s", "lower", "none"),
    Metric("throughput_before", "Throughput before the migration", "1/s", "higher", "none"),
    Metric("throughput_during", "Throughput during the migration", "1/s", "higher", "none"),
    Metric("throughput_after", "Throughput after the migration", "1/s", "higher", "none"),
    # The size of what had to move. Pages that are sent twice count only in migration_transferred.
    Metric("ram_moved", "RAM to move", "B", "lower", "none"),
    Metric("pmem_moved", "PMEM to move", "B", "lower", "none"),
    Metric("disk_moved", "Disk data to move", "B", "lower", "none"),
    Metric("migration_transferred", "Data sent", "B", "lower", "none"),
    Metric("migration_bandwidth", "Migration bandwidth", "B/s", "higher", "none"),
    # Progress, as series.
    Metric("migration_remaining", "Data remaining", "B", "lower", "none"),
    Metric("migration_transfer_rate", "Transfer rate", "B/s", "higher", "none"),
    Metric("migration_dirty_rate", "Dirty rate", "B/s", "lower", "none"),
    Metric("migration_throttle", "CPU throttling", "%", "lower", "none"),
    Metric("migration_progress", "Migration progress", "%", "higher", "none"),
)
