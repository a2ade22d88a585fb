import uuid
from datetime import UTC, datetime

import pytest

from testing.waiting import ok


def outcome(report):
    return report["verdict"], report["exit_status"]


def codes(report):
    return {finding["code"] for finding in report["findings"]}


@pytest.mark.parametrize(
    ("metric", "mean", "expected"),
    [
        ("iops", 99.5, ("pass", 0)),
        ("iops", 150, ("pass", 0)),
        ("iops", 90, ("regressed", 4)),
        ("iops", 96, ("undecided", 5)),
        ("latency_mean", 90, ("pass", 0)),
        ("latency_mean", 110, ("regressed", 4)),
    ],
)
def test_the_verdict_follows_the_interval_and_the_better_direction(night, check, metric, mean, expected):
    night(100, "base", figure={"metric": metric})
    report = check(night(mean, figure={"metric": metric}), metrics=[metric])
    assert outcome(report) == expected
    assert report["cases"][0]["ratio"] == pytest.approx(mean / 100)
    assert bool(report["more_trials"]) == ("more trials a side" in report["sentence"]) == (mean == 96)


def test_earlier_nights_never_dilute_a_batch_and_a_batch_is_not_its_own_baseline(night, check):
    night(100, "base")
    for _ in range(3):
        night(100)
    bad = night(85)
    for against, baseline_n in (("base", 3), ("nightly", 9)):
        report = check(bad, against=against)
        [cell] = report["comparisons"][0]["cells"]
        assert (report["verdict"], cell["n"], cell["baseline_n"]) == ("regressed", 3, baseline_n)
    alone = check(night(100, "new"), against="new")
    assert outcome(alone) == ("error", 3)
    assert "apart from the batch, new has no usable trial" in alone["sentence"]


def test_a_case_with_no_baseline_is_undecided_and_a_regression_beats_it(night, check):
    night(100, "base")
    report = check(night(5, batch=night(101), bs="1m"))
    assert (report["verdict"], report["more_trials"]) == ("undecided", None)
    assert [(case["name"], case["verdict"]) for case in report["cases"]] == [("1m", "undecided"), ("4k", "pass")]
    assert check(report["batch"], where={"bs": "4096"})["verdict"] == "pass"
    assert check(night(5, batch=night(80), bs="1m"))["verdict"] == "regressed"


def test_cases_that_the_batch_lacks_are_named_and_can_be_required(night, check):
    night(100, "base")
    night(5, "base", bs="1m")
    report = check(night(101))
    assert (report["verdict"], report["not_in_batch"]) == ("pass", ["1m"])
    assert report["sentence"].endswith("The batch lacks 1 case of the baseline.")
    assert check(report["batch"], all_cases=True)["verdict"] == "undecided"


@pytest.mark.parametrize(
    ("run", "code"),
    [
        ({"status": "failed", "failure": {"code": "x", "message": "fio gave up."}}, "run_failed"),
        ({"status": "cancelled"}, "cancelled"),
        ({"status": "running"}, "unfinished"),
        ({"step": "ingest"}, "unfinished"),
        ({"findings": [{"code": "unreadable_file", "severity": "error", "message": "x"}]}, "unreadable_file"),
    ],
)
def test_one_bad_run_is_an_error_however_good_the_rest(night, check, run, code):
    night(100, "base")
    report = check(night(101, batch=night(101), run=run))
    assert (outcome(report), [one["code"] for one in report["problems"]]) == (("error", 1), [code])


@pytest.mark.parametrize(
    ("batch", "words"),
    [
        ({"factors": [1]}, "about 2 more trials"),
        ({"factors": [1, 1, 1]}, "all equal"),
        ({"figure": {"bound": "lower"}}, "only a bound"),
    ],
)
def test_without_an_interval_nothing_passes(night, check, batch, words):
    night(100, "base")
    report = check(night(200, **batch))
    assert report["verdict"] == "undecided"
    assert words in report["cases"][0]["sentence"]


@pytest.mark.parametrize(
    ("other", "verdict"),
    [
        ({"trial": {"invalid_reason": "I/O errors."}}, "undecided"),
        ({"trial": {"excluded_reason": "Noisy."}}, "pass"),
        ({"trial": {"excluded_reason": "Noisy."}, "bs": "1m"}, "undecided"),
        ({"figure": {"metric": "throughput"}, "bs": "1m"}, "undecided"),
        ({"figure": {"source": "iostat"}}, "pass"),
        ({"figure": {"source": "iostat"}, "bs": "1m"}, "undecided"),
        ({"factors": []}, "undecided"),
    ],
)
def test_a_case_cannot_pass_by_dropping_out_of_the_figures(night, check, other, verdict):
    night(100, "base")
    assert check(night(1, batch=night(101), **other))["verdict"] == verdict


def test_every_metric_must_pass_and_have_something_to_compare(night, check):
    latency = {"figure": {"metric": "latency_mean"}}
    night(100, "base")
    night(1, "base", **latency)
    batch = night(2, batch=night(101), **latency)
    assert outcome(check(batch)) == ("pass", 0)
    assert outcome(check(batch, metrics=["iops", "latency_mean"])) == ("regressed", 4)
    misspelt = check(batch, metrics=["iops", "latency"])
    assert outcome(misspelt) == ("error", 3)
    assert "They have iops and latency_mean" in misspelt["sentence"]


def test_another_scale_does_not_pair_unless_ignored(night, check):
    night(100, "base")
    batch = night(101, scale="quick", trial={"case_keys": ["scale"]})
    report = check(batch)
    assert outcome(report) == ("error", 3)
    assert "scale (quick against none)" in report["sentence"]
    assert check(batch, ignore=["scale"])["verdict"] == "pass"


def test_a_lone_vm_pairs_although_only_the_baseline_counts_vms(night, check):
    night(100, "base")
    night(190, "base", vm_count="2")
    assert check(night(101))["verdict"] == "pass"


def test_across_judges_each_part(night, check):
    for study, means in (("base", (100, 100)), ("nightly", (120, 80))):
        batch = night(means[0], study, figure={"direction": "read"})
        night(means[1], study, batch, figure={"direction": "write"})
    report = check(batch, across=["direction"])
    assert [(case["name"], case["verdict"]) for case in report["cases"]] == [
        ("4k, write", "regressed"),
        ("4k, read", "pass"),
    ]


def test_the_environment_is_reported_and_the_time_between_is_no_warning(night, check):
    night(100, "base", build="1", trial={"measured_at": datetime(2020, 1, 1, tzinfo=UTC)})
    batch = night(101, build="2", trial={"measured_at": datetime(2024, 1, 1, tzinfo=UTC)})
    report = check(batch)
    assert report["verdict"] == "pass"
    assert [(one["value"], one["other_value"]) for one in report["environment"]] == [("2", "1")]
    assert "| hypervisor build | 2 | 1 |" in report["markdown"]
    assert codes(report).isdisjoint({"far_apart", "mixed_builds", "same_results"})

    night(100.2, "base", build="0")
    assert "mixed_builds" in codes(check(batch))
    assert "mixed_builds" not in codes(check(batch, baseline_where={"build": "1"}))


def test_a_copy_of_the_baseline_is_pointed_out(night, check):
    night(100, "base")
    assert "same_results" in codes(check(night(100)))


@pytest.mark.parametrize(
    ("change", "status", "code"),
    [
        ({"batch": str(uuid.uuid4())}, 404, "no_such_batch"),
        ({"against": "absent"}, 404, "no_such_study"),
        ({"tolerance_percent": None}, 422, "invalid"),
        ({"claims": True}, 422, "invalid"),
        ({"against": None, "claims": True}, 422, "invalid"),
        ({"against": None, "metrics": [], "tolerance_percent": None, "claims": True}, 422, "no_plan"),
    ],
)
def test_refusals(client, night, change, status, code):
    asked = {"batch": night(100), "against": "nightly", "metrics": ["iops"], "tolerance_percent": 5}
    assert ok(client.post("/checks", json=asked | change), status)["code"] == code
