"""Each finding on a comparison: a case that fires it, and a near miss."""

import uuid
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from backend.tests.analysis.builders import ask, by_storage, trials, versus
from pmemdash.analysis.environments import diff, expected_with, in_force
from pmemdash.analysis.outliers import far_from_fellows

FIVE = (99, 101, 100, 102, 98)
NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
NATIVE = {"kernel": "6.1", "cpus": "8", "memory": "250 GiB", "mitigations": "on", "virtualization": "none"}
NATIVE |= {"huge_pages": "none", "fio_version": "3.33", "vulnerabilities": "none", "filesystem": "ext4"}
GUEST = NATIVE | {"memory": "16 GiB", "virtualization": "kvm", "vulnerabilities": "mds", "host_mitigations": "on"}


def side(environment, values=FIVE, at=NOON, **labels):
    made = trials(values, **labels)
    for place, one in enumerate(made):
        one.environment = in_force(environment, one.labels)
        one.measured_at = at and at + timedelta(minutes=place)
    return made


def pair(guest=GUEST, native=NATIVE, at=NOON, **labels):
    return side(guest, at=at, platform="kvm", **labels) + side(native, platform="native", machine="m1", runtime=60)


def said(answer):
    assert all(one.why and one.advice for one in answer.findings)
    return {one.code: one.message for one in answer.findings}


def test_a_fair_comparison_has_no_finding_and_its_diff_only_counts():
    answer = ask(pair(machine="m1", runtime=60, build="QEMU 10"))
    [between] = answer.environments
    assert (answer.findings, between.differences, between.equal_count) == ([], [], 8)
    assert [one.key for one in between.expected] == ["memory", "virtualization", "vulnerabilities"]


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("kernel", "5.10", "kernel (5.10 against 6.1)"),
        ("mitigations", "off", "mitigations (off against on)"),
        ("fio_version", "3.36", "fio version (3.36 against 3.33)"),
        ("huge_pages", "512 of 2m", "huge pages (512 of 2m against none)"),
        ("cpus", "4", "CPUs (4 against 8)"),
        ("runtime", "10", "runtime (10 against 60)"),
    ],
)
def test_sides_that_differ_in_something_else(key, value, words):
    answer = ask(pair(GUEST | {key: value}))
    assert said(answer) == {"environment_differs": f"Besides what is compared, KVM differs from native in {words}."}
    assert [one.key for one in answer.environments[0].differences] == [key]
    unknown = {name: known for name, known in GUEST.items() if name != key}
    assert said(ask(pair(unknown))) == {}


def test_what_is_compared_may_differ_and_so_may_what_follows_from_it():
    xfs = NATIVE | {"filesystem": "xfs"}
    assert said(by_storage(side(xfs, storage="pmem", iodepth=1) + side(NATIVE, storage="nvme", iodepth=16))) == {}
    assert "file system" in said(ask(pair(GUEST | {"filesystem": "xfs"})))["environment_differs"]
    kernels = side(NATIVE, kernel="new") + side(NATIVE, kernel="old")
    assert said(ask(kernels, by="kernel", baseline="old")) == {}
    between = diff(
        {"fio_version": "1", "bios_version": "1"}, {"fio_version": "2", "bios_version": "2"}, expected_with("version")
    )
    assert [one.key for one in between.differences] == ["bios_version"]


def test_a_side_that_is_mixed_is_one_finding():
    both = pair()
    both[0].environment = GUEST | {"kernel": "6.8"}
    assert said(ask(both)) == {
        "environment_varies": "Trials that are averaged together differ in kernel (6.1 and 6.8)."
    }


def test_another_machine_is_one_finding_with_all_that_comes_with_it():
    answer = ask(pair(GUEST | {"cpus": "64"}, machine="m2"))
    assert said(answer) == {"mixed_machines": "Native and virtual ran on different machines (m1 and m2)."}
    assert [one.key for one in answer.environments[0].differences] == ["machine", "cpus"]


def test_a_native_side_under_a_hypervisor_matters_only_beside_a_virtual_one():
    nested = NATIVE | {"virtualization": "vmware"}
    assert "(vmware)" in said(ask(pair(native=nested)))["native_is_virtual"]
    volumes = side(nested, platform="native", storage="ram") + side(nested, platform="native", storage="nvme")
    assert said(by_storage(volumes)) == {}


@pytest.mark.parametrize(
    ("metric", "factor", "fires"),
    [
        ("iops", 1.15, True),
        ("iops", 1.08, False),
        ("iops", 0.5, False),
        ("latency_mean", 0.8, True),
        ("latency_mean", 1.5, False),
    ],
)
@pytest.mark.parametrize("baseline", ["native", "kvm"])
def test_virtual_well_ahead_of_native(metric, factor, fires, baseline):
    answer = versus([value * factor for value in FIVE], FIVE, metric, baseline=baseline)
    assert list(said(answer)) == ["virtual_ahead"] * fires


def test_a_lead_within_the_noise_is_no_lead():
    assert said(versus((90, 120, 150), (80, 100, 120))) == {}


def test_too_few_trials_says_how_many_more():
    assert "at least 1 more" in said(versus(FIVE[:2], FIVE))["too_few_trials"]
    assert said(versus(FIVE[:3], FIVE[:3])) == {}
    undecided = versus(FIVE[:3], FIVE[:3], overhead_under_percent=1)
    assert f"about {undecided.claim.more_trials} more trials" in said(undecided)["too_few_trials"]
    assert said(versus(FIVE[:3], FIVE[:3], overhead_under_percent=5)) == {}


def test_sides_measured_far_apart_unless_that_is_meant():
    late = pair(at=NOON + timedelta(days=30))
    assert said(ask(late)) == {
        "far_apart": "The sides were measured 30 days apart: KVM on 2026-03-31, native on 2026-03-01."
    }
    assert said(ask(pair(at=NOON + timedelta(days=1.9)))) == said(ask(pair(at=None))) == {}
    assert said(ask(late, measured_apart=True)) == {}
    batch = uuid.uuid4()
    for one in late:
        one.batch = batch
    assert "far_apart" in said(ask(late))  # one upload is no plan
    for one in late:
        one.planned = True
    assert said(ask(late)) == {}


def test_an_outlier_is_flagged_and_still_counts():
    answer = versus((99, 101, 50, 102, 98), FIVE)
    [cell] = answer.cells
    assert ([point.outlier for point in cell.side.trials], cell.value) == ([False, False, True, False, False], 90)
    assert "IOPS of 50/s: 49% below the median of its case's 5 trials" in said(answer)["outlier"]
    assert said(versus((100, 100.1, 92, 100.2, 99.9), FIVE)) == {}
    assert far_from_fellows([100, 102, 50]) == [False, False, True]
    assert not any(far_from_fellows([60, 80, 100, 120, 140]))


@pytest.mark.parametrize("n", range(3, 11))
def test_noise_seldom_makes_an_outlier_and_half_the_speed_does(n):
    random = np.random.default_rng(n)

    def flagged(noise, first=1.0):
        sets = random.normal(1, noise, (2000, n))
        sets[:, 0] *= first
        return np.mean([any(far_from_fellows(values)) for values in sets.tolist()])

    assert flagged(0.02) <= 0.001
    assert flagged(0.1) <= 0.03
    assert flagged(0.02, first=0.5) >= 0.97
