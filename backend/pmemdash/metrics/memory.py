"""The metrics of memory, and of the machines that have it."""

from pmemdash.metrics.metric import Metric

METRICS: tuple[Metric, ...] = (
    Metric("memory_bandwidth", "Memory bandwidth", "B/s", "higher", "sum"),
    Metric("dram_bandwidth", "DRAM bandwidth", "B/s", "neither", "sum"),
    Metric("pmem_bandwidth", "PMEM bandwidth", "B/s", "neither", "sum"),
    Metric("hbm_bandwidth", "HBM bandwidth", "B/s", "neither", "sum"),
    Metric("memory_idle_latency", "Idle memory latency", "s", "lower", "none"),
    Metric("memory_loaded_latency", "Loaded memory latency", "s", "lower", "none"),
    Metric("cache_transfer_latency", "Cache-to-cache latency", "s", "lower", "none"),
    Metric("dram_read_miss_rate", "DRAM read miss rate", "%", "lower", "weighted"),
    Metric("dram_reads", "DRAM reads", "1/s", "neither", "sum"),
    Metric("dram_access_miss_rate", "DRAM miss rate, reads and writes", "%", "lower", "weighted"),
    Metric("dram_cache_accesses", "DRAM cache accesses", "1/s", "neither", "sum"),
    Metric("critical_jops", "critical-jOPS", "1/s", "higher", "sum"),
    Metric("sla_jops", "jOPS within a response time", "1/s", "higher", "sum"),
    Metric("hbir_max_attempted", "Highest injection rate attempted", "1/s", "neither", "sum"),
    Metric("hbir_settled", "Highest injection rate settled", "1/s", "neither", "sum"),
    Metric("memory_capacity", "Memory capacity", "B", "neither", "sum"),
    Metric("dram_module_size", "DRAM module size", "B", "neither", "sum"),
    Metric("pmem_module_size", "PMEM module size", "B", "neither", "sum"),
    Metric("pmem_region_size", "PMEM region size", "B", "neither", "sum"),
    Metric("pmem_region_available", "Free space in PMEM regions", "B", "neither", "sum"),
    Metric("pmem_namespace_size", "PMEM namespace size", "B", "neither", "sum"),
)

# Means over something other than I/O requests, each with the rate that weights it.
WEIGHTED_BY = {"dram_read_miss_rate": "dram_reads", "dram_access_miss_rate": "dram_cache_accesses"}
