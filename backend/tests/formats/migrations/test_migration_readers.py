import json

import numpy as np
import pytest

from backend.tests.formats.reading import fixture, one, read, text_of
from pmemdash.formats.base import ParseError

START = 1773480600  # 2026-03-14T09:30:00Z
MIB = 1 << 20
ESXI, VIRSH, QMP, JOURNAL = (
    f"migrations/written-{name}" for name in ("esxi.log", "domjobinfo.txt", "qmp.txt", "journal.json")
)
RESTORING = (
    "2026-03-14T09:30:00.000Z| vmx| I120: Migrate_Open: Restoring from <192.0.2.1> with migration id 1773480600000001\n"
)
UNSTUN = "2026-03-14T09:30:01.000Z| vcpu-0| I120: Checkpoint_Unstun: vm stopped for 400000 us\n"


def values(migration):
    return {metric.removeprefix("migration_"): figure.value for metric, figure in migration.figures.items()}


def phases(migration):
    return [(each.name, round(each.start - START, 3), round(each.end - START, 3)) for each in migration.phases]


def test_mixed_logs_are_joined_on_the_id():
    parsed = fixture(ESXI)
    moved, failed = parsed.migrations

    assert (moved.id, moved.outcome, moved.destination) == ("9223372036854775553", "completed", "192.0.2.2")
    assert values(moved) == {"duration": 20.4, "downtime": 0.3, "bandwidth": 1100.25e6}
    assert moved.figures["migration_downtime"].origin.endswith("written-esxi.log, line 14")
    assert phases(moved) == [("set_up", 0, 1), ("pre_copy", 1, 20.05), ("switch_over", 20.05, 20.35)]
    assert (moved.details["pre_copy_stun_s"], moved.details["state_transitions"]) == ("0.007", "2 to 3, 5 to 6")
    assert (failed.outcome, failed.failure, failed.figures) == ("failed", "Connection closed by remote host", {})
    assert [warning.rpartition(": ")[2] for warning in parsed.warnings] == ["2.", "0.05 s."]


def test_a_stun_is_never_the_downtime():
    (migration,) = read(RESTORING + UNSTUN).migrations
    assert (migration.outcome, migration.figures, migration.details["stun_s"]) == ("completed", {}, "0.4")
    assert phases(migration) == [("switch_over", 0.6, 1)]


def test_a_snapshot_just_after_a_migration_is_not_part_of_it():
    (migration,) = read(RESTORING + UNSTUN + UNSTUN.replace("400000", "9").replace(":01.", ":09.")).migrations
    assert (migration.details["stun_s"], migration.end) == ("0.4", START + 1)


@pytest.mark.parametrize(
    ("prefix", "hints", "clock", "start"),
    [
        ("<166>2026-03-14T10:30:00+01:00 esx-1 vmkernel:", {}, "utc", START),
        ("2026-03-14T11:30:07+02:00 relay 2026-03-14T09:30:00.000Z esx-1 vmkernel:", {}, "utc", START),
        ("2026-03-14 09:30:00.000", {}, "local", START),
        ("2026-03-14 09:30:00.000", {"zone": "UTC"}, "utc", START),
        ("Mar 14 09:30:00 esx-1 vmkernel: 10:06:06:18.104", {"zone": "UTC"}, "elapsed", 0),
    ],
)
def test_a_prefix_gives_only_the_time_that_it_states(prefix, hints, clock, start):
    line = (
        f"{prefix} cpu1:22)Migrate: vm 23: 3284: Setting VMOTION info: Source ts = 1773480602000000, src ip = <::1>\n"
    )
    (migration,) = read(line, **hints).migrations
    assert (migration.clock, migration.start) == (clock, start)


def test_a_migration_is_found_among_megabytes_of_other_lines():
    noise = text_of(ESXI).splitlines(keepends=True)[4] * 30_000
    (migration,) = read(noise + RESTORING).migrations
    assert migration.id == "1773480600000001"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (UNSTUN, r"holds no vMotion.*snapshot.*0\.4 s"),
        ("Job type:         None\n", "--keep-completed"),
        ('{"return": {"status": "completed"}}', "the destination has no totals"),
        ('{"format": "pmemdash-migration", "number": "x"}', "number is wrong"),
    ],
)
def test_a_file_with_no_migration_says_why(text, cause):
    with pytest.raises(ParseError, match=cause):
        read(text)


def test_libvirt_polls_give_phases_and_progress():
    (migration,) = fixture(VIRSH).migrations

    assert (migration.clock, migration.start, migration.end) == ("utc", START, START + 5)
    assert values(migration) == {
        "duration": 5,
        "downtime": 0.25,
        "transferred": 550 * MIB,
        "bandwidth": 200 * MIB,
        "disk_moved": 100 * MIB,
    }
    assert phases(migration) == [
        ("set_up", 0, 1.5),
        ("disk_copy", 1.5, 2.5),
        ("pre_copy", 2.5, 3.5),
        ("pre_copy", 3.5, 4.5),
        ("pre_copy", 4.5, 4.75),
        ("switch_over", 4.75, 5),
    ]
    np.testing.assert_equal(one(migration.progress, "migration_remaining").values / MIB, [np.nan, 60, 824, 50, 0])
    np.testing.assert_equal(one(migration.progress, "migration_dirty_rate").values[2:4], [np.nan, 500 * 4096])


@pytest.mark.parametrize("stamp", ["Sat Mar 14 09:30:02 UTC 2026", "# 1773480602.000", "1773480602000"])
def test_a_poll_is_dated_however_the_script_wrote_the_time(stamp):
    (migration,) = read(f"{stamp}\nJob type: 2\n\noperation: 5\ntime_elapsed: 2000\ndowntime: 300\n").migrations
    assert (migration.start, migration.outcome, migration.figures) == (START, "unknown", {})


def test_jobs_in_a_row_are_told_apart():
    failed = "Job type: Failed\nOperation: Outgoing migration\nError message: no route to host\n"
    migrations = read(text_of(VIRSH) * 2 + failed).migrations
    assert [(each.outcome, each.failure) for each in migrations[1:]] == [
        ("completed", None),
        ("failed", "no route to host"),
    ]


def test_qmp_events_date_a_migration_and_a_repeated_reply_counts_once():
    done, failed = fixture(QMP).migrations
    assert (done.start, done.end) == (START, START + 2)
    assert values(done) == {"duration": 2, "downtime": 0.04, "transferred": 5000, "bandwidth": 100e6}
    assert (failed.start, failed.outcome, failed.failure) == (START + 60, "failed", "Connection refused")


def test_a_wrapper_gives_each_reply_its_time():
    polls = [{"time": START + n, "status": "ok", "reply": {"status": "active", "total-time": n * 1000}} for n in (1, 2)]
    (migration,) = read(json.dumps({"date": "2020-01-01 00:00", "polls": polls}, indent=1)).migrations
    assert (migration.clock, migration.start) == ("utc", START)


def test_a_journal_of_vsphere_has_progress_and_no_phases():
    (migration,) = fixture(JOURNAL).migrations
    assert (migration.id, migration.joins_by_id, migration.number) == ("9223372036854775553", True, 2)
    assert (values(migration), migration.phases) == ({"duration": 24}, [])
    assert [(each.metric, each.values.tolist()) for each in migration.progress] == [("migration_progress", [30, 70])]


@pytest.mark.parametrize("path", [ESXI, VIRSH, QMP, JOURNAL])
def test_a_cut_file_gives_no_other_downtime_without_a_warning(path):
    text = text_of(path)
    seen = set()
    for end in range(len(text), len(text) - 400, -1):
        try:
            parsed = read(text[:end])
        except ParseError as error:
            if error.__cause__:
                raise
            continue
        if not any("cut off" in warning for warning in parsed.warnings):
            seen |= {values(each).get("downtime") for each in parsed.migrations}
    assert seen - {None} == {values(each).get("downtime") for each in fixture(path).migrations} - {None}
