"""Sources, filters and parts, through the whole engine."""

import pytest

from backend.tests.analysis.builders import ask, by_storage, codes, disk, ratios, row, trial, with_roles
from pmemdash.analysis.compare import needs_histograms
from pmemdash.analysis.inputs import Question
from pmemdash.metrics.records import Histogram


def database(storage, reads, writes, log):
    """fio's own figure, and iostat's for a disk whose second partition holds the log."""
    devices = [
        disk(device, value, layer, direction=direction)
        for device, layer, values in (
            ("sda", "whole", (reads, writes + log)),
            ("sda1", "slice", (reads, writes)),
            ("sda2", "slice", (0, log)),
        )
        for direction, value in zip(("read", "write"), values, strict=True)
    ]
    return trial(row(reads), *with_roles(devices, "sda2=log", "sd*=data"), storage=storage)


@pytest.fixture
def pair():
    return [database("nvme", 100, 20, 10), database("pmem", 150, 60, 180)]


def test_the_workloads_own_tool_comes_first_unless_another_is_asked_for(pair):
    answer = by_storage(pair)
    assert (answer.source, answer.cells[0].ratio, answer.totals) == ("fio", 1.5, [])
    answer = by_storage(pair, source="iostat")
    assert (answer.source, answer.cells[0].ratio) == ("iostat", 3)


def test_a_breakdown_and_its_total_come_from_the_collector(pair):
    answer = by_storage(pair, across=["role", "direction"])
    assert ratios(answer.cells, "role", "direction") == {
        ("data", "read"): 1.5,
        ("data", "write"): 3,
        ("log", "read"): None,
        ("log", "write"): 18,
    }
    assert [cell.name for cell in answer.cells] == ["data read", "data write", "log read", "log write"]
    assert [(cell.labels, cell.value, cell.baseline_value) for cell in answer.totals] == [
        ({"storage": "pmem"}, 390, 130)
    ]
    assert (answer.source, codes(answer)) == ("iostat", [])
    assert answer.sentence.startswith("In total, PMEM reaches 3x the IOPS of NVMe (390/s against 130/s)")


def test_a_breakdown_leads_with_its_total_when_one_device_holds_both_roles(pair):
    shared = trial(disk("sda", 130, "whole", direction="write", role="data+log"), storage="nvme")
    answer = by_storage([shared, pair[1]], across=["role", "direction"])
    assert answer.sentence.startswith("In total, PMEM reaches 3x the IOPS of NVMe")
    assert answer.sentence.endswith("The parts do not pair, since NVMe has data and log on one device.")


def test_a_filter_on_a_role_does_not_bring_back_the_disk_that_holds_both(pair):
    (cell,) = by_storage(pair, where={"role": ["data"]}).cells
    assert (cell.value, cell.baseline_value) == (210, 120)


def test_a_filter_can_name_a_partition_or_several_values(pair):
    assert by_storage(pair, where={"device": ["sda2"]}).cells[0].value == 180
    assert by_storage(pair, where={"device": ["sda1", "sda2"], "direction": ["write"]}).cells[0].value == 240


def test_a_device_that_is_asked_for_is_not_dropped_in_silence():
    both = [trial(disk("sda", 1), disk("dm-0", 5, "stacked"), storage=storage) for storage in ("nvme", "pmem")]
    answer = by_storage(both, where={"device": ["sda", "dm-0"]})
    assert (answer.cells[0].value, codes(answer)) == (1, ["overlap_unknown"])


def test_a_source_that_both_sides_have_is_preferred():
    answer = by_storage([trial(row(11), disk("sda", 10), storage="nvme"), trial(disk("pmem0", 30), storage="pmem")])
    assert (answer.source, answer.cells[0].ratio, codes(answer)) == ("iostat", 3, [])


def test_sources_are_never_mixed_within_a_side():
    odd = trial(disk("sda", 1000), storage="nvme")
    answer = by_storage([trial(row(10), storage="nvme"), odd, trial(row(30), storage="pmem")])
    assert (answer.cells[0].ratio, codes(answer)) == (3, ["trials_left_out"])
    assert [(entry.trial_id, entry.code) for entry in answer.left_out] == [(odd.id, "no_source")]


def test_different_collectors_are_mixed_only_on_request():
    both = [trial(disk("sda", 10), storage="nvme"), trial(disk("0 C:", 30, source="perfmon"), storage="pmem")]
    answer = by_storage(both)
    assert (answer.cells, answer.source, codes(answer)) == ([], None, ["different_sources"])
    assert "source (perfmon against iostat)" in answer.sentence
    answer = by_storage(both, ignore=["source"])
    assert (answer.cells[0].ratio, codes(answer)) == (3, ["different_sources"])


@pytest.mark.parametrize(
    ("by", "baseline", "expected"),
    [
        ("source", "fio", {("iostat",): 1.3}),
        ("role", "data", {("log",): 10 / 120}),
        ("device", "sda1", {("sda2",): 10 / 120}),
    ],
)
def test_parts_and_sources_can_be_the_sides(pair, by, baseline, expected):
    assert ratios(ask(pair[:1], by=by, baseline=baseline).cells, by) == expected


def test_a_figure_for_both_directions_is_the_total_and_no_cell():
    both = [
        trial(
            disk("sda", 41 * n),
            disk("sda", 30 * n, direction="read"),
            disk("sda", 10 * n, direction="write"),
            storage=name,
        )
        for name, n in (("nvme", 1), ("pmem", 2))
    ]
    answer = by_storage(both, across=["direction"])
    assert [(cell.name, cell.value) for cell in answer.cells] == [("read", 60), ("write", 20)]
    assert answer.totals[0].value == 82


def test_across_cpu_selects_the_single_cpus():
    def cpus(storage, *values):
        slices = [row(value, "cpu_busy", "mpstat", cpu=str(n), layer="slice") for n, value in enumerate(values)]
        return trial(row(sum(values) / 2, "cpu_busy", "mpstat"), *slices, storage=storage)

    answer = by_storage([cpus("nvme", 10, 30), cpus("pmem", 50, 30)], "cpu_busy", across=["cpu"])
    assert ratios(answer.cells, "cpu") == {("0",): 5, ("1",): 1}
    assert answer.totals[0].ratio == 2


def mixed(storage, histogram, **labels):
    parts = [
        row(value, "latency_p99", direction=way, histogram=histogram) for way, value in (("read", 1), ("write", 3))
    ]
    return trial(*parts, storage=storage, **labels)


def test_percentiles_stay_split_on_both_sides_of_a_case_that_lacks_a_histogram():
    histogram = Histogram((1, 2), (50, 50))
    merged = [mixed(storage, histogram, bs="4k") for storage in ("nvme", "pmem")]
    answer = by_storage([*merged, mixed("nvme", histogram, bs="8k"), mixed("pmem", None, bs="8k")], "latency_p99")
    assert [(cell.name, cell.value) for cell in answer.cells] == [("4k", 2), ("8k, read", 1), ("8k, write", 3)]
    assert (answer.unpaired, codes(answer)) == ([], ["parts_stay_split"])


def test_percentiles_that_cannot_merge_have_no_total():
    answer = by_storage([mixed("nvme", None), mixed("pmem", None)], "latency_p99", across=["direction"])
    assert (len(answer.cells), answer.totals) == (2, [])


def test_histograms_are_needed_only_to_merge():
    assert needs_histograms(Question("latency_p99", "storage", "nvme"), mixed("nvme", None))
    assert not needs_histograms(
        Question("latency_p99", "storage", "nvme", where={"direction": ["read"]}), mixed("nvme", None)
    )


def test_roles_on_one_side_only_are_reported():
    answer = by_storage([trial(disk("sda", 1, role="data"), storage="nvme"), trial(disk("sda", 1), storage="pmem")])
    assert codes(answer) == ["mixed_roles"]


def test_what_is_left_out_says_why_unless_a_filter_removed_it():
    odd = [
        trial(row(1, "bandwidth"), storage="pmem", bs="4k"),
        trial(row(1), bs="4k"),
        trial(disk("sda", 1), disk("sda", 1), storage="pmem", bs="4k"),
    ]
    filtered = [trial(row(1), storage="pmem", bs="8k"), trial(storage="pmem", bs="8k")]
    good = [trial(disk("sda", 1), storage=storage, bs="4k") for storage in ("nvme", "pmem")]
    answer = by_storage(odd + filtered + good, where={"bs": ["4k"]})
    assert [(entry.trial_id, entry.code) for entry in answer.left_out] == [
        (one.id, code) for one, code in zip(odd, ("no_metric", "no_label", "cannot_combine"), strict=True)
    ]
    assert answer.cells[0].n == 1


def test_a_counter_in_another_unit_is_left_out():
    units = (("nvme", "s"), ("pmem", "s"), ("pmem", "B"))
    answer = by_storage([trial(row(1, "wait", unit=unit), storage=storage) for storage, unit in units], "wait")
    assert (answer.metric.unit, answer.cells[0].n, len(answer.left_out)) == ("s", 1, 1)
