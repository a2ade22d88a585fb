"""What pmemdash makes of a Linux target. The surveys of hardware are written, in the kernel's forms."""

import os
from pathlib import Path

import pytest

from pmemdash.workloads.facts import VolumeFacts, VolumeUse
from pmemdash.workloads.volume_checks import volume_findings
from pmemdash_workers.linux.contents import Contents
from pmemdash_workers.linux.environment import public_options, settings_of
from pmemdash_workers.linux.guards import identity_of, why_not_writable
from pmemdash_workers.linux.media import describe
from pmemdash_workers.linux.probe import probe_target
from pmemdash_workers.linux.survey import Survey
from pmemdash_workers.transports.local import LocalTransport

PCI = "pci0000:80/0000:80:01.0"
DEVICES = {
    "nvme0n1": (f"{PCI}/nvme/nvme0", {"device/model": "INTEL SSDPE21K375GA  ", "wwid": "eui.01"}),
    "nvme0n1p1": (f"{PCI}/nvme/nvme0/nvme0n1", {"start": "2048"}),
    "nvme1n1": (f"{PCI}/nvme/nvme1", {"device/model": "VMware Virtual NVMe Disk"}),
    "nvme2n1": ("virtual/nvme-fabrics/ctl/nvme2", {}),
    "sda": (f"{PCI}/ata1/host0/target0:0:0/0:0:0:0/block", {"queue/rotational": "0", "device/wwid": "naa.50"}),
    "sdb": (f"{PCI}/ata2/host1/target1:0:0/1:0:0:0/block", {"queue/rotational": "1"}),
    "sdc": (f"{PCI}/host2/rport-2:0-0/target2:0:0/2:0:0:1/block", {"queue/rotational": "1"}),
    "pmem0": ("LNXSYSTM:00/ACPI0012:00/ndbus0/region0/pfn0.1/block", {}),
    "pmem1": ("platform/e820_pmem/ndbus1/region1/namespace1.0/block", {}),
    "ram0": ("virtual/block", {}),
    "dm-0": ("virtual/block", {"dm/name": "vg-data"}),
    "md0": ("virtual/block", {}),
}
STACKS = {"dm-0": ["nvme0n1p1"], "md0": ["sda", "sdb"]}
BLANK = Contents(None, [], [], False, {}, None, None)


def device(name):
    lines = ["node.nvme0n1=1", "node.sda=-1"]
    for each, (place, files) in DEVICES.items():
        lines.append(f"place.{each}=/sys/devices/{place}/{each}")
        lines += [f"/sys/class/block/{each}/{file}:{text}" for file, text in (files | {"size": "8"}).items()]
    for upper, lowers in STACKS.items():
        lines += [f"stack.{upper}/slaves/{lower}=1\nstack.{lower}/holders/{upper}=1" for lower in lowers]
    return Survey("\n".join(lines)).devices[name]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("dm-0", {"medium": "nvme", "device": "dm-0", "device_model": "INTEL SSDPE21K375GA", "numa_node": 1}),
        ("nvme1n1", {"medium": "virtual"}),
        ("nvme2n1", {"medium": "san"}),
        ("sda", {"medium": "ssd", "numa_node": None}),
        ("sdb", {"medium": "hdd"}),
        ("sdc", {"medium": "san"}),
        ("md0", {"medium": None}),
        ("pmem0", {"medium": "pmem", "emulated": False}),
        ("pmem1", {"medium": "pmem", "emulated": True}),
        ("ram0", {"medium": "ram"}),
    ],
)
def test_a_device_is_described_by_what_lies_under_it(name, expected):
    assert describe(device(name)).items() >= expected.items()


def test_a_holder_is_named_and_a_kernel_name_is_no_identity():
    assert why_not_writable(device("nvme0n1"), BLANK, None).endswith("/dev/nvme0n1p1, which is held by vg-data")
    assert identity_of(device("nvme0n1p1"), BLANK) == "eui.01 from sector 2048, 4096 bytes"
    assert "no serial number" in why_not_writable(device("nvme1n1"), BLANK, None)


def test_this_machine_is_described_as_its_kernel_has_it():
    facts = probe_target(LocalTransport()).facts

    flaws = Path("/sys/devices/system/cpu/vulnerabilities").glob("*")
    assert facts.mitigations == {flaw.name: " ".join(flaw.read_text().split()) for flaw in flaws}
    assert f"[{facts.transparent_huge_pages}]" in Path("/sys/kernel/mm/transparent_hugepage/enabled").read_text()
    assert facts.boot_id == Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    assert (facts.system, facts.kernel) == ("linux", os.uname().release)


def test_settings_are_read():
    lines = [
        "/sys/devices/system/cpu/cpufreq/policy0/scaling_governor:powersave",
        "/sys/devices/system/cpu/cpufreq/policy1/scaling_governor:performance",
        "/sys/kernel/mm/hugepages/hugepages-1048576kB/nr_hugepages:4",
        "/sys/kernel/mm/hugepages/hugepages-2048kB/nr_hugepages:0",
        "/sys/class/dmi/id/bios_version:2.1.8",
        "/sys/class/dmi/id/sys_vendor:QEMU",
        "/sys/devices/system/clocksource/clocksource0/available_clocksource:kvm-clock tsc",
    ]

    settings = settings_of(Survey("\n".join(lines)))

    assert (settings["governor"], settings["huge_pages"]) == ("performance, powersave", {"1g": 4, "2m": 0})
    assert (settings["bios_version"], settings["virtualization"]) == ("2.1.8", "kvm")
    assert settings_of(Survey("\n".join(lines[:-1])))["virtualization"] == "qemu"


def test_kernel_options_lose_their_secrets_and_nothing_else():
    public = (
        "root=UUID=0b1c2d3e-0000-4000-8000-00aabbccddee memmap=4G@12G iommu.passthrough=1 spec_store_bypass_disable=on"
    )
    secret = (
        'rd.iscsi.password=a inst.ks=https://h/k netroot=iscsi:u:p@h api_key=b x.token="c d" '
        "systemd.setenv=A=e id=0123456789abcdef0123456789abcdef"
    )

    assert public_options(f"{secret} {public} -- anything") == public


@pytest.mark.parametrize(
    ("storage", "facts", "cause"),
    [
        ("pmem", {"medium": "ssd"}, "on an SSD"),
        ("pmem", {"medium": "virtual"}, "on a virtual disk"),
        ("pmem-aware", {"medium": "virtual"}, "on a virtual disk"),
        ("pmem-aware", {"medium": "pmem"}, "no DAX"),
        ("pmem-disk", {"medium": "nvme"}, "on an NVMe drive"),
        ("nvme", {"medium": "hdd"}, "on a rotating disk"),
        ("nvme", {"filesystem": "tmpfs"}, "in memory (tmpfs)"),
        ("nvme", {"medium": "san", "device": "sdc"}, "on a SAN"),
        ("san", {"medium": "pmem"}, "on persistent memory"),
        ("ram", {"medium": "pmem"}, "on persistent memory"),
        ("pmem", {"medium": "pmem"}, None),
        ("pmem", {}, None),
        ("pmem-aware", {"medium": "pmem", "dax": True}, None),
        ("pmem-aware", {"problem": "it is gone"}, None),
        ("pmem-disk", {"medium": "virtual"}, None),
        ("nvme", {"medium": "virtual"}, None),
        ("nvme", {"medium": "san", "device": "nvme2n1"}, None),
        ("ssd", {"medium": "nvme"}, None),
        ("san", {"medium": "hdd"}, None),
        ("ram", {"medium": "pmem", "emulated": True}, None),
        ("scratch", {"medium": "ram"}, None),
    ],
)
def test_a_label_is_held_against_what_was_found(storage, facts, cause):
    volume = VolumeUse(name="v", kind="directory", path="/v", storage=storage, facts=VolumeFacts(**facts))

    found = [(finding.code, cause in finding.message) for finding in volume_findings(volume)]

    code = "dax_missing" if cause == "no DAX" else "storage_label_mismatch"
    assert found == ([(code, True)] if cause else [])
