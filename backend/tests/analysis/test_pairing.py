import pytest

from backend.tests.analysis.builders import ask, by_storage, codes, ratios, row, trial, trials
from pmemdash.metrics.records import Finding


def differences(item):
    return [(one.label, one.value, one.other_value, one.kind) for one in item.differences]


def test_a_native_4k_run_and_a_virtual_512k_run_give_no_ratio():
    answer = ask([trial(row(100), platform="native", bs="4k"), trial(row(7), platform="kvm", bs="512k")])
    assert answer.cells == []
    native, virtual = answer.unpaired
    assert (native.value, native.is_baseline, virtual.value, virtual.is_baseline) == (100, True, 7, False)
    assert virtual.nearest == {"platform": "native", "bs": "4k"}
    assert differences(virtual) == [("bs", "512k", "4k", "case")]
    assert "bs (512k against 4k)" in answer.sentence


def test_cells_split_on_every_case_label_that_varies_and_come_in_order():
    answer = ask(
        trial(row(value * factor), platform=platform, bs=bs, rw="randread", runtime=platform)
        for bs, value in (("1m", 10), ("512", 1000), ("4k", 100))
        for platform, factor in (("kvm", 0.5), ("native", 1), ("esxi", 0.75))
    )
    assert [(cell.labels, cell.ratio) for cell in answer.cells] == [
        ({"platform": platform, "bs": bs}, ratio)
        for bs in ("512", "4k", "1m")
        for platform, ratio in (("esxi", 0.75), ("kvm", 0.5))
    ]
    assert (answer.split_by, answer.common_labels) == (["bs"], {"rw": "randread", "source": "fio"})
    assert differences(answer.cells[0]) == [("runtime", "esxi", "native", "describing")]


def test_a_label_missing_on_one_side_is_a_difference():
    answer = ask([trial(row(1), platform="native"), trial(row(1), platform="kvm", direct=1)])
    assert answer.cells == []
    assert differences(answer.unpaired[1]) == [("direct", "1", None, "case")]


def test_the_nearest_partner_differs_least():
    baselines = [trial(row(1), platform="native", bs="4k", rw=rw) for rw in ("read", "write")]
    answer = ask([*baselines, trial(row(1), platform="kvm", bs="8k", rw="write")])
    assert answer.unpaired[-1].nearest == {"platform": "native", "bs": "4k", "rw": "write"}


def test_a_case_key_of_one_trial_splits_all():
    native = trial(row(1), platform="native", pattern="a")
    assert len(ask([native, trial(row(1), platform="kvm", pattern="b")]).cells) == 1
    assert ask([native, trial(row(1), platform="kvm", pattern="b", case_keys=["pattern"])]).cells == []


def test_a_measurement_label_splits_like_a_case_label_and_cannot_be_ignored():
    both = [
        trial(
            row(sets, operation="set"),
            row(gets, operation="get"),
            row(sets + gets, operation="all", layer="total"),
            platform=platform,
        )
        for platform, sets, gets in (("native", 10, 40), ("kvm", 5, 30))
    ]
    assert ratios(ask(both).cells, "operation") == {("set",): 0.5, ("get",): 0.75}
    assert ratios(ask(both, where={"operation": ["all"]}).cells) == {(): 0.7}
    ignoring = ask(both, ignore=["operation"])
    assert ([cell.n for cell in ignoring.cells], codes(ignoring)) == ([1, 1], ["not_ignored"])


def test_settings_follow_from_storage_and_from_nothing_else():
    fast, slow = {"iodepth": 1, "engine": "libpmem"}, {"iodepth": 16, "engine": "libaio"}
    (cell,) = by_storage([trial(row(50), storage="pmem", **fast), trial(row(10), storage="nvme", **slow)]).cells
    assert (cell.labels, cell.ratio) == ({"storage": "pmem"}, 5)
    assert differences(cell) == [("iodepth", "1", "16", "follows"), ("engine", "libpmem", "libaio", "follows")]
    assert ask([trial(row(50), platform="kvm", **fast), trial(row(10), platform="native", **slow)]).cells == []


def test_a_sweep_on_both_sides_splits_and_pairs_while_other_settings_follow():
    answer = by_storage(
        [trial(row(10 * n), storage="nvme", threads=n, iodepth=16) for n in (1, 4, 8)]
        + [trial(row(20 * n * n), storage="pmem", threads=n, iodepth=1) for n in (1, 4, 16)]
    )
    assert ratios(answer.cells, "threads") == {("1",): 2, ("4",): 8}
    assert [(case.name, case.is_baseline) for case in answer.unpaired] == [("8 threads", True), ("16 threads", False)]


@pytest.mark.parametrize(("depth", "expected"), [(1, {("1",): 5}), (4, {})])
def test_a_sweep_on_one_side_is_never_averaged(depth, expected):
    sweep = [trial(row(10 * n), storage="nvme", iodepth=n) for n in (1, 16)]
    answer = by_storage([*sweep, trial(row(50), storage="pmem", iodepth=depth)])
    assert ratios(answer.cells, "iodepth") == expected
    assert len(answer.unpaired) == 3 - 2 * len(expected)


def test_a_depth_that_goes_with_the_thread_count_still_follows():
    answer = by_storage(
        trial(row(value), storage=storage, threads=threads, iodepth=depth)
        for storage, threads, depth, value in (
            ("nvme", 4, 16, 10),
            ("nvme", 1, 1, 1),
            ("pmem", 4, 1, 50),
            ("pmem", 1, 1, 9),
        )
    )
    assert ratios(answer.cells, "threads") == {("1",): 9, ("4",): 5}


def test_across_makes_a_setting_match():
    both = [trial(row(1), storage="nvme", iodepth=16), trial(row(1), storage="pmem", iodepth=1)]
    assert by_storage(both, across=["iodepth"]).cells == []


def test_storage_and_its_settings_follow_from_config():
    answer = ask(
        [
            trial(row(100), config="SSD", storage="nvme", dax=0),
            trial(row(112), config="Logs-vPMEM"),
            trial(row(122), config="vPMEM-TOFL", storage="pmem", dax=1),
        ],
        by="config",
        baseline="SSD",
    )
    assert ratios(answer.cells, "config") == {("Logs-vPMEM",): 1.12, ("vPMEM-TOFL",): 1.22}
    assert differences(answer.cells[1]) == [("storage", "pmem", "nvme", "follows"), ("dax", "1", "0", "follows")]


def test_ignored_labels_are_listed():
    both = [trial(row(10), storage="nvme", users=80), trial(row(12), storage="pmem", users=70)]
    answer = by_storage(both, ignore=["users"])
    assert (differences(answer.cells[0]), codes(answer)) == (
        [("users", "70", "80", "ignored")],
        ["environment_differs"],
    )

    answer = by_storage([*both, trial(row(14), storage="pmem", users=100)], ignore=["users"])
    assert (answer.cells[0].value, answer.cells[0].side.varying) == (13, {"users": ["70", "100"]})
    assert codes(answer) == ["ignored_labels"]


def test_a_describing_label_can_be_compared_or_split_on():
    builds = [
        trial(row(value), platform=platform, build=build)
        for platform, build, value in (("native", "a", 10), ("kvm", "a", 9), ("native", "b", 20), ("kvm", "b", 10))
    ]
    answer = ask(builds, by="build", baseline="a")
    assert (ratios(answer.cells, "platform"), codes(answer)) == ({("native",): 2, ("kvm",): 10 / 9}, [])
    assert ratios(ask(builds, across=["build"]).cells, "build") == {("a",): 0.9, ("b",): 0.5}
    assert codes(ask(builds)) == ["mixed_builds"]


def test_platforms_may_have_their_own_builds_but_not_their_own_machines():
    native = trial(row(1), platform="native", build="6.1", machine="m1")
    assert codes(ask([native, trial(row(1), platform="esxi", build="8", machine="m1")])) == []
    assert codes(ask([native, trial(row(1), platform="esxi", build="8", machine="m2")])) == ["mixed_machines"]


def test_a_trials_warnings_are_repeated_where_they_concern_the_figures():
    warnings = [Finding("interrupted", "warning", "Stopped."), Finding("since_boot", "warning", "Old.", "mpstat")]
    answer = ask([trial(row(1), platform="kvm", warnings=warnings), *trials([2], platform="native")])
    assert (answer.cells[0].ratio, codes(answer)) == (0.5, ["interrupted"])


def test_a_misspelt_across_is_reported():
    answer = ask(trials([1], platform="kvm") + trials([2], platform="native"), across=["roel"])
    assert codes(answer) == ["unknown_label"]


def test_a_bar_leads_to_its_runs():
    side = trials([1, 3], platform="kvm")
    points = ask(side + trials([2], platform="native")).cells[0].side.trials
    assert [(one.trial_id, one.run_id, one.run_number, one.value) for one in points] == [
        (one.id, one.run_id, one.run_number, one.measurements[0].value) for one in side
    ]


def test_emulated_trials_may_be_set_against_real_ones_but_never_averaged_with_them():
    native = trial(row(100), platform="native")
    emulated = trial(row(5), platform="kvm", emulated="cpu")
    (cell,) = ask([native, emulated]).cells
    assert (cell.ratio, differences(cell)) == (0.05, [("emulated", "cpu", None, "follows")])
    assert [cell.ratio for cell in ask([native, emulated, trial(row(98), platform="kvm")]).cells] == [0.98]


@pytest.mark.parametrize(("engine", "warned"), [("libaio", True), ("psync", False)])
def test_percentiles_that_leave_out_submission_on_memory_are_pointed_out(engine, warned):
    sides = [trial(row(1e-6, "latency_p99"), platform=one, storage="pmem", engine=engine) for one in ("native", "kvm")]
    codes = [finding.code for finding in ask(sides, metric="latency_p99").findings]
    assert ("percentiles_omit_submission" in codes) == warned
