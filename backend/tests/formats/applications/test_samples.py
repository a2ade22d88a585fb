"""Other people's real files, read where they lie, against the values listed beside them."""

import pytest

from backend.tests.formats.reading import one, some
from backend.tests.formats.samples import cases, check, load
from pmemdash.analysis.reduce import combine_parts
from pmemdash.metrics.histograms import percentile_of
from testing.samples import SAMPLES

pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the folder of third-party samples is not beside the repo")


def value(result, metric, **labels):
    found = some(result.measurements, metric, **labels) if labels else [combine_parts(metric, result.measurements)]
    return found[0].value if found and found[0] else None


def numbers(labels, **names):
    return {key: float(labels[name]) for key, name in names.items() if name in labels}


def latencies(result):
    return {f"{row.metric}_s": value(result, row.metric) for row in result.measurements}


def good(path, format):
    parsed = load(path)
    assert (parsed.format, parsed.warnings) == (format, [])
    assert not [finding for result in parsed.results for finding in result.findings if finding.severity == "error"]
    return parsed


@pytest.mark.parametrize(("path", "expected"), cases("sysbench"))
def test_sysbench(path, expected):
    parsed = good(path, "sysbench")
    results, first = parsed.results, parsed.results[0]
    intervals = [sample for series in some(parsed.series, "throughput") for sample in series.values]
    found = latencies(first) | numbers(first.case | first.details, threads="threads", duration_s="runtime")
    found |= {
        "transactions_per_s": value(first, "throughput"),
        "queries_per_s": value(first, "queries"),
        "interval_count": len(intervals),
        "interval_count_all_runs": len(intervals),
        "lowest_interval_transactions_per_s": min(intervals, default=None),
        "run_count": len(results),
        "threads_by_run": [int(result.case["threads"]) for result in results],
        "transactions_per_s_by_run": pytest.approx([value(result, "throughput") for result in results], rel=0.01),
        "latency_p95_s_by_run": pytest.approx([value(result, "latency_p95") for result in results], rel=0.01),
    }
    check(found, expected)


@pytest.mark.parametrize(("path", "expected"), cases("hammerdb"))
def test_hammerdb(path, expected):
    parsed = good(path, "hammerdb")
    found, rows, labels = {}, parsed.measurements, parsed.facts
    if results := parsed.results:
        best = max(results, key=lambda result: value(result, "throughput"))
        rows, labels = best.measurements, best.case | best.details
        found |= {
            "run_count": len(results),
            "active_virtual_users_by_run": [int(result.case["users"]) for result in results],
            "best_run_active_virtual_users": int(best.case["users"]),
            "last_run_new_orders_per_s": value(results[-1], "throughput"),
        }
        for prefix in ("", "best_run_"):
            found[f"{prefix}new_orders_per_s"] = value(best, "throughput")
            found[f"{prefix}db_transactions_per_s"] = value(best, "database_transactions")
    found |= numbers(labels, active_virtual_users="users", rampup_s="ramp_time", duration_s="runtime")
    found |= numbers(labels, neword_calls="profiled_new_orders", median_elapsed_s="profiled_s")
    found |= {f"{row.labels.get('operation')}_{row.metric}_s": row.value for row in rows}
    for counter in some(parsed.series, "database_transactions"):
        found |= dict.fromkeys(("sample_count", "counter_sample_count"), len(counter.values))
        found |= dict.fromkeys(
            ("highest_transactions_per_s", "highest_counter_transactions_per_s"), counter.values.max()
        )
        found["first_sample_transactions_per_s"] = counter.values[0]
        found["mean_transactions_per_s_without_first_sample"] = counter.values[1:].mean()
        found["first_to_last_sample_s"] = counter.axis.seconds[-1] - counter.axis.seconds[0]
    check(found, expected)


@pytest.mark.parametrize(("path", "expected"), cases("memtier"))
def test_memtier(path, expected):
    parsed = good(path, "memtier")
    (result,) = parsed.results
    found = latencies(result) | numbers(result.details, duration_s="runtime", run_count="run_count")
    found |= numbers(result.case, set_share_percent="set_share")
    found |= dict.fromkeys(("total_ops_per_s", "average_total_ops_per_s"), value(result, "throughput"))
    found |= {
        "set_ops_per_s": value(result, "throughput", operation="set"),
        "best_total_ops_per_s": value(result, "throughput", repeat="best"),
        "worst_total_ops_per_s": value(result, "throughput", repeat="worst"),
        "average_latency_mean_s": value(result, "latency_mean"),
        "bytes_per_s": value(result, "network_bandwidth"),
        "connections": int(result.case["threads"]) * int(result.case["clients"]),
        "time_series_points": sum(len(series.values) for series in some(parsed.series, "throughput")),
    }
    check(found, expected)


def test_memtier_histograms_give_back_its_percentiles():
    (result,) = load(SAMPLES / "memtier" / "json-v1.3.1-time-serie.json").results
    for operation, count in (("set", 182_000), ("get", 1_818_000), (None, 2_000_000)):
        for percent in (50, 99, 99.9):
            row = one(result.measurements, f"latency_p{percent}", operation=operation)
            assert sum(row.histogram.counts) == count
            assert percentile_of(row.histogram, percent) == pytest.approx(row.value)


@pytest.mark.parametrize(("path", "expected"), cases("redis-log"))
def test_redis_log(path, expected):
    parsed = good(path, "redis-log")
    last = parsed.results[-1]
    found = numbers(last.details, base_file_load_s="base_file_load_s", incr_file_load_s="incr_file_load_s")
    found |= numbers(last.details, last_keys_loaded="snapshot_keys", keys_loaded_from_base="snapshot_keys")
    found |= {
        "start_count": int(parsed.facts["starts"]),
        "load_count": len(parsed.results),
        "load_s": value(last, "recovery_time"),
        "load_s_by_load": [value(result, "recovery_time") for result in parsed.results],
        "last_start_to_ready_s": value(last, "startup_time"),
    }
    check(found, expected)


@pytest.mark.parametrize(("path", "expected"), cases("pgbench"))
def test_pgbench(path, expected):
    parsed = good(path, "pgbench")
    (result,) = parsed.results
    intervals = [sample for series in some(parsed.series, "throughput") for sample in series.values]
    found = latencies(result) | numbers(result.case, clients="clients")
    found |= numbers(result.details, duration_s="runtime", transactions="transactions")
    found |= numbers(result.details, transactions_per_s_including_connections="tps_including_connections")
    found |= dict.fromkeys(
        ("transactions_per_s", "transactions_per_s_excluding_connections"), value(result, "throughput")
    )
    found |= {"interval_count": len(intervals), "lowest_interval_transactions_per_s": min(intervals, default=None)}
    check(found, expected)
