"""Volumes inside one real guest. Each test has devices of its own."""

import re
import secrets
import shlex
import uuid
from contextlib import suppress
from dataclasses import replace

import pytest

from pmemdash.hosts.inventory import Attachment, DeviceSpec, Provision, VmDevice
from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.linux import storage
from pmemdash_workers.linux.probe import probe_target, probe_volume
from pmemdash_workers.linux.storage import ensure_ready, prepare_volume, release_volume
from pmemdash_workers.transports.ssh import SshTransport
from pmemdash_workers.transports.ssh_connection import Login
from testing.waiting import eventually
from workers.lab.state import TEMPLATE

HOST, NAME = "lab-kvm-1", "storage-test"
FILES = f"/var/tmp/{NAME}"
DEVICES = {  # kind, MiB, file system, DAX, and the bus or whether it has a label area
    "ext4": ("nvdimm", 66, "ext4", True, "plain"),
    "xfs": ("nvdimm", 352, "xfs", True, "labels"),
    "raw": ("nvdimm", 128, "none", False, "labels"),
    "twin": ("nvdimm", 128, "ext4", False, "plain"),
    "devdax": ("nvdimm", 192, "devdax", True, "plain"),
    "disk": ("disk", 32, "ext4", False, "virtio"),
    "scsi": ("disk", 32, "none", False, "scsi"),
}


class Guest:
    def __init__(self, transport, provisions):
        self.transport, self.provisions = transport, provisions

    def sh(self, script):
        done = self.transport.run(("sh", "-ec", script), timeout_s=120)
        assert done.status == 0, done.stderr
        return done.stdout.decode().strip()

    def probe(self, volume, pinned=None):
        return probe_volume(self.transport, volume.kind, volume.path, pinned)

    def refusal(self, action, name, provision):
        with pytest.raises(HostError) as refused:
            action(self.transport, name, provision)
        return refused.value


def changed(provision, **fields):
    return provision.model_copy(update=fields)


def without_handle(provision):
    return changed(provision, attachment=changed(provision.attachment, nvdimm_handle=None))


def provision_of(slot, name):
    kind, mib, filesystem, dax, _ = DEVICES[name]
    spec = DeviceSpec(token=secrets.token_hex(8), kind=kind, size_bytes=mib * 2**20)
    known_by = {"nvdimm_handle": slot + 1} if kind == "nvdimm" else {"serial": spec.token}
    attachment = Attachment(spec=spec, device=VmDevice(key=name, kind=kind), **known_by)
    return Provision(
        spec=spec, filesystem=filesystem, dax=dax, filesystem_uuid=str(uuid.uuid4()), attachment=attachment
    )


def device_xml(slot, name, spec):
    how = DEVICES[name][-1]
    if spec.kind == "disk":
        return (
            f"<disk type='file'><source file='{FILES}/{name}'/><target dev='{how[0]}db' bus='{how}'/>"
            f"<serial>{spec.token}</serial></disk>"
        )
    label = "<label><size unit='MiB'>2</size></label>" if how == "labels" else ""
    return (
        f"<memory model='nvdimm' access='shared'><source><path>{FILES}/{name}</path></source>"
        f"<target><size unit='b'>{spec.size_bytes}</size><node>0</node>{label}</target>"
        f"<address type='dimm' slot='{slot}'/></memory>"
    )


def domain_xml(template, provisions):
    devices = "".join(device_xml(slot, name, each.spec) for slot, (name, each) in enumerate(provisions.items()))
    memory = "<maxMemory slots='8' unit='GiB'>4</maxMemory>"
    cpu = "<cpu><numa><cell id='0' cpus='0' memory='384' unit='MiB'/></numa></cpu>"
    kept = re.sub(r"<(uuid|memory|currentMemory)\b.*?</\1>|<cpu\b[^>]*/>|<mac [^>]*>", "", template)
    return kept.replace(f"<name>{TEMPLATE}</name>", f"<name>{NAME}</name>{memory}{cpu}").replace(
        "</devices>", f"<controller type='scsi' model='virtio-scsi'/>{devices}</devices>"
    )


@pytest.fixture(scope="module")
def guest(lab_hosts):
    known = (lab_hosts.ssh_config.parent / "keys/known_hosts").read_text().splitlines()
    keys = {names.split(",")[0]: key for names, key in (line.strip().split(" ", 1) for line in known)}
    login = Login("127.0.0.1", lab_hosts.hosts[HOST].port, "root", keys[HOST], lab_hosts.private_key)
    host = Guest(SshTransport(login), {})
    provisions = {name: provision_of(slot, name) for slot, name in enumerate(DEVICES)}
    files = "".join(f"truncate -s {each.spec.size_bytes} {FILES}/{name}; " for name, each in provisions.items())
    xml = domain_xml(host.sh(f"virsh dumpxml {TEMPLATE}"), provisions)
    host.sh(f"mkdir {FILES}; {files} echo {shlex.quote(xml)} | virsh create /dev/stdin")
    try:
        ask = f"virsh domifaddr {NAME} --source agent || true"
        address = eventually(lambda: re.search(r" (10\.[\d.]+)/", host.sh(ask)), 300, longest_pause_s=2)[1]
        transport = SshTransport(replace(login, address=address, port=22, host_key=keys["guest"], jump=login))

        def answers():
            with suppress(HostUnreachable):
                return transport.run(("true",), timeout_s=30)

        eventually(answers, 120)
        yield Guest(transport, provisions)
        transport.close()
    finally:
        host.sh(f"virsh destroy {NAME}; rm -r {FILES}")
        host.transport.close()


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(storage, "_PATIENCE_S", 0)


def test_ext4_on_an_nvdimm_keeps_its_files_with_and_without_dax(guest):
    provision = guest.provisions["ext4"]
    assert guest.refusal(ensure_ready, "ext4", provision).code == "volume_lost"

    volume = prepare_volume(guest.transport, "ext4", provision)

    facts = guest.probe(volume)
    assert (volume.path, facts.problem, facts.filesystem) == ("/mnt/pmemdash/ext4", None, "ext4")
    assert (facts.medium, facts.dax, facts.io_statistics, facts.numa_node) == ("pmem", True, True, 0)
    guest.sh(f"echo kept >{volume.path}/file")
    assert prepare_volume(guest.transport, "ext4", provision) == volume

    # The namespace is left as a crash in ndctl could leave it.
    guest.sh(f"umount {volume.path}; ndctl disable-region region{facts.device.removeprefix('pmem')}")
    ensure_ready(guest.transport, "ext4", changed(provision, dax=False))
    facts = guest.probe(volume)
    assert (facts.medium, facts.dax, facts.io_statistics) == ("pmem", False, True)
    assert guest.sh(f"cat {volume.path}/file") == "kept"

    release_volume(guest.transport, "ext4", provision)
    assert "does not exist" in guest.probe(volume).problem


def test_xfs_is_found_by_its_size_and_made_again_after_an_unfinished_mkfs(guest):
    provision = without_handle(guest.provisions["xfs"])
    volume = prepare_volume(guest.transport, "xfs", provision)
    device = guest.probe(volume).device
    # Byte 126 is sb_inprogress, which mkfs clears last.
    guest.sh(f"umount {volume.path}; printf '\\1' | dd of=/dev/{device} bs=1 seek=126 conv=fsync")

    assert guest.refusal(ensure_ready, "xfs", provision).code == "command_failed"
    prepare_volume(guest.transport, "xfs", provision)

    facts = guest.probe(volume)
    assert (facts.filesystem, facts.dax) == ("xfs", True)
    assert guest.sh(f"blkid -p -s UUID -o value /dev/{device}") == provision.filesystem_uuid


def test_of_two_like_nvdimms_none_is_guessed_and_a_strangers_data_stays(guest):
    raw, twin = guest.provisions["raw"], guest.provisions["twin"]
    assert guest.refusal(prepare_volume, "raw", without_handle(raw)).code == "device_ambiguous"

    volume = prepare_volume(guest.transport, "raw", raw)

    facts = guest.probe(volume)
    assert (volume.kind, facts.problem, facts.medium, facts.io_statistics) == ("device", None, "pmem", True)
    assert facts.identity.startswith("namespace ")
    assert ensure_ready(guest.transport, "raw", without_handle(raw)) == volume

    # With labels, ndctl destroys a namespace before it makes the next, and a crash can come between.
    guest.sh(f"ndctl destroy-namespace --force --region region{facts.device.removeprefix('pmem')} all")
    assert guest.refusal(ensure_ready, "raw", raw).code == "volume_lost"
    assert "no longer the device" in guest.probe(prepare_volume(guest.transport, "raw", raw), facts.identity).problem

    dimm = guest.sh(f"grep -lx {twin.attachment.nvdimm_handle:#x} /sys/bus/nd/devices/*/nfit/handle").split("/")[5]
    region = guest.sh(f"grep -l ^{dimm}, /sys/bus/nd/devices/*/mapping0").split("/")[5]
    other = f"/dev/pmem{region.removeprefix('region')}"
    before = guest.sh(f"mkswap -q {other}; head -c 4M {other} | cksum")
    assert "a swap signature" in guest.refusal(prepare_volume, "twin", twin).message
    assert guest.refusal(prepare_volume, "twin", without_handle(twin)).code == "device_not_found"
    assert guest.sh(f"head -c 4M {other} | cksum") == before


def test_a_dax_device_without_labels_is_looked_into(guest):
    provision = without_handle(guest.provisions["devdax"])

    volume = prepare_volume(guest.transport, "devdax", provision)

    facts = guest.probe(volume)
    assert volume.path.startswith("/dev/dax")
    assert (facts.problem, facts.dax, facts.medium) == (None, True, "pmem")
    assert ensure_ready(guest.transport, "devdax", provision) == volume
    assert "no longer the device" in guest.probe(volume, "another").problem
    guest.sh(
        f"fio --name=pool --ioengine=dev-dax --filename={volume.path} --rw=write --bs=2m --size=2m "
        f"--buffer_pattern=0x{b'PMEMOBJ '.hex()}"
    )
    assert "a PMDK pool" in guest.probe(volume, facts.identity).problem


def test_a_disk_is_found_by_its_serial_and_formatted_only_when_blank(guest):
    provision = guest.provisions["disk"]
    stranger = changed(provision, attachment=changed(provision.attachment, serial="0" * 16))
    assert guest.refusal(prepare_volume, "disk", stranger).code == "device_not_found"
    raw = prepare_volume(guest.transport, "disk", changed(provision, filesystem="none"))
    assert provision.attachment.serial in guest.probe(raw).identity

    before = guest.sh(f"mkswap -q {raw.path}; swapon {raw.path}; cksum {raw.path}")
    assert "in use as swap" in guest.probe(raw).problem
    assert guest.refusal(prepare_volume, "disk", provision).code == "device_in_use"
    assert guest.sh(f"swapoff {raw.path}; cksum {raw.path}") == before

    guest.sh(f"wipefs -aq {raw.path}; mv /sbin/mkfs.ext4 /sbin/hidden")
    lacking = guest.refusal(prepare_volume, "disk", provision)
    guest.sh("mv /sbin/hidden /sbin/mkfs.ext4")
    assert (lacking.code, "e2fsprogs" in lacking.advice) == ("tool_missing", True)

    volume = prepare_volume(guest.transport, "disk", provision)
    facts = guest.probe(volume)
    assert (facts.filesystem, facts.medium, facts.dax) == ("ext4", "virtual", False)

    guest.sh(f"umount {volume.path}; mount -t tmpfs other {volume.path}")
    assert guest.refusal(ensure_ready, "disk", provision).code == "mount_point_taken"
    release_volume(guest.transport, "disk", provision)
    assert guest.probe(volume).filesystem == "tmpfs"


def test_a_scsi_disk_is_found_by_its_serial(guest):
    provision = guest.provisions["scsi"]

    facts = guest.probe(prepare_volume(guest.transport, "scsi", provision))

    assert (facts.problem, facts.device, facts.medium) == (None, "sda", "virtual")
    assert facts.device_model == "QEMU QEMU HARDDISK"
    assert provision.attachment.serial in facts.identity


def test_the_guest_says_how_it_is_run(guest, lab_hosts):
    facts = probe_target(guest.transport).facts

    assert facts.virtualization == {"tcg": "qemu", "kvm": "kvm"}[lab_hosts.accelerator]
    assert facts.bios_version == guest.sh("cat /sys/class/dmi/id/bios_version")
    assert "console=ttyS0" in facts.kernel_options
