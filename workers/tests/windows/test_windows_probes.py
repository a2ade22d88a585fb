"""What is read from a Windows target, with real PowerShell and stand-ins for WMI."""

import shutil
import subprocess

import pytest

from pmemdash.workloads.base import Placement, Refusal, Tool
from pmemdash.workloads.facts import TargetFacts, VolumeUse
from pmemdash.workloads.recipe import make_recipe
from pmemdash.workloads.registry import WORKLOADS
from pmemdash.workloads.tools import basic_tools, tools_for
from pmemdash_workers.errors import AccessDenied
from pmemdash_workers.windows.system import Windows
from testing.sshd import Sshd
from testing.windows.machine import DISK_BYTES, PWSH, login_to

pytestmark = pytest.mark.slow

DRIVE = r"\\.\PhysicalDrive1"


@pytest.fixture
def disk(machine):
    (machine.root / DRIVE).write_bytes(bytes(DISK_BYTES))
    return machine.root / DRIVE


def test_facts_are_read_in_one_powershell(windows, machine):
    probe = windows.probe_target()
    starts = machine.starts()
    offset_s, error_s = windows.read_clock()

    facts = probe.facts
    assert (facts.system, facts.os, facts.online_cpus) == ("windows", "Microsoft Windows Server 2022 Standard", "0-7")
    assert (facts.virtualization, facts.governor, facts.memory_bytes) == ("vmware", "High performance", 2**35)
    assert facts.fio_engines == ["windowsaio", "sync", "psync", "mmap"]
    assert facts.tools.keys() >= {"fio", "typeperf"}
    assert probe.default_work_dir == str(machine.root / "Local" / "pmemdash")
    assert abs(offset_s) <= error_s
    assert machine.starts() == starts


def test_a_tool_is_found_in_the_newest_of_its_folders(windows, tmp_path):
    for version in ("4.9", "4.12"):
        (folder := tmp_path / f"Some Tool-{version}").mkdir()
        (folder / "some-tool.exe").write_text(f"#!/bin/sh\necho Tool {version}\n")
        (folder / "some-tool.exe").chmod(0o755)

    facts = windows.probe_target([Tool("some-tool", "-v", "", "", also_in=(f"{tmp_path}/Some Tool-*",))]).facts

    assert (facts.tools.keys(), facts.tools["some-tool"]) == ({"some-tool", "typeperf"}, "4.12")
    assert facts.tool_paths == {"some-tool": f"{tmp_path}/Some Tool-4.12/some-tool.exe"}


def test_the_login_shell_may_be_powershell_and_may_talk(machine, tmp_path):
    shell = f'ForceCommand echo Welcome; exec {PWSH} -NoProfile -c "$SSH_ORIGINAL_COMMAND"'
    with machine.sshd(tmp_path / "sshd", shell) as sshd:
        offset_s, error_s = Windows(login_to(sshd)).read_clock()

    assert abs(offset_s) <= error_s


def test_a_target_without_powershell_says_so(tmp_path):
    with Sshd(tmp_path / "sshd", ["SetEnv PATH=/nowhere"]) as sshd, pytest.raises(AccessDenied) as refused:
        Windows(login_to(sshd)).probe_target()

    assert refused.value.code == "no_powershell"
    assert "powershell" in refused.value.output


def test_a_directory_is_traced_to_its_disk(windows, machine, tmp_path):
    folder = tmp_path / "it's [ü] $(throw 1)"
    folder.mkdir()

    facts = windows.probe_volume("directory", str(folder), None)
    machine.change(volumeinfo="File System Name : NTFS\nIs DAX Volume\n")

    assert (facts.problem, facts.filesystem, facts.free_bytes, facts.dax) == (None, "ntfs", 2**34, False)
    assert (facts.device, facts.medium, facts.device_model) == ("1 F:", "pmem", "Persistent memory disk")
    assert windows.probe_volume("directory", str(folder), None).dax
    assert list(folder.iterdir()) == []
    assert "does not exist" in windows.probe_volume("directory", str(folder / "no"), None).problem


def test_an_empty_disk_is_accepted_while_it_stays_the_same(windows, machine, disk):
    facts = windows.probe_volume("device", DRIVE, None)
    assert (facts.problem, facts.identity, facts.free_bytes) == (None, f"{{6a1c}} 0089 {DISK_BYTES}", DISK_BYTES)
    assert windows.probe_volume("device", DRIVE, facts.identity).problem is None

    machine.change("MSFT_Disk", SerialNumber="0090")

    assert "no longer the device" in windows.probe_volume("device", DRIVE, facts.identity).problem


@pytest.mark.parametrize(
    ("table", "values", "words"),
    [
        ("MSFT_Disk", {"IsBoot": True}, "boot or system"),
        ("MSFT_Disk", {"IsSystem": True}, "boot or system"),
        ("MSFT_Disk", {"NumberOfPartitions": 1}, "has partitions"),
        ("MSFT_Disk", {"PartitionStyle": 2}, "partition table"),
        ("MSFT_Disk", {"IsOffline": True}, "offline"),
        ("MSFT_Disk", {"Number": 2}, "does not exist"),
        ("MSFT_Disk", {"UniqueId": None, "SerialNumber": " "}, "no serial number"),
        ("MSFT_PhysicalDisk", {"CannotPoolReason": [2]}, "storage pool"),
    ],
)
def test_a_disk_that_windows_uses_is_refused(windows, machine, disk, table, values, words):
    machine.change(table, **values)

    assert words in windows.probe_volume("device", DRIVE, None).problem


@pytest.mark.parametrize(("tool", "words"), [("mkfs.ext4", "an ext file system"), ("mkswap", "swap space")])
def test_a_disk_of_another_system_is_refused_and_unchanged(windows, disk, tool, words):
    subprocess.run([shutil.which(tool) or f"/sbin/{tool}", disk], check=True, capture_output=True)
    before = disk.read_bytes()

    assert windows.probe_volume("device", DRIVE, None).problem == f"{DRIVE} holds {words}"
    assert disk.read_bytes() == before


def test_a_disk_is_refused_for_its_end_or_if_it_cannot_be_read(windows, disk):
    disk.write_bytes(bytes(DISK_BYTES - 512) + b"EFI PART".ljust(512, b"\0"))
    assert "GPT" in windows.probe_volume("device", DRIVE, None).problem

    disk.unlink()
    assert "cannot be read" in windows.probe_volume("device", DRIVE, None).problem
    assert "is not a disk" in windows.probe_volume("device", r"\\.\C:", None).problem


def test_each_system_gets_its_own_collectors_and_advice():
    def recipe(**tools):
        facts = TargetFacts(system="windows", tools=tools, fio_engines=["windowsaio", "psync"])
        volume = VolumeUse(name="f", kind="directory", path=r"F:\data", storage="nvme")
        return make_recipe(WORKLOADS["fio"], {}, Placement("win", facts, {"data": volume}))

    assert [tool.name for tool in basic_tools("linux")] == ["fio", "iostat", "mpstat"]
    assert "typeperf" not in [tool.name for tool in tools_for("linux")]
    assert [each.output for each in recipe(fio="3", typeperf="10", iostat="12").collectors] == ["perfmon.csv"]
    [missing] = [each.message for each in recipe(fio="3").findings if each.code == "collector_missing"]
    assert missing.startswith("typeperf")
    with pytest.raises(Refusal, match="Windows installer"):
        recipe()
