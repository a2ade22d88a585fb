"""Tells from the two ends of a disk whether something lives on it. Windows calls a disk of another system empty."""

END_BYTES = 2**20 + 2**16  # of each end; a whole number of sectors

_RAID = b"\xfc\x4e\x2b\xa9"
_SECTORS = range(0, 2048, 512)
# What it is, its magic bytes, and where they may be from the start.
_AT_START: tuple[tuple[str, bytes, tuple[int, ...] | range], ...] = (
    ("an NTFS file system", b"NTFS    ", (3,)),
    ("a ReFS file system", b"ReFS\0\0\0\0", (3,)),
    ("an exFAT file system", b"EXFAT   ", (3,)),
    ("a BitLocker volume", b"-FVE-FS-", (3,)),
    ("a storage pool", b"SPACEDB ", (0,)),
    ("a GPT partition table", b"EFI PART", (512, 4096)),
    ("a partition table or a FAT file system", b"\x55\xaa", (510,)),
    ("an ext file system", b"\x53\xef", (1080,)),
    ("an XFS file system", b"XFSB", (0,)),
    ("a Btrfs file system", b"_BHRfS_M", (65600,)),
    ("an F2FS file system", b"\x10\x20\xf5\xf2", (1024,)),
    ("an OCFS2 file system", b"OCFSV2", (1024, 2048, 4096, 8192)),
    ("a GFS2 file system", b"\x01\x16\x19\x70", (65536,)),
    ("an ISO 9660 file system", b"CD001", (32769,)),
    ("a UDF file system", b"BEA01", (32769,)),
    ("a ZFS pool", b"\x0c\xb1\xba\0\0\0\0\0", range(2**17, 2**18, 1024)),
    ("a VMFS volume", b"\x0d\xd0\x01\xc0", (2**20,)),
    ("swap space", b"SWAPSPACE2", (4086, 8182, 16374, 65526)),
    ("an LVM volume", b"LABELONE", _SECTORS),
    ("a RAID member", _RAID, (0, 4096)),
    ("a LUKS volume", b"LUKS\xba\xbe", (0,)),
    ("a bcache device", b"\xc6\x85\x73\xf6\x4e\x1a\x45\xca", (4120,)),
    ("a Ceph store", b"bluestore block device", (0,)),
    ("an Oracle ASM disk", b"ORCLDISK", (32,)),
    ("a PMDK pool", b"PMEM", (0,)),
)
# These begin some sector near the end.
_AT_END = (
    ("a GPT partition table", b"EFI PART"),
    ("a RAID member", _RAID),
    ("a RAID member", b"Intel Raid ISM Cfg Sig."),
    ("a RAID member", b"\xde\x11\xde\x11"),
    ("a dynamic disk", b"PRIVHEAD"),
)


def find_signature(head: bytes, tail: bytes) -> str | None:
    for name, magic, offsets in _AT_START:
        if any(head.startswith(magic, offset) for offset in offsets):
            return name
    for name, magic in _AT_END:
        if any(tail.startswith(magic, offset) for offset in range(0, len(tail), 512)):
            return name
    return None
