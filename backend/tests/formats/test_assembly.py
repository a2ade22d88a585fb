import json
import re

import pytest

from backend.tests.formats.reading import FIXTURES, codes, one, run_file, some, text_of
from pmemdash.formats.assembly import assemble
from pmemdash.metrics.records import Window

FIO, IOSTAT, MPSTAT = (text_of(f"run/{name}") for name in ("fio.json", "iostat.txt", "mpstat.txt"))
LOG = "1000, {0}, 0, 0, 0\n2000, {1}, 0, 0, 0\n"


def captured(**arguments):
    hints = {"zone": "UTC", "first_report": "interval"}
    return [run_file(text_of(f"run/{p.name}"), p.name, **arguments, **hints) for p in (FIXTURES / "run").iterdir()]


def moved(seconds):
    """The same fio report, from a clock that is ahead."""
    report = json.loads(FIO)
    return json.dumps(report | {"timestamp_ms": report["timestamp_ms"] + seconds * 1000, "time": ""})


def values(trial):
    return [measurement for _, measurement in trial.measurements]


def reads(trial, **labels):
    return one(values(trial), "iops", source="iostat", direction="read", **labels)


def test_collectors_cover_the_measured_window_alone():
    files = captured()
    assembly = assemble(files)
    (trial,) = assembly.trials
    hashes = {file.name: file.sha256 for file in files}
    assert trial.key == f"{hashes['fio.json']}:0"
    assert (reads(trial).value, reads(trial).approximate) == (pytest.approx(600, rel=0.01), False)
    assert one(values(trial), "iops", source="fio", direction="read").value == pytest.approx(600, rel=0.01)
    assert {digest for digest, _ in trial.measurements} == {hashes[n] for n in ("fio.json", "iostat.txt", "mpstat.txt")}
    assert (trial.findings, assembly.findings) == ([], [])
    assert not any("target" in m.labels for m in values(trial))


def test_the_log_corrects_the_delay_of_the_report():
    (trial,) = assemble([run_file(moved(1.5), "fio.json"), *(f for f in captured() if f.name != "fio.json")]).trials
    first_row = int(text_of("run/fio_iops.1.log").split(",")[0]) / 1000
    assert trial.window.start == pytest.approx(first_row - 1, abs=0.01)


def test_a_targets_clock_offset_moves_the_window_and_not_the_figures():
    (plain,), (ahead,) = assemble(captured()).trials, assemble(captured(target="a", clock_offset_s=100.0)).trials
    assert ahead.window.start == pytest.approx(plain.window.start - 100, abs=1e-3)
    assert (plain.measured_at - ahead.measured_at).total_seconds() == pytest.approx(100)
    assert values(ahead) == values(plain)


def test_targets_that_ran_together_are_parts_of_one_trial():
    files = [
        run_file(FIO, "fio.json", "a"),
        run_file(moved(100), "fio.json", "b", 100.0),
        run_file(IOSTAT, "iostat.txt", "a"),
    ]
    (trial,) = assemble(files).trials
    assert [m.labels["target"] for m in some(values(trial), "iops", source="fio", direction="read")] == ["a", "b"]
    assert reads(trial, target="a").value == pytest.approx(600, rel=0.01)
    assert len(assemble([files[0], run_file(moved(100), "fio.json", "b")]).trials) == 2


def test_a_collector_joins_the_results_that_it_overlaps():
    files = [run_file(FIO, "1.json"), run_file(moved(100), "2.json"), run_file(IOSTAT, "iostat.txt")]
    first, second = assemble(files).trials
    assert reads(first).value == pytest.approx(600, rel=0.01)
    assert not some(values(second), "iops", source="iostat")


def test_a_collector_that_overlaps_none_of_several_is_its_own_trial():
    assembly = assemble([run_file(moved(50), "1.json"), run_file(moved(100), "2.json"), run_file(IOSTAT, "io.txt")])
    assert [trial.case.get("workload") for trial in assembly.trials] == ["fio", "fio", None]
    assert codes(assembly) == ["file_not_joined"]


@pytest.mark.parametrize(
    ("fio", "iostat", "code", "advice"),
    [
        (moved(3600), IOSTAT, "no_overlap", "60 min apart"),
        (moved(0), IOSTAT.replace("+0000", ""), "clock_not_aligned", "hint zone"),
        (FIO, re.sub(r"\d+-\d+-\d+T.*\n", "", IOSTAT), "clock_not_aligned", "hint interval"),
        (FIO.replace('"timestamp', '"x'), IOSTAT, "no_window", "Set the trial's window"),
    ],
    ids=["no overlap", "no zone", "no times", "no window"],
)
def test_clocks_that_cannot_be_lined_up_say_what_was_averaged(fio, iostat, code, advice):
    (trial,) = assemble([run_file(fio, "fio.json"), run_file(iostat, "iostat.txt")]).trials
    assert codes(trial) == [code]
    assert "iostat.txt was averaged from start to end" in trial.findings[0].message
    assert advice in trial.findings[0].message
    assert reads(trial).value < 500


def test_local_times_borrow_the_zone_of_fios_report():
    fio, iostat = FIO.replace(" 08:21:", " 13:51:"), IOSTAT.replace("T08:21", "T13:51").replace("+0000", "")
    (trial,) = assemble([run_file(fio, "fio.json"), run_file(iostat, "iostat.txt")]).trials
    assert reads(trial).value == pytest.approx(600, rel=0.01)
    assert [(f.code, f.severity) for f in trial.findings] == [("zone_borrowed", "info")]


def test_a_collector_that_stopped_early_is_pointed_out():
    report = json.loads(moved(56))
    report["jobs"][0]["read"]["runtime"] = 60_000
    (trial,) = assemble([run_file(json.dumps(report), "fio.json"), run_file(IOSTAT, "iostat.txt")]).trials
    assert codes(trial) == ["window_partly_covered"]


def test_a_window_too_short_for_a_collectors_sample_is_no_warning():
    (trial,) = assemble(captured(), default_window=Window(4.4, 4.5, "elapsed")).trials
    assert {f.severity for f in trial.findings if f.code == "window_empty"} == {"info"}


def test_entered_windows_win():
    files = captured()
    key = assemble(files).trials[0].key
    idle, busy = Window(7, 9, "elapsed"), Window(4, 6, "elapsed")
    assert reads(assemble(files, default_window=idle).trials[0]).value == 0
    (trial,) = assemble(files, {key: busy}, idle).trials
    assert (reads(trial).value, trial.window) == (600, busy)
    (trial,) = assemble(files, default_window=Window(100, 200, "elapsed")).trials
    assert (set(codes(trial)), some(values(trial), "iops", source="iostat")) == ({"window_empty"}, [])


def test_collectors_alone_are_one_trial_in_any_order():
    files = [run_file(IOSTAT, "iostat.txt"), run_file(MPSTAT, "mpstat.txt")]
    (trial,) = assemble(files).trials
    assert {m.labels["source"] for m in values(trial)} == {"iostat", "mpstat"}
    assert (trial.window, trial.findings) == (None, [])
    assert assemble(files[::-1]).trials == [trial]


def test_two_files_of_one_tool_are_never_added():
    files = [run_file(IOSTAT, "a.txt"), run_file(IOSTAT.replace("T08", "T09"), "b.txt")]
    first, second = assemble([*files, run_file(MPSTAT, "mpstat.txt", zone="-01:00")]).trials
    assert reads(first).value == reads(second).value
    assert [len(some(values(trial), "cpu_busy", cpu=None)) for trial in (first, second)] == [0, 1]
    joined, apart = assemble([*files[::-1], run_file(FIO, "fio.json")]).trials
    assert (reads(joined).value, apart.key) == (pytest.approx(600, rel=0.01), f"{files[1].sha256}:0")


def test_logs_alone_are_one_trial_with_latency_weighted_by_their_iops():
    files = [run_file(LOG.format(100, 300), "a_iops.1.log"), run_file(LOG.format(8000, 4000), "a_lat.1.log")]
    (trial,) = assemble(files).trials
    latency = one(values(trial), "latency_mean")
    assert (one(values(trial), "iops").value, latency.value, latency.weight) == (200, pytest.approx(5e-6), 200)


def test_logs_of_different_runs_are_not_added():
    names = ("a_iops.1.log", "b_bw.1.log", "b_iops.1.log", "a_bw.1.log")
    files = [run_file(LOG.format(n, n), name) for n, name in enumerate(names, 1)]
    trials = assemble(files).trials
    assert [sorted(m.value for m in values(trial)) for trial in trials] == [[1, 4096], [3, 2048]]


def test_a_report_since_boot_is_flagged_on_the_trial():
    (trial,) = assemble([run_file(FIO, "fio.json"), run_file(text_of("mpstat/12.6.1-since-boot.out"), "m")]).trials
    assert codes(trial) == ["since_boot"]


def test_a_hosts_iostat_stays_apart_from_its_guests():
    below = run_file(IOSTAT + "\n", "kvm-1/iostat.txt", target="kvm-1", zone="UTC", recorded_on="host")
    (trial,) = assemble([*captured(target="guest"), below]).trials
    assert reads(trial).value == pytest.approx(600, rel=0.01)
    assert "target" not in reads(trial).labels
    assert one(values(trial), "iops", source="host-iostat", direction="read").labels["target"] == "kvm-1"
