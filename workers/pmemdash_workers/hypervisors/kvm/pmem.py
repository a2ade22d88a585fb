"""The host's persistent memory. The kernel lists App Direct regions; only ipmctl knows how much is in Memory Mode."""

import io
import re
from collections.abc import Sequence

from pmemdash.formats import registry
from pmemdash.formats.base import Hints, ParseError
from pmemdash.hosts.inventory import HostPmem
from pmemdash_workers.hypervisors.kvm.pools import Pool

SYSFS = (
    "sh",
    "-c",
    "cd /sys/bus/nd/devices && grep -Hs . ndbus*/provider ndbus*/region*/size ndbus*/nmem*/nfit/id; true",
)
IPMCTL = ("timeout", "30", "ipmctl", "show", "-u", "B", "-memoryresources")
_PRETENDING = re.compile(r"e820|nfit_test.*|8680-\w\w341200")  # memmap=, the kernel's test bus, and QEMU's module ids


def read_pmem(sysfs: str, ipmctl: str, pools: Sequence[Pool]) -> HostPmem:
    entries = [
        (path.partition("/")[0], path, value) for path, _, value in (x.partition(":") for x in sysfs.split("\n"))
    ]
    pretending = {bus for bus, _, value in entries if _PRETENDING.fullmatch(value)}
    regions = [(bus, int(value)) for bus, path, value in entries if path.endswith("/size")]
    real = sum(size for bus, size in regions if bus not in pretending)
    emulated = sum(size for bus, size in regions if bus in pretending)
    volatile = _memory_mode_bytes(ipmctl)
    # Pools on one file system report the same space.
    free = sum({pool.capacity_bytes: pool.free_bytes for pool in pools if pool.ground.medium == "pmem"}.values())
    if real:
        return HostPmem(mode="mixed" if volatile else "app_direct", capacity_bytes=real + volatile, free_bytes=free)
    if volatile:
        return HostPmem(mode="memory_mode", capacity_bytes=volatile, free_bytes=0)
    return HostPmem(mode="emulated" if emulated else "none", capacity_bytes=emulated, free_bytes=free)


def _memory_mode_bytes(ipmctl: str) -> int:
    try:
        parsed = registry.parse(io.BytesIO(f"{ipmctl}\n".encode()), "ipmctl.txt", Hints(format="ipmctl"))
    except ParseError:
        return 0
    wanted = {"medium": "pmem", "use": "volatile"}.items()
    return int(sum(each.value for each in parsed.measurements if wanted <= each.labels.items()))
