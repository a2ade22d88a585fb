"""What a trial ran on, from what its launch found and what its files say. `analysis.environments` names the keys."""

import re
from collections.abc import Iterable, Mapping

from pmemdash.analysis.environments import merged
from pmemdash.formats.assembly import AssembledTrial, RunFile
from pmemdash.hosts.inventory import HostEnvironment
from pmemdash.metrics.cpu_lists import expand_cpu_list
from pmemdash.runs.models import Run, RunTarget
from pmemdash.workloads.facts import TargetFacts, VolumeUse
from pmemdash.workloads.registry import COLLECTORS, WORKLOADS

Known = dict[str, str]

# Others say "Mitigation" with mitigations=off (l1tf), or "Vulnerable" for want of microcode (mds).
_SWITCHED = ("meltdown", "spectre_v2")
_KERNEL_WORDS = {"Mitigation": "on", "Vulnerable": "off"}
# The other mount options describe the device's geometry, or have no bearing on speed.
_TELLING_OPTION = re.compile(r"dax.*|sync|dirsync|nobarrier|barrier=0|data=\w+|discard|noatime|compress.*|huge=\w+")


def of_trial(run: Run, trial: AssembledTrial) -> Known:
    if run.kind == "upload":
        return merged([of_file(file.parsed.facts) for file in trial.files if _is_the_servers(file)])
    servers = merged([_of_server(run, member) for member in run.targets if member.part == "server"])
    # A launch's files may be a host's or a client's, so only the tool's own word on its version counts.
    said = merged([of_file(file.parsed.facts) for file in trial.files if file.parsed.results])
    return servers | {key: value for key, value in said.items() if key.endswith("_version")}


def of_file(facts: Mapping[str, str]) -> Known:
    version = facts.get("fio_version", "").removeprefix("fio-")
    return _known(kernel=facts.get("kernel"), cpus=facts.get("cpus"), fio_version=version)


def of_target(facts: TargetFacts) -> Known:
    return _known(
        cpu_model=facts.cpu_model,
        cpus=facts.online_cpus and str(len(expand_cpu_list(facts.online_cpus))),
        memory=_memory(facts.memory_bytes),
        os=facts.os,
        kernel=facts.kernel,
        virtualization=facts.virtualization or ("unknown hypervisor" if facts.hypervisor else "none"),
        bios_version=facts.bios_version,
        governor=facts.governor,
        mitigations=_mitigations(facts.mitigations),
        vulnerabilities=_vulnerabilities(facts.mitigations),
        huge_pages=_huge_pages(facts.huge_pages),
        transparent_huge_pages=facts.transparent_huge_pages,
    )


def mitigation_states(words: Mapping[str, str]) -> dict[str, str]:
    """On or off, for each vulnerability whose mitigation follows the kernel's switch."""
    return {
        name: state
        for name in _SWITCHED
        for start, state in _KERNEL_WORDS.items()
        if words.get(name, "").startswith(start)
    }


def _is_the_servers(file: RunFile) -> bool:
    sources = {series.labels.get("source", "") for series in file.parsed.series}
    return not any(source.startswith(("host-", "client-")) for source in sources)


def _of_server(run: Run, member: RunTarget) -> Known:
    found = _of_volumes(map(VolumeUse.model_validate, member.volumes.values()))
    if member.environment:
        facts = TargetFacts.model_validate(member.environment)
        found |= of_target(facts) | _versions(run, facts.tools)
    hardware = member.host_environment and HostEnvironment.model_validate(member.host_environment).hardware
    if not hardware:
        return found
    found.pop("bios_version", None)  # a guest's firmware is the hypervisor's
    return found | _known(
        bios_version=hardware.bios_version,
        host_power_policy=hardware.power_policy,
        host_mitigations=_mitigations(hardware.mitigations),
        host_huge_pages=_huge_pages(hardware.huge_pages),
    )


def _versions(run: Run, installed: Mapping[str, str]) -> Known:
    """Of the workload's own tools. Whatever else is installed has no part in its figures."""
    workload = WORKLOADS.get(run.workload or "") if run.definition is None else None
    own = {tool.name for tool in workload.tools} - {one.tool.name for one in COLLECTORS} if workload else set()
    return {f"{name}_version": installed[name] for name in own & installed.keys() if installed[name][:1].isdigit()}


def _of_volumes(volumes: Iterable[VolumeUse]) -> Known:
    mounted = (volume.facts for volume in volumes if volume.facts and volume.facts.filesystem)
    return merged([_known(filesystem=one.filesystem, mount_options=_options(one.mount_options)) for one in mounted])


def _options(text: str | None) -> str | None:
    return text and (",".join(sorted(filter(_TELLING_OPTION.fullmatch, text.split(",")))) or "defaults")


def _memory(size_bytes: int | None) -> str | None:
    """Coarse, since what a kernel leaves to use changes a little from boot to boot."""
    if not size_bytes:
        return None
    gib = size_bytes / 2**30
    return f"{round(gib) if gib >= 3 else round(gib, 1):g} GiB"


def _mitigations(words: Mapping[str, str]) -> str | None:
    states = set(mitigation_states(words).values())
    return "partly on" if len(states) > 1 else next(iter(states), None)


def _vulnerabilities(words: Mapping[str, str]) -> str | None:
    exposed = sorted(name for name, word in words.items() if word.startswith("Vulnerable"))
    return (", ".join(exposed) or "none") if words else None


def _huge_pages(counts: Mapping[str, int]) -> str | None:
    set_aside = ", ".join(f"{count} of {size}" for size, count in sorted(counts.items()) if count)
    return (set_aside or "none") if counts else None


def _known(**values: str | None) -> Known:
    return {key: value for key, value in values.items() if value}
