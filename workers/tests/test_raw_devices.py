"""The checks before a raw device is written, on loop devices that each test makes."""

import os
import random
import struct
import subprocess
import zlib
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from pmemdash_workers.linux.probe import probe_volume
from pmemdash_workers.transports.local import LocalTransport

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="loop devices need root")

SIZE = 16 * 2**20
START, SECTORS = 2048, 16384  # of the partition


def run(*argv):
    return subprocess.run([str(word) for word in argv], check=True, capture_output=True, text=True).stdout.strip()


def probe(path, pinned=None, transport=None):
    return probe_volume(transport or LocalTransport(), "device", str(path), pinned)


def refusal(path, *, whole=None, pinned=None, transport=None):
    before = Path(whole or path).read_bytes()
    problem = probe(path, pinned, transport).problem
    assert Path(whole or path).read_bytes() == before
    assert problem
    return problem


def write(device, offset, data):
    with Path(device).open("r+b") as file:
        file.seek(offset)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@pytest.fixture
def undo():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def attach(undo):
    def attach(file, *options):
        if not Path(file).exists():
            run("truncate", "--size", SIZE, file)
        device = run("losetup", "--find", "--show", "--partscan", *options, file)
        undo.callback(run, "losetup", "--detach", device)
        return device

    return attach


@pytest.fixture
def disk(attach, tmp_path):
    return attach(tmp_path / "disk")


def dos_table(device):
    write(device, 446, struct.pack("<B3xB3xII", 0, 0x83, START, SECTORS).ljust(64, b"\0") + b"\x55\xaa")


@pytest.fixture
def partition(disk):
    dos_table(disk)
    run("partx", "--update", disk)
    return f"{disk}p1"


def ext4(device):
    run("mkfs.ext4", "-q", "-F", "-E", "lazy_itable_init=0,lazy_journal_init=0", device)


def lvm(device):
    rest = struct.pack("<I8s", 32, b"LVM2 001").ljust(44, b"a").ljust(492, b"\0")
    write(device, 512, struct.pack("<8sQI", b"LABELONE", 1, zlib.crc32(rest, 0xF597A6CF ^ 0xFFFFFFFF) ^ 0xFFFFFFFF))
    write(device, 532, rest)


def raid_at_the_end(device):
    """Metadata 1.0, which leaves the start of the device to the array's contents."""
    sector = SIZE // 512 - 16
    block = bytearray(256)
    struct.pack_into("<II", block, 0, 0xA92B4EFC, 1)
    struct.pack_into("<Q", block, 144, sector)
    struct.pack_into("<I", block, 216, sum(struct.unpack("<64I", block)))
    write(device, sector * 512, block)


def atari(device, background, partition_id):
    sector = bytearray(background)
    struct.pack_into(">I", sector, 0x1C2, SIZE // 512)
    struct.pack_into(">B3sII", sector, 0x1C6, 1, partition_id, START, SECTORS)
    struct.pack_into(">II", sector, 0x1F6, 0, 0)  # no list of bad sectors
    write(device, 0, sector)
    assert "atari" in run("wipefs", "--no-act", device)


@contextmanager
def mounted(device, folder, options="ro"):
    folder.mkdir()
    run("mount", "-o", options, device, folder)
    try:
        yield
    finally:
        run("umount", folder)


def test_a_blank_device_is_allowed_under_any_of_its_names(disk, attach, tmp_path):
    (tmp_path / "by id").symlink_to(disk)

    facts = probe(disk)

    assert (facts.problem, facts.free_bytes, facts.device, facts.dax) == (None, SIZE, Path(disk).name, False)
    assert probe(tmp_path / "by id", facts.identity).problem is None
    assert Path(disk).read_bytes() == bytes(SIZE)
    renamed = attach(tmp_path / "disk")
    assert probe(renamed, facts.identity).problem is None


def test_another_device_of_the_same_size_is_refused(disk, attach, tmp_path):
    assert "no longer the device" in refusal(attach(tmp_path / "other"), pinned=probe(disk).identity)


def test_a_file_made_anew_is_another_device(disk, attach, tmp_path):
    pinned = probe(disk).identity
    (tmp_path / "disk").unlink()

    assert "no longer the device" in refusal(attach(tmp_path / "disk"), pinned=pinned)
    assert "no serial number" in refusal(disk, pinned=pinned)


def test_a_resized_device_is_refused(disk, tmp_path):
    pinned = probe(disk).identity
    os.truncate(tmp_path / "disk", 2 * SIZE)
    run("losetup", "--set-capacity", disk)

    assert "no longer the device" in refusal(disk, pinned=pinned)


@pytest.mark.parametrize(
    ("fill", "cause"),
    [
        (ext4, "a file system (ext4)"),
        (dos_table, "a partition table (dos)"),
        (lambda device: run("mkswap", device), "a swap signature (swap)"),
        (lvm, "an LVM signature (LVM2_member)"),
        (raid_at_the_end, "a RAID signature (linux_raid_member)"),
        (lambda device: write(device, 0, b"LUKS\xba\xbe\0\1"), "an encrypted volume (crypto_LUKS)"),
        (lambda device: write(device, 0, b"bluestore block device"), "a signature (ceph_bluestore)"),
        (lambda device: write(device, 0, b"PMEMOBJ\0"), "a PMDK pool (PMEMOBJ)"),
        (lambda device: atari(device, bytes(512), b"abc"), "a partition table (atari)"),
        (lambda device: atari(device, random.Random(1).randbytes(512), b"GEM"), "a partition table (atari)"),
    ],
)
def test_a_signature_that_appeared_since_it_was_allowed_is_refused(disk, fill, cause):
    pinned = probe(disk).identity
    fill(disk)

    assert refusal(disk, pinned=pinned) == f"{disk} holds {cause}"


def test_random_data_that_passes_for_an_atari_table_excuses_nothing_else(disk):
    atari(disk, random.Random(1).randbytes(512), b"x7Q")
    assert probe(disk).problem is None

    raid_at_the_end(disk)
    assert "RAID" in refusal(disk)


def test_a_mounted_device_is_refused(disk, tmp_path):
    ext4(disk)
    with mounted(disk, tmp_path / "my data"):
        assert refusal(disk) == f"{disk} is mounted at {tmp_path}/my data"


def test_a_mount_in_another_namespace_is_noticed(disk, tmp_path):
    ext4(disk)
    script = 'mount -o ro "$1" "$2" && echo mounted && read -r end'
    command = ["unshare", "--mount", "sh", "-c", script, "sh", disk, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as container:
        assert container.stdout.readline() == b"mounted\n"
        assert "refuses to open it exclusively" in refusal(disk)


def test_a_device_that_a_program_has_open_is_refused(disk):
    with Path(disk).open("rb"):
        assert f"(process {os.getpid()})" in refusal(disk)


def test_a_device_under_another_is_refused_and_so_is_the_other(disk, attach):
    above = attach(disk, "--offset", 2**20)

    assert refusal(disk) == f"{disk} is held by {Path(above).name}"
    assert "no serial number" in refusal(above)


def test_a_read_only_device_is_refused(attach, tmp_path):
    assert "is read-only" in refusal(attach(tmp_path / "disk", "--read-only"))


def test_a_blank_partition_is_allowed_beside_its_table(disk, partition):
    facts = probe(partition)

    assert (facts.problem, facts.free_bytes) == (None, SECTORS * 512)
    assert "no longer the device" in refusal(partition, pinned=probe(disk).identity)


def test_a_disk_with_a_mounted_partition_is_refused(disk, partition, tmp_path):
    ext4(partition)
    with mounted(partition, tmp_path / "data"):
        assert refusal(disk) == f"{disk} has the partition {partition}, which is mounted at {tmp_path}/data"


def test_partitions_count_after_their_table_is_wiped(disk, partition):
    write(disk, 0, bytes(512))

    assert "has partitions" in refusal(disk)


def test_a_partition_of_a_disk_that_is_used_whole_is_refused(disk, partition):
    claim = os.open(disk, os.O_RDONLY | os.O_EXCL)
    try:
        assert "refuses to open it exclusively" in refusal(partition, whole=disk)
    finally:
        os.close(claim)

    raid_at_the_end(disk)
    assert f"is part of {disk}, which holds a RAID signature" in refusal(partition, whole=disk)


class Behind(LocalTransport):
    def __init__(self, *prefix):
        self.prefix = prefix

    def run(self, argv, **options):
        return super().run((*self.prefix, *argv), **options)


def test_what_cannot_be_looked_at_is_refused(disk):
    nobody = Behind("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
    hide = 'mount --bind /dev/null "$(command -v wipefs)" && exec "$@"'

    assert "cannot read and write" in refusal(disk, transport=nobody)
    assert "cannot be checked" in refusal(disk, transport=Behind("unshare", "--mount", "sh", "-c", hide, "sh"))


def test_what_is_no_storage_device_is_refused(tmp_path):
    assert "not a block or DAX device" in probe("/dev/null").problem
    assert "not a block or DAX device" in probe(tmp_path).problem
    assert "does not exist" in probe(tmp_path / "gone").problem


def test_the_medium_is_found_through_a_partition_and_a_loop_device(attach, undo, tmp_path):
    (tmp_path / "ram").mkdir()
    run("mount", "-t", "tmpfs", "none", tmp_path / "ram")
    undo.callback(run, "umount", "--lazy", tmp_path / "ram")
    disk = attach(tmp_path / "ram/disk")
    run("addpart", disk, 1, START, SECTORS)
    ext4(f"{disk}p1")

    with mounted(f"{disk}p1", tmp_path / "data", "rw"):
        facts = probe_volume(LocalTransport(), "directory", str(tmp_path / "data"), None)

    assert (facts.problem, facts.filesystem, facts.medium) == (None, "ext4", "ram")
    assert facts.device == f"{Path(disk).name}p1"
