"""Which files tell of one migration, and which series go on its timeline."""

from dataclasses import replace

import numpy as np
import pytest

from pmemdash.analysis.migration.pauses import Guest
from pmemdash.analysis.migration.placing import Choices
from pmemdash.analysis.migration.trials import assemble_run
from pmemdash.formats.alignment import RunFile
from pmemdash.formats.base import Parsed
from pmemdash.metrics.migrations import Migration, Sourced
from pmemdash.metrics.records import Event, Series, TimeAxis
from testing.migrations import T0, fio_log, journal, run_file


def log(name, *migrations):
    return RunFile(name, name, Parsed("esxi-log", 1, migrations=list(migrations)))


def told_of(*files, **choices):
    return assemble_run(files, choices=Choices(**choices)).migrations


def codes(told):
    return [finding.code for finding in told.report.findings]


def test_files_join_by_id_and_else_by_time():
    def known(id_, **facts):
        return Migration(id_, "vsphere", joins_by_id=True, **facts)

    downtime, sent = {"migration_downtime": Sourced(0.2, "line 1")}, {"migration_transferred": Sourced(9, "line 2")}
    first, second = told_of(
        log("source", known("7", start=T0), known("8", start=T0 + 11, end=T0 + 30)),
        log("destination", known("7", end=T0 + 10, outcome="completed", figures=downtime)),
        log("other", Migration("1", first_seen=T0 + 20, figures=sent)),
    )

    assert (first.report.files, second.report.files) == (["source", "destination"], ["source", "other"])
    assert [(one.metric, one.value, one.artifact) for one in first.report.figures if one.value] == [
        ("migration_downtime", 0.2, "destination"),
        ("migration_duration", 10, None),
    ]
    assert (first.report.counts, second.report.counts) == (True, False)


@pytest.mark.parametrize(("ahead_s", "switch_overs", "found"), [(0, [8], []), (60, [], ["host_clock_off"])])
def test_a_host_whose_clock_is_off_gives_its_figures_and_not_its_times(ahead_s, switch_overs, found):
    record = run_file("m.json", journal(20, 10, downtime_s=None))
    record.parsed.migrations[0] = replace(record.parsed.migrations[0], joins_by_id=True, phases=[])
    figures, phases = {"migration_downtime": Sourced(0.2, "line 1")}, [Event("switch_over", T0 + 28 + ahead_s)]

    [told] = told_of(record, log("host", Migration("1", joins_by_id=True, figures=figures, phases=phases)))

    assert [phase.start for phase in told.report.phases if phase.name == "switch_over"] == switch_overs
    assert (told.report.value_of("migration_downtime"), codes(told)) == (0.2, found)


def test_reports_with_no_time_are_one_migration_only_when_their_figures_agree():
    def report(name, seconds):
        figures = {"migration_duration": Sourced(seconds, name)}
        return log(name, Migration("1", "qemu", outcome="completed", clock="elapsed", start=0, figures=figures))

    same, other = told_of(report("plain", 2.5), report("raw", 2.5), report("later", 2.6))

    assert (same.report.id, same.report.files, other.report.id) == ("plain:1", ["plain", "raw"], "later:1")
    assert codes(same) == ["migration_joined"]


def test_two_files_that_each_count_from_zero_meet_only_when_a_start_is_typed():
    figures = {"migration_duration": Sourced(5, "libvirt")}
    report = log("r", Migration("1", "qemu", outcome="completed", clock="elapsed", start=0, figures=figures))
    load = run_file("fio_iops.1.log", fio_log(60, start=0))

    [apart] = told_of(load, report)
    [typed] = told_of(load, report, start=20)

    assert (apart.report.counts, apart.report.throughput, codes(apart)) == (True, None, ["migration_not_aligned"])
    assert (typed.report.start, typed.report.end, typed.report.value_of("throughput_before")) == (
        20,
        25,
        pytest.approx(1000),
    )


def test_directions_add_up_latency_is_weighted_and_only_the_guests_cpu_is_stepped():
    def mixed(reads, writes):
        rows = zip(fio_log(60, reads).splitlines(), fio_log(60, writes).splitlines(), strict=True)
        return "".join(f"{read}\n{write.replace(', 0,', ', 1,', 1)}\n" for read, write in rows)

    def cpu(name, *, on_host):
        series = Series("cpu_busy", TimeAxis(T0 + np.arange(1.0, 61), "utc"), np.full(60, 50.0), {"source": name})
        return RunFile(name, name, Parsed("mpstat", 1, series=[series], on_host=on_host))

    [told] = told_of(
        run_file("fio_iops.1.log", mixed(3000, 1000)),
        run_file("fio_lat.1.log", mixed(1000, 5000)),
        cpu("mpstat", on_host=False),
        cpu("host-mpstat", on_host=True),
        run_file("m.json", journal(20, 10)),
    )

    rate, latency, guest, host, _ = told.tracks
    assert set(rate.values) == {0, 4000}
    assert latency.values[0] == pytest.approx(2e-6)
    assert list(np.isnan(latency.values)) == list(rate.values == 0)
    assert (guest.times[-1], host.times[-1]) == pytest.approx((40.3, 40))


def test_a_choice_between_two_throughputs_is_not_made_in_silence():
    logs = [run_file(f"{name}_iops.1.log", fio_log(60)) for name in ("one", "other")]

    [told] = told_of(*logs, run_file("m.json", journal(20, 10)))

    assert "several_throughputs" in codes(told)


def test_a_hosts_log_is_put_on_our_clock():
    ahead = log("vmkernel", Migration("7", "vsphere", outcome="completed", start=T0 + 3, end=T0 + 13))
    [told] = told_of(replace(ahead, target="esx-1", clock_offset_s=3))

    assert (told.report.start, told.report.end) == (T0, T0 + 10)


def test_cpu_that_cannot_be_lined_up_is_pointed_out():
    def recorded(metric, source, clock):
        series = Series(metric, TimeAxis(T0 + np.arange(1.0, 61), clock), np.full(60, 50.0), {"source": source})
        return RunFile(source, source, Parsed(source, 1, series=[series]))

    moved = log("vmkernel", Migration("7", "vsphere", outcome="completed", start=T0 + 20, end=T0 + 30))
    for clock, expected in (("local", True), ("utc", False)):
        [told] = told_of(moved, recorded("throughput", "memtier", "utc"), recorded("cpu_busy", "mpstat", clock))
        assert ("cpu_not_drawn" in codes(told)) == expected


@pytest.mark.parametrize(("gap_ms", "has_stalled"), [(200, True), (206, False), (1030, True)])
def test_a_late_row_of_fios_log_is_no_stall(gap_ms, has_stalled):
    stamps = [int(T0) * 1000 + 100 * n + (gap_ms - 100) * (n > 220) for n in range(1, 400)]
    rows = run_file("fio_iops.1.log", "".join(f"{stamp}, 1000, 0, 0, 0\n" for stamp in stamps))
    moved = log("vmkernel", Migration("7", "vsphere", outcome="completed", start=T0 + 20, end=T0 + 30))
    [told] = told_of(rows, moved, guest_clock=False)

    [stall] = [figure for figure in told.report.figures if figure.metric == "migration_stall"]
    assert (stall.bound is None) == has_stalled


def test_a_launched_run_whose_migration_was_aborted_says_so():
    aborted = run_file("m.json", journal(20, 10, downtime_s=None, outcome="aborted"))

    findings = assemble_run([aborted], guest=Guest("db-1", [])).assembly.findings

    assert "The run has no figures of a migration. It was aborted." in [finding.message for finding in findings]
