"""A guest's clock stops at switch-over, and its logs are put back on the clock that ran on."""

import numpy as np
import pytest

from pmemdash.analysis.migration.pauses import Guest
from pmemdash.analysis.migration.placing import Choices
from pmemdash.analysis.migration.trials import assemble_run
from testing.migrations import T0, fio_log, journal, run_file
from testing.samples import SAMPLES


def readings(*changes_s, offset_s=5.0, error_s=0.01):
    found = [{"offset_s": offset_s, "error_s": error_s}]
    for number, change_s in enumerate(changes_s, 1):
        for side in ("before", "after"):
            offset_s -= change_s if side == "after" else 0
            found.append({"offset_s": offset_s, "measured_s": offset_s, "error_s": error_s})
            found[-1] |= {"migration": number, "side": side}
    return [*found, {"offset_s": offset_s, "error_s": error_s}]


def launched(clock, *journals, target="vm"):
    mean_s = float(np.mean([one["offset_s"] for one in clock])) if target == "vm" else 5.0
    logs = [run_file(f"fio_iops.{job}.log", fio_log(60, start=T0 + 5 + job / 1000), target, mean_s) for job in (1, 2)]
    own = [run_file(f"migration-{number}.json", text) for number, text in enumerate(journals, 1)]
    return assemble_run([*logs, *own], guest=Guest("vm", clock))


def idle(told):
    rate = told.tracks[0]
    return [(rate.times[at - 1], rate.times[at]) for at in np.flatnonzero(rate.values == 0)]


@pytest.mark.parametrize(("change_s", "pause_s"), [(0.31, 0.3), (0.8, 0.8), (0.005, None), (-2, None)])
def test_the_step_is_the_downtime_or_the_measured_change_or_none(change_s, pause_s):
    run = launched(readings(change_s), journal(20, 10, downtime_s=0.3))

    [told] = run.migrations
    assert told.report.value_of("throughput_before") == pytest.approx(2000)
    assert idle(told) == ([pytest.approx((9.7, 9.7 + pause_s))] if pause_s else [])
    assert told.report.value_of("migration_work_lost") == pytest.approx(pause_s or 0, abs=1e-4)
    if pause_s:
        assert told.report.value_of("migration_stall") == pytest.approx(pause_s, abs=1e-4)
        log = run.files[0]
        ours = log.parsed.series[0].axis.seconds - log.clock_offset_s - T0
        assert (ours[0], ours[-1]) == pytest.approx((0.101, 60.001 + pause_s), abs=1e-4)


def test_each_migration_has_its_own_step_and_its_own_trial():
    run = launched(readings(0.3, 0.5), journal(15, 5, downtime_s=0.3), journal(40, 5, downtime_s=0.5, number=2))

    assert [idle(told) for told in run.migrations] == [[pytest.approx((4.7, 5))], [pytest.approx((4.5, 5))]]
    assert [trial.case for trial in run.assembly.trials] == [{"workload": "fio", "migration": "live"}] * 2
    assert [told.report.trial for told in run.migrations] == [trial.key for trial in run.assembly.trials]
    assert run.migrations[1].tracks[0].times[-1] == pytest.approx(60.8 - 40, abs=0.01)


def test_a_client_on_another_target_gets_no_step():
    [told] = launched(readings(0.3), journal(20, 10, downtime_s=0.3), target="client").migrations

    assert (idle(told), told.report.guest_clock) == ([], False)
    assert told.tracks[0].times[-1] == pytest.approx(40, abs=0.01)


def test_a_gap_is_idle_time_in_fios_logs_and_missing_in_a_counter():
    rows = fio_log(60).splitlines()
    log = run_file("fio_iops.1.log", "\n".join(rows[:250] + rows[270:]) + "\n")
    record, outside = run_file("m.json", journal(20, 10)), Choices(guest_clock=False)

    [told] = assemble_run([log, record], choices=outside).migrations
    assert told.report.value_of("migration_stall") == pytest.approx(2, abs=1e-4)
    assert told.report.value_of("migration_work_lost") == pytest.approx(2, abs=1e-4)

    log.parsed.format = "table"
    [told] = assemble_run([log, record], choices=outside).migrations
    assert told.report.value_of("migration_work_lost") == 0


def test_a_pause_of_unknown_length_is_not_told_as_no_loss():
    files = [run_file("fio_iops.1.log", fio_log(60)), run_file("m.json", journal(20, 10, downtime_s=None))]

    [told] = assemble_run(files).migrations

    assert [told.report.value_of(f"migration_{name}") for name in ("downtime", "stall", "work_lost")] == [None] * 3
    assert "pause_unknown" in [finding.code for finding in told.report.findings]


def test_a_real_guests_log_gets_back_the_pause_that_it_does_not_show():
    names = ("fio-migration_iops.1.log", "virsh-domjobinfo-polls.txt", "virsh-domjobinfo-completed.txt")
    if not (SAMPLES / "lab").is_dir():
        pytest.skip("the samples are not here")
    files = [run_file(name, (SAMPLES / "lab" / name).read_text()) for name in names]
    assert files[0].parsed.series[0].values.min() > 0

    [told] = assemble_run(files, choices=Choices(offset_s=-2.047)).migrations

    assert sorted(told.report.files) == sorted(names[1:])
    assert told.report.value_of("migration_duration") == 2.724
    assert idle(told) == [pytest.approx((2.724 - 0.133, 2.724), abs=0.5)]
    assert np.diff(idle(told)[0]) == pytest.approx(0.133, abs=1e-5)
    assert told.report.value_of("migration_work_lost") >= 0.133
