"""What a raw device holds, and who uses it."""

import re
from dataclasses import dataclass

from pmemdash_workers.linux.scripts import run_script
from pmemdash_workers.linux.survey import ND, Device, Survey
from pmemdash_workers.transports.base import Transport

_TABLES = {"dos", "gpt", "PMBR", "atari", "mac", "sun", "sgi", "bsd", "aix", "ultrix", "solaris", "unixware"}
_KINDS = {
    "swap|swsuspend": "a swap signature",
    r"LVM\d_member": "an LVM signature",
    ".*raid_member": "a RAID signature",
    "crypto_LUKS|BitLocker": "an encrypted volume",
    r"ext\d|xfs|btrfs|vfat|ntfs|f2fs": "a file system",
    "PMEM.*": "a PMDK pool",
}
_PMDK_POOL = re.compile(rb"PMEM(OBJ|BLK|LOG)")  # blkid does not know these
_ATARI_ENTRIES = slice(0x1C6, 0x1F6)
_ATARI_IDS = re.compile(rb"GEM|BGM|XGM|LNX|SWP|RAW|F32|MIX|MNX|UNX")
_NOISE_VALUES = 195  # 512 random bytes take 221 different values, give or take 5; tables and boot code far fewer
_MAPPED_BYTES = 2**21


@dataclass(frozen=True)
class Signature:
    type: str
    uuid: str = ""

    @property
    def is_table(self) -> bool:
        return self.type in _TABLES

    def __str__(self) -> str:
        kinds = (kind for pattern, kind in _KINDS.items() if re.fullmatch(pattern, self.type))
        return f"{'a partition table' if self.is_table else next(kinds, 'a signature')} ({self.type})"


@dataclass(frozen=True)
class Contents:
    unseen: str | None  # why the rest is not known
    signatures: list[Signature]
    outer: list[Signature]  # those of a partition's disk
    false_table: bool  # random data that passes for a partition table, and is not among the signatures
    users: dict[str, str]  # the programs that have it open, by process id
    unclaimed: str | None  # why an exclusive open failed
    backing: str | None  # what tells a loop device's file from another of the same name


def _signatures(seen: Survey, key: str) -> list[Signature]:
    rows = (line.split(",") for line in seen.under(f"{key}.").values())  # offset, UUID, label, type
    return list(dict.fromkeys(Signature(row[-1], row[1]) for row in rows))


def _is_noise(sector: bytes) -> bool:
    return len(set(sector)) >= _NOISE_VALUES and not _ATARI_IDS.search(sector[_ATARI_ENTRIES])


def read_contents(transport: Transport, device: Device, *, with_users: bool = True) -> Contents:
    if device.is_block:
        whole = device.disk.path if device.disk != device else ""
        args: tuple[str, ...] = ("block", device.path, whole, device.disk.backing_file, "1" if with_users else "")
    else:
        alignment = device["align"] or device.survey.read(f"{ND}/{device.claim}/align") or "0"
        args = ("dax", device.path, str(max(int(alignment), _MAPPED_BYTES)))
    seen = Survey(run_script(transport, "contents", *args, doing=f"look at {device.path}"))

    sector = bytes.fromhex(seen.said.get("first_sector", ""))
    signatures = _signatures(seen, "signature")
    # An Atari table has no magic number, so blkid finds one in what fio wrote now and then. No other type is excused.
    false_table = [one.type for one in signatures] == ["atari"] and _is_noise(sector)
    if false_table:
        signatures = []
    if pool := _PMDK_POOL.match(sector):
        signatures.append(Signature(pool[0].decode()))
    return Contents(
        unseen=seen.said.get("unseen") or (None if sector else "nothing can be read from it"),
        signatures=signatures,
        outer=_signatures(seen, "outer"),
        false_table=false_table,
        users=seen.under("user."),
        unclaimed=seen.said.get("unclaimed"),
        backing=seen.said.get("backing"),
    )
