"""The host's persistent memory. The kernel lists App Direct regions; only ipmctl knows how much is in Memory Mode."""

import io
import re
from collections.abc import Sequence

from pmemdash.formats import registry
from pmemdash.formats.base import Hints, ParseError
from pmemdash.hosts.inventory import HostPmem
from pmemdash_workers.hypervisors.kvm.pools import Pool
from pmemdash_workers.linux.survey import ND, Survey

IPMCTL = ("timeout", "30", "ipmctl", "show", "-u", "B", "-memoryresources")
_QEMU_MODULE = re.compile(r"8680-\w\w341200")


def read_pmem(survey: Survey, ipmctl: str, pools: Sequence[Pool]) -> HostPmem:
    sizes = {region: int(size) for region, size in survey.matching(rf"{ND}/(region\d+)/size").items()}
    real = sum(size for region, size in sizes.items() if _is_real(survey, region))
    emulated = sum(sizes.values()) - real
    volatile = _memory_mode_bytes(ipmctl)
    # Pools on one file system report the same space.
    free = sum({pool.capacity_bytes: pool.free_bytes for pool in pools if pool.ground.medium == "pmem"}.values())
    if real:
        return HostPmem(mode="mixed" if volatile else "app_direct", capacity_bytes=real + volatile, free_bytes=free)
    if volatile:
        return HostPmem(mode="memory_mode", capacity_bytes=volatile, free_bytes=0)
    return HostPmem(mode="emulated" if emulated else "none", capacity_bytes=emulated, free_bytes=free)


def _is_real(survey: Survey, region: str) -> bool:
    """A region that memmap= made lies on no module."""
    module = survey.read(f"{ND}/{region}/mapping0").partition(",")[0]
    return bool(module) and not _QEMU_MODULE.fullmatch(survey.read(f"{ND}/{module}/nfit/id"))


def _memory_mode_bytes(ipmctl: str) -> int:
    try:
        parsed = registry.parse(io.BytesIO(f"{ipmctl}\n".encode()), "ipmctl.txt", Hints(format="ipmctl"))
    except ParseError:
        return 0
    wanted = {"medium": "pmem", "use": "volatile"}.items()
    return int(sum(each.value for each in parsed.measurements if wanted <= each.labels.items()))
