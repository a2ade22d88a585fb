"""Reads the facts of a Windows target, and its clock."""

import re
import time
from collections.abc import Iterable

from pmemdash.workloads.base import Tool
from pmemdash.workloads.facts import TargetFacts
from pmemdash.workloads.tools import tools_for
from pmemdash_workers.systems import TargetProbe
from pmemdash_workers.transports.ssh_connection import Login
from pmemdash_workers.windows.scripts import call

_CLOCK_READINGS = 3
_CLOCK_TICK_S = 1 / 64  # Windows PowerShell's clock moves in such steps
_ARCHITECTURES = {0: "x86", 9: "x86_64", 12: "aarch64"}
# By maker and model. HypervisorPresent would not do: it is also true on metal, under Hyper-V or Credential Guard.
_HYPERVISORS = {"vmware": "vmware", "qemu": "kvm", "kvm": "kvm", "virtual machine": "microsoft", "xen": "xen"}


def probe_target(login: Login, tools: Iterable[Tool] | None = None) -> TargetProbe:
    asked = [{"name": one.name, "flag": one.version_flag, "globs": one.also_in} for one in tools_for("windows", tools)]
    seen = call(login, "Read-Target", tools=asked, doing="look at the target")
    system, computer, processors = seen["system"], seen["computer"], seen["processors"]
    maker = f"{computer['Manufacturer']} {computer['Model']}".lower()
    virtualization = next((name for word, name in _HYPERVISORS.items() if word in maker), None)
    last_cpu = computer["NumberOfLogicalProcessors"] - 1
    plan = re.search(r"\((.+)\)", seen["power_plan"] or "")
    facts = TargetFacts(
        system="windows",
        hostname=system["CSName"],
        os=system["Caption"].strip(),
        kernel=system["Version"],
        architecture=_ARCHITECTURES.get(processors[0]["Architecture"]),
        cpu_model=processors[0]["Name"].strip(),
        online_cpus=f"0-{last_cpu}" if last_cpu else "0",
        memory_bytes=computer["TotalPhysicalMemory"],
        hypervisor=virtualization is not None,
        virtualization=virtualization,
        bios_version=seen["bios"] and seen["bios"]["SMBIOSBIOSVersion"],
        governor=plan[1] if plan else None,
        boot_id=f"{system['CSName']} {seen['booted']}",
        user=seen["user"],
        tools={name: _version(banner) for name, banner in seen["tools"].items()},
        tool_paths=seen["tool_paths"],
        fio_engines=[line.strip() for line in (seen["fio_engines"] or "").splitlines() if line[:1].isspace()],
    )
    return TargetProbe(facts, seen["work_dir"])


def _version(banner: str) -> str:
    match = re.search(r"\d+\.\d[\w.+-]*", banner)
    return match[0] if match else banner.strip() or "unknown"


def read_clock(login: Login) -> tuple[float, float]:
    readings = []
    for _ in range(_CLOCK_READINGS):
        before = time.time()
        theirs = call(login, "Read-Clock", doing="read the target's clock") / 1000
        after = time.time()
        readings.append(((after - before) / 2 + _CLOCK_TICK_S, theirs - (before + after) / 2))
    error_s, offset_s = min(readings)
    return offset_s, error_s
