from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from pmemdash.analysis.validity import registry
from pmemdash.analysis.validity.subject import Member, Subject
from pmemdash.metrics.explanations import explain
from pmemdash.metrics.records import Finding
from testing.samples import SAMPLES
from testing.subjects import figure, subject_from

FIXTURES = Path(__file__).parent / "fixtures" / "io"
GIB = 2**30


def captured(name: str, *, iostat: bool = True, **changes: Any) -> Subject:
    watched = FIXTURES.glob(f"{name}.iostat.txt") if iostat else ()
    return subject_from(FIXTURES / f"{name}.json", *watched, **changes)


def found(subject: Subject) -> list[Finding]:
    return [explain(finding) for rule in registry.IO_RULES for finding in rule(subject)]


def codes(subject: Subject) -> list[str]:
    findings = found(subject)
    assert all(finding.why and finding.advice for finding in findings)
    return [finding.code for finding in findings]


def on(memory_bytes: int = 16 * GIB, **volume: Any) -> list[Member]:
    return [Member("db", facts={"memory_bytes": memory_bytes}, volumes={"data": {"filesystem": "ext4"} | volume})]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cached", ["page_cache"]),
        ("buffered-writes", ["page_cache"]),
        ("io_uring-buffered", ["page_cache"]),
        ("libaio-buffered", ["page_cache", "sync_engine_depth"]),
        ("psync-depth", ["sync_engine_depth"]),
        ("libpmem-undrained", ["not_durable"]),
        ("starved", ["depth_mismatch"]),
        ("disturbed", ["other_io"]),
        ("in-submission-0", ["completion_latency"]),
        ("direct", []),
        ("depth-1", []),
        ("synced-writes", []),  # buffered, and few requests in flight
        ("merged", []),  # 32 of fio's requests are one of iostat's
        ("split", []),  # one of fio's requests is 16 of iostat's
        ("rate", []),
        ("think", []),
        ("idle", []),  # the queue is refilled only when nearly empty
        ("libpmem-durable", []),  # most of the time is fio's own
        ("in-submission-queued", []),
    ],
)
def test_captured_run(name: str, expected: list[str]) -> None:
    assert codes(captured(name)) == expected


@pytest.mark.parametrize(("name", "code"), [("stopped", "interrupted"), ("bad-size", "io_errors")])
def test_the_parser_s_findings_are_explained(name: str, code: str) -> None:
    (finding,) = map(explain, captured(name).findings)
    assert (finding.code, bool(finding.why), bool(finding.advice)) == (code, True, True)


def test_iostat_shows_the_cache_whatever_the_size() -> None:
    (finding,) = found(captured("cached", labels={"size": "1t"}))
    assert "iostat saw 0, with 0% of the bytes" in finding.message


def test_latency_shows_the_cache_whatever_the_size() -> None:
    (finding,) = found(captured("cached", iostat=False, labels={"size": "1t"}))
    assert "quicker than any disk" in finding.message


@pytest.mark.parametrize(("size", "expected"), [("32g", ["page_cache"]), ("33g", [])])
def test_data_must_be_over_twice_the_memory(size: str, expected: list[str]) -> None:
    assert codes(captured("io_uring-buffered", labels={"size": size}, members=on())) == expected


@pytest.mark.parametrize(
    "changes",
    [
        {"members": on(filesystem="tmpfs")},
        {"members": on(dax=True)},
        {"labels": {"storage": "ram"}},
        {"labels": {"storage": "pmem"}},
    ],
)
def test_memory_and_dax_have_no_cache_in_front(changes: dict[str, Any]) -> None:
    assert codes(captured("cached", iostat=False, **changes)) == []


def test_a_queue_on_pmem_is_never_reached() -> None:
    (finding,) = found(captured("in-submission-queued", labels={"storage": "pmem"}))
    assert finding.code == "sync_engine_depth"
    assert codes(captured("direct", labels={"storage": "pmem"})) == []


def test_a_sync_engine_that_offloads_has_a_queue() -> None:
    assert codes(captured("psync-depth", labels={"io_submit_mode": "offload"})) == []


def test_more_in_flight_than_the_labels_allow() -> None:
    assert codes(captured("direct", labels={"iodepth": "4"})) == ["depth_mismatch"]


def test_the_threads_of_summed_vms_add_up() -> None:
    parts = [
        figure(metric, value, target=vm) for vm in "ab" for metric, value in [("iops", 1e4), ("latency_mean", 1e-4)]
    ]
    rows = [replace(row, weight=1e4) for row in parts]
    labels = {"engine": "psync", "direct": "1", "threads": "1", "iodepth": "1"}
    assert codes(Subject(labels | {"vm_count": "2"}, rows)) == []
    assert codes(Subject(labels, rows)) == ["depth_mismatch"]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({"fio_version": "3.22"}, []),
        ({"fio_version": "3.23"}, ["not_durable"]),
        ({"fio_version": "3.22", "direct": "0", "sync": "1"}, ["not_durable"]),
        ({"fsync": "1"}, []),
    ],
)
def test_what_drains_depends_on_the_version(labels: dict[str, str], expected: list[str]) -> None:
    assert codes(captured("libpmem-undrained", labels=labels)) == expected


def test_pmem_aware_needs_dax() -> None:
    aware = {"storage": "pmem-aware"}
    assert codes(captured("libpmem-durable", labels=aware | {"dax": "no"})) == ["dax_missing"]
    assert codes(captured("libpmem-durable", labels=aware, members=on())) == ["dax_missing"]
    assert codes(captured("direct", labels=aware)) == ["dax_missing"]  # iostat saw it all
    assert codes(captured("libpmem-durable", labels=aware, members=on(dax=True))) == []
    assert codes(captured("libpmem-durable", labels=aware)) == []


@pytest.mark.parametrize("volume", [{"dax": True}, {"io_statistics": False, "device": "pmem0"}])
def test_a_blind_collector_is_only_noted_beside_a_benchmark(volume: dict[str, Any]) -> None:
    (finding,) = found(captured("direct", members=on(**volume)))
    assert (finding.code, finding.severity, finding.source) == ("collector_blind", "info", "iostat")
    assert codes(captured("direct", members=on(io_statistics=True, device="loop0"))) == []


def test_direct_io_that_iostat_missed_is_not_blamed_on_the_cache() -> None:
    assert codes(captured("cached", labels={"direct": "1"})) == ["collector_blind"]


def test_perfmon_is_blind_to_dax() -> None:
    def watched(iops: float) -> Subject:
        return Subject({"storage": "pmem-aware"}, [figure("iops", iops, "perfmon", device="1 E:")], has_benchmark=False)

    assert (codes(watched(0)), codes(watched(900))) == (["collector_blind"], [])


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="The samples are absent")
@pytest.mark.parametrize(("name", "code"), [("dax", "collector_blind"), ("raw", "below_resolution")])
def test_iostat_alone_on_pmem(name: str, code: str) -> None:
    (finding,) = found(subject_from(SAMPLES / "lab" / f"iostat-xt-pmem0-{name}.txt"))
    assert (finding.code, finding.severity) == (code, "warning")


@pytest.mark.parametrize(("latency", "expected"), [(1e-5, ["below_resolution"]), (3e-5, [])])
def test_latency_within_two_steps_of_zero(latency: float, expected: list[str]) -> None:
    subject = subject_from(FIXTURES / "direct.iostat.txt")
    rows = [replace(row, value=latency) if row.metric == "latency_mean" else row for row in subject.measurements]
    assert codes(replace(subject, measurements=rows)) == expected


def test_neighbours_are_meant_to_share_the_device() -> None:
    assert codes(captured("disturbed", labels={"neighbours": "yes"})) == []


def test_a_collector_of_another_time_proves_nothing() -> None:
    assert codes(subject_from(FIXTURES / "split.json", FIXTURES / "cached.iostat.txt")) == []


def test_recorded_totals_make_completion_percentiles_a_note() -> None:
    assert [found(captured(f"in-submission-{n}"))[0].severity for n in (0, 1)] == ["warning", "info"]


def test_a_rule_that_fails_does_not_stop_the_others(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(registry, "IO_RULES", (lambda subject: subject.labels["absent"], *registry.IO_RULES))
    assert [finding.code for finding in registry.judge(captured("cached"))][:2] == ["check_failed", "page_cache"]
