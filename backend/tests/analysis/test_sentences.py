import json
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backend.tests.analysis.builders import ask, by_storage, row, trial, trials, versus
from pmemdash.analysis.naming import show_quantity


def test_a_ratio_near_one_is_a_percentage_with_its_interval():
    virtual = trials([97.6, 97.6, 98.1, 98.6, 98.6], platform="esxi", storage="pmem")
    native = trials([99.5, 99.5, 100, 100.5, 100.5], platform="native", storage="pmem")
    assert ask(virtual + native).sentence == "vPMEM on ESXi reaches 98.1% of native, 97.4 to 98.8, 5 trials a side."


def test_a_difference_inside_the_noise_is_called_so():
    assert versus([97, 99, 101], [98, 100, 102]).sentence.endswith(
        "3 trials a side; the difference is inside the noise."
    )


def storages(metric, value, baseline, baseline_bound=None, **more):
    side = trial(row(value, metric, **more), storage="pmem", platform="esxi")
    return by_storage(
        [side, trial(row(baseline, metric, bound=baseline_bound), storage="nvme", platform="esxi")], metric
    )


@pytest.mark.parametrize(
    ("answer", "start"),
    [
        (
            storages("iops", 4500, 1000),
            "vPMEM reaches 4.5x the IOPS of NVMe (4,500/s against 1,000/s), one trial a side, so the noise is unknown.",
        ),
        (storages("latency_mean", 1e-5, 12e-5), "vPMEM has 12x lower latency than NVMe (10 µs against 120 µs)"),
        (storages("latency_p99", 2e-3, 1e-3), "vPMEM has 2x the p99 latency of NVMe (2 ms against 1 ms)"),
        (storages("latency_mean", 1.02, 1), "vPMEM has 102% of the latency of NVMe"),
        (
            storages("latency_mean", 1e-5, 570.9e-6, bound="upper"),
            "vPMEM has more than 57x lower latency than NVMe (< 10 µs against 571 µs)",
        ),
        (storages("latency_mean", 570.9e-6, 1e-5, "upper"), "vPMEM has more than 57x the latency of NVMe"),
        (
            storages("latency_mean", 1e-5, 66e-5, approximate=True),
            "vPMEM has about 66x lower latency than NVMe (about 10 µs",
        ),
        (
            storages("latency_mean", 1e-5, 1e-5, "upper", bound="upper"),
            "vPMEM has no ratio to NVMe (< 10 µs against < 10 µs), as both values are bounds.",
        ),
        (storages("iops", 99.996, 100), "vPMEM reaches 99.996% of NVMe"),
    ],
)
def test_a_sentence_reads_the_right_way(answer, start):
    assert answer.sentence.startswith(start)


def test_several_cases_give_a_range_and_count_those_with_no_partner():
    answer = ask(
        [
            trial(row(value), platform=platform, bs=bs, rw=rw, storage="pmem")
            for bs, rw, virtual in (("4k", "randread", 96), ("512k", "write", 99))
            for platform, value in (("kvm", virtual), ("native", 100))
        ]
        + [trial(row(1), platform="kvm", bs="8k", rw="write", storage="pmem")]
    )
    assert answer.sentence == (
        "vPMEM on KVM reaches from 96% to 99% of native in 2 cases, one trial a side, so the noise is unknown. "
        "No partner was found for 1 case."
    )
    assert [(cell.name, cell.side.name) for cell in answer.cells] == [("4k randread", "KVM"), ("512k write", "KVM")]
    assert answer.cells[0].sentence.startswith("4k randread: vPMEM on KVM reaches 96% of native")


def test_only_virtual_runs_get_the_virtual_names():
    answer = by_storage(
        trial(row(1), storage=storage, platform=platform)
        for storage in ("nvme", "pmem")
        for platform in ("kvm", "native")
    )
    assert [(cell.name, cell.side.name) for cell in answer.cells] == [("KVM", "vPMEM"), ("native", "PMEM")]


def test_a_setting_that_follows_is_in_the_sentence():
    answer = by_storage([trial(row(5), storage="pmem", iodepth=1), trial(row(1), storage="nvme", iodepth=16)])
    assert answer.sentence.endswith("The sides differ in iodepth (1 against 16).")


@pytest.mark.parametrize(
    ("question", "why"),
    [
        ({"metric": "bandwidth"}, "no trial has bandwidth."),
        ({"source": "iostat"}, "no trial has iops from iostat. source is fio."),
        ({"by": "storage"}, "no trial with iops has the label storage. What varies: platform and bs."),
        ({"baseline": "esxi"}, "there is no baseline platform=esxi. platform is kvm and native."),
        ({"where": {"bs": ["1m"]}}, "no trial with iops has bs=1m. bs is 4k and 8k."),
        ({"where": {"bs": ["4k"], "platform": ["kvm"]}}, "no trial has bs=4k and platform=kvm together."),
        ({"where": {"bs": ["4k"]}}, "only the baseline, platform=native, has figures."),
    ],
)
def test_nothing_to_compare_says_why_and_what_exists(question, why):
    answer = ask(trials([1], platform="native", bs="4k") + trials([1], platform="kvm", bs="8k"), **question)
    assert answer.cells == []
    assert answer.sentence.startswith(f"Nothing to compare: {why}")


@pytest.mark.parametrize(
    ("value", "unit", "bound", "text"),
    [
        (345.95e-6, "s", None, "346 µs"),
        (345.1e-6, "s", "upper", "< 346 µs"),
        (345.9e-6, "s", "lower", "> 345 µs"),
        (526.64, "s", None, "527 s"),
        (1.5 * 2**30, "B/s", None, "1.5 GiB/s"),
        (19043.66, "1/s", None, "19,044/s"),
        (0, "s", None, "0 s"),
        (1e300, "", None, "1e+300"),
    ],
)
def test_quantities(value, unit, bound, text):
    assert show_quantity(value, unit, bound) == text


def maybe(**choices):
    return st.fixed_dictionaries({}, optional={key: st.sampled_from(values) for key, values in choices.items()})


ROWS = st.tuples(
    st.sampled_from([0.0, 1.0, 2.0]) | st.floats(allow_nan=False, allow_infinity=False),
    maybe(
        bound=["upper", "lower"],
        weight=[0, 1, 5],
        layer=["slice", "stacked", "total"],
        source=["iostat", "perfmon"],
        direction=["read", "write"],
        device=["sda", "sda1", "dm-0"],
        role=["data", "log"],
        operation=["set"],
    ),
)
TRIALS = st.tuples(st.lists(ROWS, max_size=3), st.sampled_from(["nvme", "pmem"]), maybe(bs=["4k"], iodepth=[1, 2]))


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(
    st.lists(TRIALS, max_size=8),
    st.sampled_from(["iops", "latency_mean", "latency_max", "latency_p99", "odd"]),
    st.sampled_from([("storage", "nvme"), ("direction", "read"), ("source", "fio"), ("role", "data")]),
    maybe(across=[["direction"], ["role", "device"]], ignore=[["source"], ["operation", "bs"]]),
)
def test_any_input_gives_finite_json_and_accounts_for_every_trial(drawn, metric, sides, more):
    given_trials = [
        trial(*(row(value, metric, **fields) for value, fields in rows), storage=storage, **labels)
        for rows, storage, labels in drawn
    ]
    answer = ask(given_trials, metric, *sides, overhead_under_percent=3, **more)
    json.dumps(asdict(answer), allow_nan=False, default=str)
    shown = [one.side for one in (*answer.cells, *answer.unpaired)] + [cell.baseline_side for cell in answer.cells]
    assert all(len({point.trial_id for point in side.trials}) == side.n for side in shown)
    accounted = {point.trial_id for side in shown for point in side.trials} | {one.trial_id for one in answer.left_out}
    assert accounted == {one.id for one in given_trials}


@pytest.mark.parametrize(
    ("depths", "ending"),
    [
        (("16", "16"), "The sides differ in iodepth (1 against 16)."),
        (("16", "32"), "The sides differ in iodepth."),
        (("1", "32"), "The sides differ in iodepth, in some cases."),
        (("1", "1"), "so the noise is unknown."),
    ],
)
def test_a_range_over_cases_says_how_the_sides_were_driven(depths, ending):
    cases = list(zip(("randread", "randwrite"), depths, strict=True))
    ssd = [trial(row(100.0), storage="nvme", rw=rw, iodepth=depth) for rw, depth in cases]
    pmem = [trial(row(300.0), storage="pmem", rw=rw, iodepth="1") for rw, _ in cases]
    assert by_storage(ssd + pmem).sentence.endswith(ending)


def test_the_range_of_several_ratios_comes_with_that_of_their_intervals():
    answer = ask(
        [
            trial(row(mean + noise), platform=platform, bs=bs, storage="pmem")
            for bs, virtual in (("4k", 80), ("512k", 82))
            for platform, mean in (("kvm", virtual), ("native", 100))
            for noise in (-3, 0, 3)
        ]
    )
    low, high = min(cell.low for cell in answer.cells), max(cell.high for cell in answer.cells)

    assert answer.sentence.endswith(f"3 trials a side; their intervals span {low * 100:.3g} to {high * 100:.3g}.")
