"""The settings of a Linux target that bear on its results."""

import re
from typing import Any

from pmemdash_workers.linux.survey import Survey

_CPU = "/sys/devices/system/cpu"
_OPTION = re.compile(r'(?:[^\s"]|"[^"]*"?)+')
_SECRET = re.compile(
    r"(?<![a-z])(pass|pw|psk|pin)(?![a-z])|passw|passphrase|pwd|rootpw|secret|token|cred|auth|cookie|setenv|chap"
    r"|keys?(?![a-z])|://|:\S*@|[a-z0-9+]{32}",  # the last three: a URL, user:password@, and a long run of code
    re.IGNORECASE,
)
_VENDORS = {"VMware": "vmware", "Microsoft": "microsoft", "Xen": "xen", "innotek": "oracle"}


def public_options(command_line: str) -> str | None:
    """Reports get passed around, and installers and network boots put passwords here. After `--` it is init's."""
    options = _OPTION.findall(f" {command_line} ".partition(" -- ")[0])
    return " ".join(option for option in options if not _SECRET.search(option)) or None


def _virtualization(seen: Survey) -> str | None:
    if detected := seen.said.get("detected_virtualization"):
        return None if detected == "none" else detected
    vendor = seen.read("/sys/class/dmi/id/sys_vendor")
    if "kvm-clock" in seen.read("/sys/devices/system/clocksource/clocksource0/available_clocksource"):
        return "kvm"
    if vendor == "QEMU":
        return "qemu"
    named = (name for word, name in _VENDORS.items() if word in vendor)
    return next(named, None) if "hypervisor" in seen.said else None


def _page_size(kib: int) -> str:
    return f"{kib // 2**20}g" if kib >= 2**20 else f"{kib // 2**10}m" if kib >= 2**10 else f"{kib}k"


def settings_of(seen: Survey) -> dict[str, Any]:
    """Fields of TargetFacts."""
    governors = set(seen.matching(rf"{_CPU}/cpufreq/(\w+)/scaling_governor").values())
    pages = seen.matching(r"/sys/kernel/mm/hugepages/hugepages-(\d+)kB/nr_hugepages")
    chosen = re.search(r"\[(.+)\]", seen.read("/sys/kernel/mm/transparent_hugepage/enabled"))
    return {
        "virtualization": _virtualization(seen),
        "bios_version": seen.read("/sys/class/dmi/id/bios_version") or None,
        "kernel_options": public_options(seen.read("/proc/cmdline")),
        "governor": ", ".join(sorted(governors)) or None,
        "mitigations": seen.matching(rf"{_CPU}/vulnerabilities/(\w+)"),
        "huge_pages": {_page_size(int(kib)): int(count) for kib, count in pages.items()},
        "transparent_huge_pages": chosen[1] if chosen else None,
        "online_cpus": seen.read(f"{_CPU}/online") or None,
        "numa_nodes": seen.read("/sys/devices/system/node/online") or None,
        "boot_id": seen.read("/proc/sys/kernel/random/boot_id") or None,
    }
