import copy
import json

import pytest

from backend.tests.formats.reading import codes, figures, fixture, one, read, some, text_of
from pmemdash.formats.base import ParseError

NOW = 1_790_000_000


def job(name="a", group=0, seconds=10, iops=1000.0, options=None, **extra):
    count = int(iops * seconds)
    block = {"io_bytes": count * 4096, "io_kbytes": count * 4, "iops": iops, "runtime": seconds * 1000}
    entry = {"jobname": name, "groupid": group, "error": 0, "read": block | {"total_ios": count}}
    return entry | {"job options": {"rw": "read", **(options or {})}} | extra


def report(*jobs, at=NOW, **extra):
    return json.dumps({"fio version": "fio-3.30", "timestamp": at, "jobs": list(jobs), **extra}, indent=2) + "\n"


def case_of(**options):
    return read(report(job(iops=10.0, options=options))).results[0].case


def test_figures_equal_those_in_the_file():
    parsed = fixture("run/fio.json")
    (result,) = parsed.results
    raw = json.loads(text_of("run/fio.json"))["jobs"][0]
    for direction in ("read", "write"):
        block = raw[direction]
        latency = one(result.measurements, "latency_mean", direction=direction)
        assert one(result.measurements, "iops", direction=direction).value == block["iops"]
        assert one(result.measurements, "bandwidth", direction=direction).value == block["bw_bytes"]
        assert (latency.value, latency.weight) == (block["lat_ns"]["mean"] / 1e9, block["iops"])
        p99 = one(result.measurements, "latency_p99", direction=direction)
        assert p99.value == block["clat_ns"]["percentile"]["99.000000"] / 1e9
    assert not some(result.measurements, "iops", direction="trim")
    assert result.case == {
        "workload": "fio",
        "rw": "randrw",
        "rwmixread": "75",
        "bs": "4k",
        "size": "4m",
        "threads": "1",
        "iodepth": "1",
        "engine": "psync",
        "direct": "1",
        "sync": "0",
        "rate_iops": "600,200",
    }
    assert result.details == {"runtime": "4", "ramp_time": "1", "fio_version": "3.33"}
    assert result.window.end - result.window.start == pytest.approx(4, abs=0.01)
    assert not parsed.warnings


def test_a_one_second_run_of_clones_has_a_histogram_for_each_and_no_warning():
    parsed = fixture("fio/3.33-hist.out")
    assert {m.labels["job"] for m in figures(parsed)} == {"hist#1", "hist#2"}
    median, p99 = (one(figures(parsed), f"latency_p{n}", job="hist#1") for n in (50, 99))
    assert median.histogram is p99.histogram
    assert sum(p99.histogram.counts) == pytest.approx(300, abs=3)
    assert one(figures(parsed), "total_latency_p99", job="hist#1").histogram is not p99.histogram
    assert not parsed.warnings


def test_jobs_behind_a_stonewall_are_results_in_turn():
    first, second = fixture("fio/3.33-stonewall.out").results
    assert (first.case["bs"], second.case["rw"], second.case["fsync"]) == ("8k", "randwrite", "1")
    assert first.window.end <= second.window.start
    assert one(second.measurements, "sync_latency_mean").value > 0


def test_a_new_group_that_ran_at_the_same_time_is_one_result():
    (result,) = fixture("fio/3.33-new-group.out").results
    assert (result.case["rw"], result.case["bs"], result.case["threads"]) == ("randread+write", "4k+16k", "2")


def test_groups_whose_order_cannot_be_told_stay_apart():
    jobs = [job(name, group, elapsed=21) for group, name in enumerate("abc")]
    results = read(report(*jobs)).results
    assert [(codes(result), result.window) for result in results] == [(["job_order_unknown"], None)] * 3


def test_start_times_decide_what_ran_together():
    starts = (NOW - 21, NOW - 21, NOW - 10)
    results = read(report(*(job(f"j{n}", n, job_start=at * 1000) for n, at in enumerate(starts)))).results
    assert [(r.case["threads"], r.window.start) for r in results] == [("2", NOW - 21), ("1", NOW - 10)]


def test_jobs_in_turn_on_different_devices_are_different_cases():
    jobs = [job("j", n, options={"filename": name}) for n, name in enumerate(("/dev/nvme0n1", "/dev/pmem0"))]
    assert [r.case["filename"] for r in read(report(*jobs)).results] == ["/dev/nvme0n1", "/dev/pmem0"]
    first, second = read(report(job("run1", 0), job("run2", 1))).results
    assert first.case == second.case


def test_any_option_that_differs_tells_jobs_in_turn_apart():
    jobs = job("a", 0, options={"bs": "4096"}), job("b", 1, options={"bs": "4k", "ioscheduler": "kyber"})
    first, second = read(report(*jobs)).results
    assert first.case.items() ^ second.case.items() == {("ioscheduler", "-"), ("ioscheduler", "kyber")}


def test_a_ramp_that_was_not_spent_does_not_make_jobs_in_turn_add_up():
    jobs = [job(f"j{n}", n, seconds=2, elapsed=5, options={"ramp_time": "30"}) for n in range(2)]
    assert len(read(report(*jobs)).results) == 2


@pytest.mark.parametrize(("seconds", "expected"), [(10, ["uneven_jobs"]), (58, [])])
def test_jobs_of_different_lengths_are_pointed_out(seconds, expected):
    assert codes(read(report(job("a", seconds=60), job("b", seconds=seconds))).results[0]) == expected


def test_an_impossible_runtime_gives_no_window():
    assert read(report(job(seconds=10**17))).results[0].window is None


def test_status_interval_gives_only_the_last_report():
    parsed = fixture("fio/3.33-status-interval.out")
    (result,) = parsed.results
    assert result.details["runtime"] == "2"
    assert not parsed.warnings


def test_a_status_report_with_no_final_one_is_interrupted():
    (result,) = read(report(job(eta=50, elapsed=11))).results
    assert codes(result) == ["interrupted"]


@pytest.mark.parametrize(("later", "iops"), [(11, 1000.0), (0, 1010.0)], ids=["in turn", "side by side"])
def test_appended_runs_are_separate_results(later, iops):
    text = report(job(eta=0, elapsed=11)) + report(job(eta=0, elapsed=11, iops=iops), at=NOW + later)
    assert [result.place for result in read(text).results] == ["0", "1"]


def test_a_repeated_document_is_one_result():
    assert len(read(report(job()) + report(job("b")) + "$ cat out\n" + report(job())).results) == 2


def test_servers_are_targets_and_their_total_is_marked():
    (result,) = fixture("fio/3.33-client.out").results
    iops = some(result.measurements, "iops")
    assert len({m.labels["target"] for m in iops if m.layer == "whole"}) == 2
    for layer in ("whole", "total"):
        assert sum(m.value for m in iops if m.layer == layer) == pytest.approx(1200, rel=0.01)
    assert result.case["threads"] == "4"


def test_a_clients_interim_reports_are_not_added():
    iops = some(figures(fixture("fio/3.33-client-status.out")), "iops")
    assert [m.value for m in iops] == pytest.approx([300, 300], rel=0.01)


def test_mixed_figures_have_no_direction():
    parsed = fixture("fio/3.33-text-around.out")
    parts = [one(figures(parsed), "iops", direction=name).value for name in ("read", "write")]
    assert one(figures(parsed), "iops", direction=None).value == pytest.approx(sum(parts))
    assert parsed.results[0].case["threads"] == "2"


@pytest.mark.parametrize(
    ("name", "code", "severity"), [("failed", "io_errors", "error"), ("interrupted", "interrupted", "warning")]
)
def test_a_bad_run_says_so(name, code, severity):
    parsed = fixture(f"fio/3.33-{name}.out")
    (finding,) = parsed.results[0].findings
    assert (finding.code, finding.severity) == (code, severity)
    assert parsed.warnings == [finding.message]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"bs": "4K"}, {"bs": "4k"}),
        ({"blocksize": "0x1000,4096"}, {"bs": "4k"}),
        ({"bs": "4KiB"}, {"bs": "4000"}),
        ({"bs": "4KiB", "kb_base": "1000"}, {"bs": "4k"}),
        ({"size": "1024MB"}, {"size": "1g"}),
        ({"rw": "readwrite", "rwmixwrite": "30"}, {"rw": "rw", "rwmixread": "70"}),
        ({"buffered": "0"}, {"direct": "1"}),
        ({"direct": "", "sync": "sync"}, {"direct": "1", "sync": "1"}),
        ({"cpus_allowed": "0-3", "fdatasync": "8"}, {"cpus_allowed": "0-3", "fdatasync": "8"}),
        ({"fsync": "0", "rwmixread": "70", "overwrite": "1", "directory": "/mnt", "log_avg_msec": "1000"}, {}),
    ],
)
def test_options_have_one_spelling(options, expected):
    assert case_of(**options) == case_of() | expected


def test_a_block_size_that_the_counts_contradict_is_corrected():
    (result,) = read(report(job(), **{"global options": {"bs": "64k"}})).results
    assert (result.case["bs"], codes(result)) == ("4k", ["labels_uncertain"])


def test_fio_2_has_microseconds_kibibytes_and_numbered_bins():
    bins = {"5": 1, "200": 9, "FIO_IO_U_PLAT_BITS": 6, "FIO_IO_U_PLAT_VAL": 64}
    clat = {"mean": 250.0, "percentile": {"99.000000": 290, "0.00": 0}, "bins": bins}
    block = {"io_bytes": 4000, "bw": 400, "iops": 100, "runtime": 10000, "clat": clat, "lat": {"mean": 260.0}}
    (result,) = read(report({"jobname": "old", "read": block})).results
    assert result.case == {"workload": "fio", "job_name": "old"}
    assert one(result.measurements, "bandwidth").value == 400 * 1024
    assert one(result.measurements, "latency_mean").value == pytest.approx(260e-6)
    assert one(result.measurements, "latency_p99").histogram.values == pytest.approx((5e-6, 290e-6))


def test_early_lat_percentiles_are_of_total_latency():
    entry = job(options={"lat_percentiles": "1"})
    entry["read"]["clat_ns"] = {"mean": 0.0, "percentile": {"99.000000": 5000}}
    metrics = {m.metric for m in figures(read(report(entry)))}
    assert "total_latency_p99" in metrics
    assert not metrics & {"latency_p99", "latency_mean", "completion_latency_mean"}


@pytest.mark.parametrize(
    "wrap",
    [
        lambda value: json.dumps({"host": "a", "results": [{"fio": value}]}, sort_keys=True),
        lambda value: json.dumps({"stdout": "note: hello\n" + json.dumps(value)}),
        lambda value: json.dumps({"result": value, "log": "and so on"})[:-8],
        lambda value: '$ echo {"a"}\n' + json.dumps(value) + "\nDisk stats {",
    ],
    ids=["wrapper", "string", "cut wrapper", "braces in text"],
)
def test_a_report_is_found_inside_other_things(wrap):
    value = json.loads(report(job()))
    assert figures(read(wrap(copy.deepcopy(value)))) == figures(read(report(job())))


def test_a_report_cut_among_its_jobs_gives_no_partial_sum():
    text = report(job("a"), job("b"), disk_util=[{"name": "sda"}])
    with pytest.raises(ParseError, match=r"line \d+: fio's JSON is cut off") as caught:
        read(text[: text.index('"b"')], "out.json")
    assert (caught.value.name, caught.value.format) == ("out.json", "fio")
    parsed = read(text[: text.index("sda")])
    assert len(some(figures(parsed), "iops")) == 2
    assert "cut off" in parsed.warnings[0]


def test_strings_and_numbers_are_fit_for_the_database():
    text = report(job("a\0\ud800", iops=5.0), job("b")).replace('"iops": 5.0', '"iops": NaN')
    measurements = figures(read(text))
    assert {m.labels["job"] for m in measurements} == {"a\ufffd\ufffd", "b"}
    assert one(measurements, "iops", job="a\ufffd\ufffd").value == 5
