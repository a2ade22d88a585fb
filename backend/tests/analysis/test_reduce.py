import pytest

from backend.tests.analysis.builders import disk, row, with_roles
from pmemdash.analysis.reduce import combine_parts
from pmemdash.metrics.histograms import percentile_of
from pmemdash.metrics.records import Histogram


def figure(*rows):
    combined = combine_parts(rows[0].metric, rows)
    return combined and (pytest.approx(combined.value), combined.bound)


def latency(value, weight, job, **more):
    return row(value, "latency_mean", weight=weight, job=job, **more)


def test_rates_add_and_the_workloads_own_tool_wins():
    combined = combine_parts("iops", [disk("sda", 999), row(30, direction="read"), row(10, direction="write")])
    assert (combined.value, combined.labels) == (40, {"source": "fio"})


def test_a_missing_metric_is_not_zero():
    assert combine_parts("bandwidth", [row(1)]) is None


def test_a_tools_figure_for_both_directions_is_used_and_never_added():
    sda = [disk("sda", 41), disk("sda", 30, direction="read"), disk("sda", 10, direction="write")]
    sdb = [disk("sdb", 1, direction="read"), disk("sdb", 2, direction="write")]
    assert figure(*sda, *sdb) == (44, None)


def test_latency_is_weighted_by_operations():
    assert figure(latency(1, 300, "a"), latency(5, 100, "b")) == (2, None)


def test_latency_with_no_weights_is_not_averaged():
    assert figure(latency(1, 300, "a"), latency(5, None, "b")) is None


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("upper", None, (2, "upper")),
        ("upper", "upper", (2, "upper")),
        (None, "lower", (2, "lower")),
        ("upper", "lower", None),
    ],
)
def test_bounds_pass_through_a_weighted_mean(first, second, expected):
    assert figure(latency(1, 300, "a", bound=first), latency(5, 100, "b", bound=second)) == expected


def test_the_bound_of_an_idle_part_has_no_say():
    assert figure(latency(1, 0, "a", bound="upper"), latency(5, 100, "b")) == (5, None)


@pytest.mark.parametrize(
    ("small", "large", "expected"),
    [
        ("upper", None, (5, None)),
        (None, "upper", (5, "upper")),
        ("lower", None, (5, "lower")),
        ("lower", "upper", (1, "lower")),
    ],
)
def test_bounds_pass_through_a_maximum(small, large, expected):
    assert figure(row(1, "latency_max", job="a", bound=small), row(5, "latency_max", job="b", bound=large)) == expected


def test_cpu_use_is_averaged_over_targets_and_leaves_single_cpus_out():
    rows = [row(value, "cpu_busy", "mpstat", target=target) for target, value in (("a", 20), ("b", 40))]
    assert figure(*rows, row(99, "cpu_busy", "mpstat", target="a", cpu="0", layer="slice")) == (30, None)


def test_percentiles_merge_through_histograms():
    # Of 1,000 operations, 900 take 1 s and 85 take 2 s. The 990th takes 7 s, which is neither part's own p99.
    reads = row(1, "latency_p99", direction="read", histogram=Histogram((1, 7), (900, 5)))
    writes = row(9, "latency_p99", direction="write", histogram=Histogram((2, 9), (85, 10)))
    assert figure(reads, writes) == (7, None)
    writes.histogram = None
    assert figure(reads, writes) is None


def test_a_percentile_on_the_edge_of_a_bucket_is_not_moved_by_rounding():
    assert percentile_of(Histogram((1, 2), (999, 1)), 99.9) == 1
    assert percentile_of(Histogram((1, 2), (998, 2)), 99.9) == 2


def test_unknown_counters_are_never_combined():
    assert figure(row(3, "faults", job="a")) == (3, None)
    assert figure(row(3, "faults", job="a"), row(4, "faults", job="b")) is None


def test_operations_are_not_parts():
    operations = [row(3, operation="set"), row(4, operation="get")]
    assert figure(*operations) is None
    assert figure(*operations, row(8)) == (8, None)
    assert figure(*operations, row(7, operation="all", layer="total")) == (7, None)


def test_there_is_no_figure_where_io_may_be_counted_twice():
    assert figure(disk("sda", 10), disk("sda", 10)) is None
    assert figure(*with_roles([disk("sda", 10), disk("dm-0", 10, "stacked")], "sda=data", "dm-0=log")) is None


def test_a_sum_that_overflows_is_no_figure():
    assert figure(row(1e308, job="a"), row(1e308, job="b")) is None
