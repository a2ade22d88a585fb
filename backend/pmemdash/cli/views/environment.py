"""A target's system, and what a run recorded of it and of its host."""

from pmemdash.cli import output
from pmemdash.cli.output import Document
from pmemdash.cli.views.inventory import device_words, hardware_fields, shape_words
from pmemdash.cli.views.values import size


def system_fields(facts: Document) -> dict[str, str | None]:
    return {
        "System": facts.get("os"),
        "Kernel": facts.get("kernel"),
        "Processor": facts.get("cpu_model"),
        "Online CPU ids": facts.get("online_cpus"),
        "NUMA node ids": facts.get("numa_nodes"),
        "Memory": size(facts.get("memory_bytes")),
        "Tools": ", ".join(f"{name} {version}" for name, version in facts.get("tools", {}).items()),
    }


def _tuning_fields(facts: Document) -> dict[str, str | None]:
    """Of a target's facts, or of a host's hardware."""
    return {
        "Kernel options": facts.get("kernel_options"),
        "Huge pages": ", ".join(f"{pages} of {page}" for page, pages in facts.get("huge_pages", {}).items()),
        "Transparent huge pages": facts.get("transparent_huge_pages"),
        "Mitigations": "\n".join(f"{name}: {word}" for name, word in facts.get("mitigations", {}).items()),
    }


def _volume_words(facts: Document) -> str:
    words = (
        *(facts.get(key) for key in ("filesystem", "device", "device_model", "medium", "mount_options")),
        facts.get("dax") and "DAX",
        facts.get("emulated") and "emulated PMEM",
        facts.get("numa_node") is not None and f"on NUMA node {facts['numa_node']}",
    )
    return ", ".join(str(word) for word in words if word)


def show_environment(target: Document) -> None:
    """Of one of a run's targets, as it was when the run began."""
    facts, host = target["environment"], target["host_environment"] or {}
    vm, hardware = host.get("vm"), host.get("hardware")
    if facts:
        output.heading(f"Environment of {target['name']}")
        output.fields(
            {
                **{f"Volume for {role}": _volume_words(use["facts"] or {}) for role, use in target["volumes"].items()},
                "VM": vm and shape_words(vm),
                "Devices": vm and device_words(vm),
                **system_fields(facts),
                "BIOS version": facts["bios_version"],
                "BIOS profile": None if hardware else host.get("bios_profile"),
                "Power plan" if facts["system"] == "windows" else "Governor": facts["governor"],
                **_tuning_fields(facts),
            }
        )
    if hardware:
        output.heading(f"The host, {host['host']}")
        settings = {"BIOS profile": host["bios_profile"], "Power policy": hardware["power_policy"]}
        output.fields({**hardware_fields(hardware), **settings, **_tuning_fields(hardware)})
