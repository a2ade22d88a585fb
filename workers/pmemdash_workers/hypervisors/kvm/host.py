"""The host itself: its hardware, and what it cannot do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pmemdash.hosts.inventory import Hardware, Limit, NumaNode
from pmemdash.metrics.cpu_lists import spell_cpu_list
from pmemdash.workloads.collectors import IOSTAT
from pmemdash_workers.hypervisors.kvm import pmem
from pmemdash_workers.hypervisors.kvm.elements import Element, parse, size_of
from pmemdash_workers.hypervisors.kvm.media import take_survey
from pmemdash_workers.hypervisors.kvm.pools import HOW_TO_ADD_A_POOL, Pool, read_pools
from pmemdash_workers.hypervisors.kvm.shell import HostShell, fields, virsh
from pmemdash_workers.linux.survey import Survey
from pmemdash_workers.systems import TargetProbe

_QUESTIONS = {
    "capabilities": virsh("capabilities"),
    "version": virsh("version", "--daemon"),
    "model": ("cat", "/sys/class/dmi/id/sys_vendor", "/sys/class/dmi/id/product_name"),
    "memory": ("cat", "/proc/meminfo"),
    "extensions": ("grep", "-qwE", "vmx|svm", "/proc/cpuinfo"),
    "ipmctl": pmem.IPMCTL,
}


@dataclass(frozen=True)
class Host:
    hardware: Hardware
    pools: list[Pool]
    survey: Survey
    free_memory_bytes: int | None
    kvm_works: bool
    has_sysstat: bool
    work_dir: str

    @property
    def has_real_pmem(self) -> bool:
        return self.hardware.pmem.mode in ("app_direct", "mixed")

    def limits(self) -> Iterator[Limit]:
        if not any(pool.holds_files for pool in self.pools):
            reason = f"The host has no started pool of files to put a VM's disks in. {HOW_TO_ADD_A_POOL}"
            yield Limit(ability="clone", reason=reason)
        if not any(pool.ground.medium == "pmem" for pool in self.pools):
            cause = {
                "none": "Its kernel reports no PMEM regions.",
                "memory_mode": "The host's PMEM is all in Memory Mode. Give some to App Direct with ipmctl.",
            }.get(
                self.hardware.pmem.mode, "No pool is on the host's PMEM. Mount it with -o dax, and make a pool there."
            )
            yield Limit(
                ability="pmem", reason=f"{cause} To emulate PMEM on ordinary storage, choose Emulate or pass --emulate."
            )
        if not self.has_sysstat:
            reason = f"iostat and mpstat are not installed on the host. Use {IOSTAT.tool.install}."
            yield Limit(ability="host_collectors", reason=reason)


def read_host(shell: HostShell, probe: TargetProbe) -> Host:
    answers = shell.ask_all(_QUESTIONS)
    capabilities = parse(answers["capabilities"].require("describe the host"))
    survey = take_survey(shell)
    pools = read_pools(shell, survey)
    versions = fields(answers["version"].text)
    qemu, libvirt = versions.get("Running hypervisor", "QEMU"), versions.get("Running against daemon", "")
    cpus = capabilities.findall("host/topology/cells/cell/cpus/cpu[@core_id]")
    hardware = Hardware(
        product=f"{qemu} with libvirt {libvirt}".strip(),
        build=probe.facts.kernel,
        model=" ".join(answers["model"].text.split()) or None,
        bios_version=probe.facts.bios_version,
        cpu_model=probe.facts.cpu_model,
        sockets=len({cpu.get("socket_id") for cpu in cpus}) or None,
        cores=len({cpu.get("siblings") for cpu in cpus}) or None,
        threads=len(cpus) or None,
        memory_bytes=probe.facts.memory_bytes,
        power_policy=probe.facts.governor,
        kernel_options=probe.facts.kernel_options,
        mitigations=probe.facts.mitigations,
        huge_pages=probe.facts.huge_pages,
        transparent_huge_pages=probe.facts.transparent_huge_pages,
        numa=[_node(cell) for cell in capabilities.findall("host/topology/cells/cell")],
        pmem=pmem.read_pmem(survey, answers["ipmctl"].text, pools),
    )
    available = re.search(r"MemAvailable:\s*(\d+)", answers["memory"].text)
    # Inside some sandboxes /dev/kvm opens although the CPU cannot run guests.
    cpu_can = answers["extensions"].ok or probe.facts.architecture != "x86_64"
    return Host(
        hardware,
        pools,
        survey,
        int(available[1]) * 1024 if available else None,
        cpu_can and capabilities.find("guest/arch/domain[@type='kvm']") is not None,
        IOSTAT.tool.name in probe.facts.tools,
        probe.default_work_dir,
    )


def _node(cell: Element) -> NumaNode:
    cpus = spell_cpu_list(int(cpu.get("id", 0)) for cpu in cell.findall("cpus/cpu"))
    return NumaNode(id=int(cell.get("id", 0)), cpus=cpus or None, memory_bytes=size_of(cell, "memory") or None)
