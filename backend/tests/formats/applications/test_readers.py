import pytest

from backend.tests.formats.applications.reading import errors, figure, text
from backend.tests.formats.reading import codes, one, read, run_file, some
from pmemdash.formats.assembly import assemble
from pmemdash.formats.base import ParseError
from pmemdash.metrics.histograms import percentile_of
from pmemdash.metrics.records import Window

OLTP, PGBENCH, REDIS = text("sysbench-1.0.20-oltp"), text("pgbench-15"), text("redis-7.0-killed")
MEMTIER, MEMTIER_JSON = text("written-memtier"), text("written-memtier-json")


def test_sysbench_oltp():
    parsed = read(OLTP)
    (result,) = parsed.results
    assert result.case == {"workload": "sysbench", "threads": "2", "mix": "read-write"}
    assert {row.metric: row.value for row in result.measurements} == pytest.approx(
        {
            "throughput": 379.32,
            "queries": 7655.11,
            "latency_mean": 5.26e-3,
            "latency_max": 1.01276,
            "latency_p95": 6.79e-3,
        }
    )
    histogram = one(result.measurements, "latency_p95").histogram
    assert sum(histogram.counts) == 1382
    assert percentile_of(histogram, 95) == pytest.approx(6.79e-3, rel=0.02)
    assert list(one(parsed.series, "throughput").values) == [608.15, 30.01, 738.69]


def test_sysbench_cpu_is_read_and_its_other_tests_are_named():
    cpu = text("sysbench-1.0.20-cpu")
    (result,) = read(cpu).results
    assert result.case == {"workload": "sysbench-cpu", "threads": "1", "max_prime": "10000"}
    assert figure(result.measurements, "throughput") == pytest.approx(4091.52, rel=0.002)
    with pytest.raises(ParseError, match="not memory, fileio"):
        read(cpu.replace("Prime numbers limit: 10000", "Running memory speed test"))


def test_a_latency_that_rounds_to_zero_is_a_bound():
    mean = one(read(OLTP.replace(" 5.26", " 0.00")).results[0].measurements, "latency_mean")
    assert (mean.value, mean.bound) == (pytest.approx(1e-5), "upper")


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        (OLTP, text("sysbench-1.0.20-failed")),
        (PGBENCH, text("pgbench-15-aborted")),
        (MEMTIER, MEMTIER.replace("client...\n", "client...\nserver db:6379 handle error response: -OOM\n")),
        (MEMTIER, MEMTIER.replace("client...\n", "client...\n[RUN #1] Interrupted by user (Ctrl+C)\n")),
        (MEMTIER_JSON, MEMTIER_JSON.replace('"false"', '"true"')),
    ],
)
def test_a_failure_spoils_only_its_own_run(good, bad):
    assert [errors(result) for result in read(good + bad + good).results] == [[], ["run_failed"], []]


@pytest.mark.parametrize(("content", "summary"), [(OLTP, "SQL stat"), (PGBENCH, "transaction type"), (MEMTIER, "ALL")])
def test_runs_stay_apart_and_a_cut_one_joins_no_trial(content, summary):
    cut = content[: content.index(summary)]
    parsed = read(content * 2 + cut)
    assert [errors(result) for result in parsed.results] == [[], [], ["no_result"]]
    assert [series.labels["result"] for series in some(parsed.series, "throughput")] == ["0", "1", "2"]
    assert parsed.warnings
    whole, _ = assemble([run_file(content, "a"), run_file(cut, "b")]).trials
    assert [row for _, row in whole.measurements] == read(content).results[0].measurements


def test_pgbench():
    (result,) = read(PGBENCH).results
    assert result.case == {
        "workload": "pgbench",
        "script": "tpcb-like",
        "scale_factor": "1",
        "query_mode": "simple",
        "clients": "2",
        "threads": "2",
    }
    assert [row.value for row in result.measurements] == pytest.approx([6327.010106, 0.315e-3])
    assert (result.window.start, result.window.end) == pytest.approx((1798190190.604, 1798190193.604), abs=0.001)


def test_memtier_text():
    parsed = read(MEMTIER)
    (result,) = parsed.results
    assert result.case == {"workload": "redis", "tool": "memtier", "threads": "2", "clients": "2", "set_share": "20"}
    expected = {"throughput": 1000, "network_bandwidth": 102400, "latency_mean": 0.004, "latency_p99.9": 0.019071}
    assert {metric: figure(result.measurements, metric) for metric in expected} == pytest.approx(expected)
    assert one(result.measurements, "latency_mean", operation="set").value == pytest.approx(0.008)
    assert list(one(parsed.series, "throughput").values) == [900, 1100]


def test_memtier_best_worst_and_average_are_one_trial():
    opening, table = MEMTIER.split("ALL STATS")
    titles = {
        "RUN #1 RESULTS": "1100.00",
        "BEST RUN RESULTS": "1100.00",
        "WORST RUN RESULTS": "900.00",
        "AGGREGATED AVERAGE RESULTS (3 runs)": "1000.00",
    }
    (result,) = read(
        opening + "".join(title + table.replace("1000.00", rate) for title, rate in titles.items())
    ).results
    assert figure(result.measurements, "throughput") == 1000
    assert one(result.measurements, "throughput", repeat="best").value == 1100


@pytest.mark.parametrize("content", [MEMTIER_JSON, MEMTIER_JSON[:-20], MEMTIER + MEMTIER_JSON])
def test_memtier_json(content):
    parsed = read(content)
    (result,) = parsed.results
    assert result.case.items() >= {"set_share": "20", "pipeline": "8", "value_size": "128"}.items()
    assert result.window == Window(1709546400, pytest.approx(1709546402.001, abs=1e-4))
    assert figure(result.measurements, "latency_p99.9") == pytest.approx(0.019071)
    assert list(one(parsed.series, "throughput").values) == [900, 1099]
    assert codes(result) == ["cache_misses"]
    assert bool(parsed.warnings) == (content == MEMTIER_JSON[:-20])


def test_redis_recovery_is_the_total_of_the_start_that_loaded():
    (result,) = read(REDIS).results
    assert result.case == {"workload": "redis-recovery", "persistence": "aof"}
    assert {row.metric: row.value for row in result.measurements} == {"recovery_time": 0.013, "startup_time": 0.014}
    assert figure(read(REDIS.replace("0.013", "0.000")).results[0].measurements, "recovery_time") == 0
    with pytest.raises(ParseError, match="no recovery time"):
        read(REDIS[: REDIS.index("17493")])


def test_redis_with_no_year_and_a_failed_load():
    started = "[7] 31 Dec 23:59:59.500 # Server started, Redis version 2.8.4\n"
    loaded = "[7] 01 Jan 00:00:01.400 * DB loaded from disk: 1.900 seconds\n"
    ready = "[7] 01 Jan 00:00:01.500 * The server is now ready to accept connections on port 6379\n"
    broken = "[7] 01 Jan 00:00:02.000 # Bad file format reading the append only file\n"
    good, bad = read(started + loaded + ready + started + broken).results
    assert [row.value for row in good.measurements] == [1.9, 2.0]
    assert errors(bad) == ["run_failed"]


def test_pgbench_percentiles_come_from_enough_sampled_latencies():
    def percentiles(counts):
        sampled = "".join(f"sampled latency: {us} us, {count} times\n" for us, count in counts.items())
        (result,) = read(f"{PGBENCH}{sampled}sampled latencies: {sum(counts.values())} in all\n").results
        return {row.metric: row.value * 1e6 for row in result.measurements if row.metric.startswith("latency_p")}

    assert percentiles({900: 10, 100: 500, 200: 449, 300: 41}) == pytest.approx(
        {"latency_p50": 100, "latency_p95": 300, "latency_p99": 300}
    )
    assert percentiles({100: 50, 200: 149}) == pytest.approx({"latency_p50": 200})
    assert percentiles({}) == {}


def test_pgbench_that_was_ended_early_has_the_window_that_it_ran():
    (result,) = read(text("pgbench-15-sampled-ended-early"), ended_on_purpose=True).results

    assert result.window.end - result.window.start == pytest.approx(594 / 243.673314, abs=0.001)
    assert errors(result) == []
