"""Live migration between the lab's two hosts, on real libvirt and QEMU."""

import secrets
import subprocess
import time
import uuid
from dataclasses import dataclass, replace
from datetime import datetime

import pytest

from pmemdash.formats.migrations.libvirt import read_job_info
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.kvm.driver import Kvm
from pmemdash_workers.hypervisors.kvm.migrator import KvmMigrator
from pmemdash_workers.hypervisors.migrator import Move
from pmemdash_workers.transports.ssh import SshTransport
from pmemdash_workers.transports.ssh_connection import Connection, Login
from testing.hypervisors import MIB, Rig
from testing.lab import ssh
from testing.waiting import eventually
from workers.lab.state import KVM_HOSTS, TEMPLATE

pytestmark = [pytest.mark.lab, pytest.mark.slow]

INSTANCE = secrets.token_hex(8)
FIRST, SECOND = KVM_HOSTS
POOL = "/var/lib/libvirt/images"


@dataclass
class Pair:
    lab: object
    transports: dict

    def on(self, where, command):
        return ssh(self.lab, where, command).strip()

    def kvm(self, host):
        return Kvm(self.transports[host], INSTANCE)

    def migrator(self, source=FIRST, destination=SECOND):
        return KvmMigrator(self.transports[source], self.transports[destination], INSTANCE)

    def files(self, host, vm_id):
        return self.on(host, f"find /var/lib/libvirt -name 'pmemdash-{INSTANCE}-{vm_id}-*' | sort").split()

    def state(self, host, vm_id):
        return self.on(host, f"virsh domstate {vm_id} 2>/dev/null || echo absent").split()[-1]

    def remove(self, vm_id):
        for host in KVM_HOSTS:
            self.on(host, f"virsh 'destroy {vm_id}; undefine {vm_id}'; find /var/lib/libvirt -name '*{vm_id}*' -delete")


@pytest.fixture(scope="module")
def pair(lab_hosts):
    logins = {host: Login(**lab_hosts.login(host), host_key=None) for host in KVM_HOSTS}
    transports = {
        host: SshTransport(replace(login, host_key=Connection(login).read_host_key())) for host, login in logins.items()
    }
    yield Pair(lab_hosts, transports)
    for transport in transports.values():
        transport.close()


@pytest.fixture(scope="module")
def guest(pair):
    rig = Rig(lambda _: pair.kvm(FIRST), TEMPLATE, emulate=True)
    vm = rig.hypervisor.clone(rig.clone_spec())
    rig.hypervisor.attach(vm.id, rig.device_spec("nvdimm", datastore="pmem"))
    rig.hypervisor.attach(vm.id, rig.device_spec("disk", size_bytes=16 * MIB))
    rig.hypervisor.power_on(vm.id)
    yield vm.id
    pair.remove(vm.id)


@pytest.fixture
def foreign(pair):
    """Someone else's transient VM with no system, whose disk is an overlay on an image with a pattern in it."""
    vm_id = str(uuid.uuid4())
    path, base = f"{POOL}/{vm_id}.qcow2", f"{POOL}/{vm_id}-base.qcow2"
    xml = f"""<domain type="qemu"><name>{vm_id[:8]}</name><uuid>{vm_id}</uuid><memory unit="MiB">32</memory>
        <os><type arch="x86_64" machine="pc">hvm</type></os><devices><disk type="file"><driver type="qcow2"/>
        <source file="{path}"/><target dev="vda" bus="virtio"/></disk></devices></domain>"""
    pair.on(
        FIRST,
        f"qemu-img create -f qcow2 {base} 8M && qemu-io -c 'write -P 0x5a 0 1M' {base} && "
        f"qemu-img create -f qcow2 -F qcow2 -b {base} {path} && echo '{xml}' | virsh create /dev/stdin",
    )
    yield vm_id, path
    pair.remove(vm_id)


def move_of(vm_id, deadline_s=120, **more):
    return Move(secrets.token_hex(8), vm_id, time.time(), deadline_s, **more)


def ended(migrator, move):
    eventually(lambda: migrator.look(move).outcome != "running", timeout_s=180)
    return migrator.look(move)


def refusal(pair, move):
    with pytest.raises(HostError) as raised:
        pair.migrator().check(move)
    return raised.value


@pytest.mark.parametrize("by", ["cancel", "deadline"])
def test_an_aborted_migration_leaves_the_guest_running_and_nothing_at_the_destination(pair, guest, by):
    migrator, own_files = pair.migrator(), pair.files(FIRST, guest)
    move = move_of(guest, deadline_s=2 if by == "deadline" else 120, bandwidth_bytes_per_s=MIB)

    migrator.start(move)
    assert len(pair.files(SECOND, guest)) == 2
    if by == "cancel":
        eventually(lambda: any(poll.disk_sent_bytes for poll in migrator.look(move).polls), timeout_s=60)
        assert migrator.abort(move)
    progress = ended(migrator, move)

    assert progress.outcome == "aborted"
    assert ("deadline of 2 s" if by == "deadline" else "cancelled") in progress.failure
    assert "canceled by client" in progress.failure
    assert migrator.report(move).figures == {}
    migrator.tidy(move)
    assert (pair.state(FIRST, guest), pair.files(FIRST, guest)) == ("running", own_files)
    assert (pair.state(SECOND, guest), pair.files(SECOND, guest)) == ("absent", [])


def test_a_foreign_file_in_the_way_is_refused_and_stays(pair, foreign):
    vm_id, path = foreign
    pair.on(SECOND, f"echo theirs >{path}")
    migrator, move = pair.migrator(), move_of(vm_id, storage="copy")

    with pytest.raises(HostError) as raised:
        migrator.start(move)

    assert raised.value.code == "file_in_the_way"
    assert migrator.look(move).outcome == "unknown"
    migrator.tidy(move)

    move = move_of(vm_id, storage="shared")
    migrator.start(move)
    progress = ended(migrator, move)
    migrator.tidy(move)

    assert progress.outcome == "failed"
    assert "Migration without shared storage is unsafe" in progress.failure
    assert pair.state(FIRST, vm_id) == "running"
    assert pair.on(SECOND, f"cat {path}") == "theirs"
    assert refusal(pair, move_of(vm_id, destination_address=FIRST)).code == "migration_address"
    assert refusal(pair, move_of(vm_id, destination_address=f"{SECOND}:1")).code == "migration_unreachable"


def test_a_foreign_vm_goes_there_and_back_on_copies_and_its_own_file_stays(pair, foreign):
    vm_id, path = foreign
    assert refusal(pair, move_of(vm_id)).code == "copy_not_allowed"
    allowed = pair.migrator().check(move_of(vm_id, storage="copy"))
    assert [each.code for each in allowed] == ["migration_leaves_originals"]
    assert refusal(pair, move_of(vm_id, storage="shared")).code == "storage_not_shared"
    original = pair.on(FIRST, f"md5sum {path}")

    for hosts in (KVM_HOSTS, KVM_HOSTS[::-1]):
        migrator, move = pair.migrator(*hosts), move_of(vm_id, storage="copy")
        migrator.start(move)
        progress = ended(migrator, move)
        assert (progress.outcome, progress.failure) == ("completed", None)
        migrator.tidy(move)

    [copy] = pair.files(FIRST, vm_id)
    assert pair.on(FIRST, f"qemu-img compare -U {copy} {path}") == "Images are identical."
    assert pair.on(FIRST, f"md5sum {path}") == original
    assert vm_id not in pair.on(FIRST, "virsh list --uuid --persistent")
    assert pair.files(SECOND, vm_id) == []


def test_a_guest_goes_there_and_back_with_its_nvdimm_and_its_disk(pair, guest):
    [address] = eventually(lambda: pair.kvm(FIRST).find_vm(guest).addresses, timeout_s=180)
    devices = ("/dev/pmem0", "/dev/vdb")
    read = "; ".join(f"dd if={each} bs=1M count=4 iflag=direct status=none | md5sum" for each in devices)
    eventually(lambda: subprocess.run(["ssh", "-F", pair.lab.ssh_config, address, "true"], input=b"").returncode == 0)
    blank = pair.on(address, read)
    pair.on(address, "; ".join(f"dd if=/dev/urandom of={each} bs=1M count=4 conv=fsync" for each in devices))
    written, own_files = pair.on(address, read), pair.files(FIRST, guest)
    assert not set(written.splitlines()) & set(blank.splitlines())

    for source, destination in (KVM_HOSTS, KVM_HOSTS[::-1]):
        move = move_of(guest, auto_converge=source == SECOND)
        pair.migrator(source, destination).start(move)
        migrator = pair.migrator(source, destination)
        migrator.start(move)
        progress = ended(migrator, move)
        report = migrator.report(move)

        assert (progress.outcome, progress.failure) == ("completed", None)
        said = pair.on(destination, f"virsh domjobinfo {guest} --completed --keep-completed --rawstats")
        [record] = read_job_info(said)
        figures = {metric: each.value for metric, each in report.figures.items()}
        assert figures["migration_duration"] == record.seconds("time_elapsed")
        assert figures["migration_downtime"] == record.seconds("downtime")
        assert [figures[f"{what}_moved"] / MIB for what in ("ram", "pmem", "disk")] == [384, 64, 16]
        assert report.files["domjobinfo-completed.txt"].decode().strip() == said
        assert any(poll.memory_remaining_bytes for poll in progress.polls)
        assert move.asked_at < progress.start < progress.polls[0].at < progress.end
        log = pair.on(source, f"grep reason=migrated /var/log/libvirt/qemu/test-{guest[:8]}.log")
        source_ended = datetime.fromisoformat(log.rpartition(": shutting down")[0]).timestamp()
        assert source_ended - 1 < progress.end < source_ended + 0.1

        migrator.tidy(move)
        migrator.start(move)
        assert (pair.state(source, guest), pair.files(source, guest)) == ("absent", [])
        assert (pair.state(destination, guest), pair.files(destination, guest)) == ("running", own_files)
        assert INSTANCE in pair.on(destination, f"virsh dumpxml --inactive {guest} | grep pmemdash:created")
        assert guest in pair.on(destination, "virsh list --uuid --persistent")
    assert pair.on(address, read) == written
