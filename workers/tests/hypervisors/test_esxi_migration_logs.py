"""A vMotion on the simulator, and logs written here for it, fetched under BusyBox over a real sshd."""

import gzip
import io
import os
import secrets
import time
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from pmemdash.formats.registry import parse
from pmemdash_workers.hypervisors.esxi.migrator import EsxiMigrator
from pmemdash_workers.hypervisors.esxi.vmotion.checks import VPXA_LEVEL
from pmemdash_workers.hypervisors.migrator import Move
from testing.vcsim import busybox_shell, rig_on, set_host_option, vm_named
from testing.waiting import eventually
from workers.lab.vsphere.simulator import Knobs

pytestmark = pytest.mark.slow

OURS, EARLIER, NEIGHBOURS = 9114861777597660799, 9114861777597660701, 9114861777597660702
AHEAD_S = 7200  # of the hosts' clocks
ADDRESSES = "src ip = <192.0.2.1> dest ip = <192.0.2.2>"


@dataclass
class WithClockAhead:
    transport: object

    def run(self, argv, **options):
        done = self.transport.run(argv, **options)
        return replace(done, stdout=b"%d\n" % (int(done.stdout) + AHEAD_S)) if argv[0] == "date" else done


@dataclass
class Moved:
    migrator: EsxiMigrator
    move: Move
    servers: dict
    folder: Path
    vm_folder: Path
    start: float

    def write(self, path, *lines):
        """Each line is its seconds since the start, and its text. Returns the lines as written."""
        times = [self.start + AHEAD_S + after_s for after_s, _ in lines]
        stamps = [f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%S.%f}"[:-3] for at in times]
        written = [f"{stamp}Z {text}\n".encode() for stamp, (_, text) in zip(stamps, lines, strict=True)]
        path.write_bytes((gzip.compress if path.suffix == ".gz" else bytes)(b"".join(written)))
        os.utime(path, (times[-1], times[-1]))
        return written

    def log(self, host, name, *lines):
        return self.write(self.folder / host / "scratch" / name, *lines)


@pytest.fixture
def moved(vcenter, tmp_path):
    with ExitStack() as stack:
        servers, rigs = {}, []
        for host in ("esx-1", "esx-2"):
            servers[host], transport = stack.enter_context(busybox_shell(tmp_path / host))
            rigs.append(rig_on(vcenter, host, WithClockAhead(transport)))
            for folder in ("log", "scratch"):
                (tmp_path / host / folder).mkdir()
            for name in ("vmkernel.log", "vpxa.log", "hostd.log"):
                (tmp_path / host / "scratch" / name).touch()
                (tmp_path / host / "log" / name).symlink_to(f"../scratch/{name}")
        migrator = EsxiMigrator(rigs[0].hypervisor, rigs[1].hypervisor, log_folder="log")
        move = Move(secrets.token_hex(8), vm_named(rigs[0], "db-1").id, time.time(), 60)
        vcenter.turn(Knobs(task_delay_ms={"RelocateVM_Task": 500}, clock_ahead_s=-600))
        migrator.start(move)
        eventually(lambda: migrator.look(move).outcome == "completed")
        shared = next(one.path for one in rigs[0].hypervisor.inventory().datastores if one.name == "shared")
        yield Moved(migrator, move, servers, tmp_path, Path(shared, "db-1"), migrator.look(move).start)


def begins(log_id):
    return f"cpu4:21)Migrate: vm 22: 3284: Setting VMOTION info: Source ts = {log_id}, {ADDRESSES} Dest wid = 9"


def sent(log_id):
    return f"cpu1:23)VMotionSend: 35: {log_id} S: Sent all modified pages to destination (network bandwidth ~90 MB/s)"


def downtime(log_id, microseconds):
    return f"verbose vpxa[24] [MIGRATE] ({log_id}) vmotion result has downtime value {microseconds}"


def test_only_this_migrations_lines_come_from_both_hosts(moved):
    rotated = moved.log("esx-1", "vmkernel.0.gz", (-4, begins(EARLIER)), (0, begins(NEIGHBOURS)), (0.1, begins(OURS)))
    kernel = moved.log("esx-1", "vmkernel.log", (0.3, sent(NEIGHBOURS)), (0.4, sent(OURS)))
    vpxa = moved.log("esx-1", "vpxa.log", (0.4, downtime(NEIGHBOURS, 111111)), (5, downtime(OURS, 284000)))
    hostd = moved.log("esx-1", "hostd.log", (0.4, f"verbose 'VMotionSrc ({OURS})'] Set precopyStunTime to 68000"))
    received = moved.log(
        "esx-2",
        "vmkernel.log",
        (0.4, f"cpu2:9)VMotionRecv: 226: {OURS} D: Estimated network bandwidth 880.5 MB/s during pre-copy"),
    )
    left = moved.write(
        moved.vm_folder / "vmware-2.log",
        (-3, f"In(05) vmx - Migrate_Open: Restoring from <192.0.2.2> with migration id {EARLIER}"),
        (-0.2, "In(05) vmx - MigrateSetState: Transitioning from state 11 to 12."),
        (0.1, f"In(05) vmx - MigrateVMXdrToSpec: type: 1 srcIp=<192.0.2.1> dstIp=<192.0.2.2> mid={OURS:x} uuid=0"),
        (0.1, f"In(05) vmx - Received migrate 'to' request for mid id {OURS}, src ip <192.0.2.1>"),
        (0.3, "In(05) vcpu-0 - Migrate: VM starting stun, waiting 100 seconds for go/no-go message."),
        (0.4, "In(05) vmx - GuestRpc: Closing channel 0"),
    )
    arrived = moved.write(
        moved.vm_folder / "vmware.log",
        (0.3, f"In(05) vmx - Migrate_Open: Restoring from <192.0.2.1> with migration id {OURS}"),
        (0.4, "In(05) vmx - MigrateSetState: Transitioning from state 11 to 12."),
        (20, "In(05) vcpu-0 - Checkpoint_Unstun: vm stopped for 188000 us"),
    )
    report = moved.migrator.report(moved.move)
    source = {
        "vmkernel.log": rotated[2] + kernel[1],
        "vpxa.log": vpxa[1],
        "hostd.log": hostd[0],
        "vmware.log": b"".join(left[2:5]),
    }
    destination = {"vmkernel.log": received[0], "vmware.log": b"".join(arrived[:2])}
    assert (report.log_id, report.findings) == (str(OURS), [])
    assert report.logs == {"source": source, "destination": destination}
    assert "migration_downtime" not in report.figures
    read = {
        (side, name): parse(io.BytesIO(text), name).migrations
        for side, logs in report.logs.items()
        for name, text in logs.items()
    }
    assert {migration.id for found in read.values() for migration in found} == {str(OURS)}
    assert read["source", "vpxa.log"][0].figures["migration_downtime"].value == pytest.approx(0.284)

    moved.servers["esx-2"].stop()
    moved.migrator.destination.ssh.transport.close()
    report = moved.migrator.report(moved.move)
    assert [(one.code, "esx-2" in one.message) for one in report.findings] == [("migration_logs_unread", True)]
    assert report.logs == {"source": source, "destination": {"vmware.log": destination["vmware.log"]}}


def test_without_the_vms_own_log_it_is_found_only_if_no_other_left_meanwhile(moved):
    lines = moved.log("esx-1", "vmkernel.log", (-9, begins(EARLIER)), (0.1, begins(OURS)), (0.2, sent(EARLIER)))
    report = moved.migrator.report(moved.move)
    assert (report.log_id, report.logs) == (str(OURS), {"source": {"vmkernel.log": lines[1]}})

    moved.log("esx-1", "vmkernel.log", (0.1, begins(OURS)), (0.2, begins(NEIGHBOURS)))
    report = moved.migrator.report(moved.move)
    assert (report.log_id, report.logs, [one.code for one in report.findings]) == (None, {}, ["migration_not_in_logs"])


def test_the_log_level_is_checked_beforehand(vcenter, moved):
    back = EsxiMigrator(moved.migrator.destination, moved.migrator.source)
    move = Move(secrets.token_hex(8), moved.move.vm_id, time.time(), 60)
    set_host_option(vcenter, "esx-1", VPXA_LEVEL, "info")
    set_host_option(vcenter, "esx-2", VPXA_LEVEL, "verbose")
    (finding,) = back.check(move)
    assert finding.code == "migration_log_level"
    assert finding.message.startswith("vpxa on esx-1 logs at the level info.")
