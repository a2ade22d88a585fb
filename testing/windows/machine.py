"""A stand-in for a German Windows in India's time zone: real PowerShell behind a real sshd, on this machine."""

import copy
import getpass
import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from pmemdash_workers.transports.ssh_connection import Login
from testing.sshd import Sshd

HERE = Path(__file__).parent
PWSH = HERE.parents[1] / ".venv/tools/powershell-7/bin/pwsh"
DISK_BYTES = 4 * 2**20
_PERFLIB = r"HKLM:\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Perflib"
_NAMES = [  # index, English, local
    ("6", "% Processor Time", "Prozessorzeit (%)"),
    ("214", "Disk Reads/sec", "Lesevorgänge/s"),
    ("234", "PhysicalDisk", "Physikalischer Datenträger"),
    ("1482", "% Idle Time", "Leerlaufzeit (%)"),
    ("1746", "% Idle Time", "Zeit im Leerlauf"),  # made up, so that the parser cannot know it
    ("2000", "Processor Information", "Prozessorinformationen"),
    ("9000", "MSSQL$BENCH:Databases", "MSSQL$BENCH:Databases"),
    ("9002", "Log Flushes/sec", "Log Flushes/sec"),
    ("9100", "SQLServer:Databases", "SQLServer:Databases"),  # installed, and not running
]
_DISK = {
    "Number": 1,
    "FriendlyName": "Persistent memory disk",
    "UniqueId": "{6a1c}",
    "SerialNumber": " 0089 ",
    "Size": DISK_BYTES,
    "BusType": 18,
    "PartitionStyle": 0,
    "NumberOfPartitions": 0,
} | dict.fromkeys(("IsBoot", "IsSystem", "BootFromDisk", "IsClustered", "IsOffline", "IsReadOnly"), False)
_DESCRIPTION = {
    "Win32_OperatingSystem": [
        {
            "CSName": "WIN",
            "Caption": "Microsoft Windows Server 2022 Standard",
            "Version": "10.0.20348",
            "LastBootUpTime": "2024-03-01T08:00:00Z",
        }
    ],
    "Win32_ComputerSystem": [
        {
            "Manufacturer": "VMware, Inc.",
            "Model": "VMware7,1",
            "NumberOfLogicalProcessors": 8,
            "TotalPhysicalMemory": 2**35,
        }
    ],
    "Win32_Processor": [{"Name": "Intel(R) Xeon(R) Gold 6252 ", "Architecture": 9}],
    "Win32_BIOS": [{"SMBIOSBIOSVersion": "VMW71.00V"}],
    "Win32_PerfRawData_PerfDisk_PhysicalDisk": [{"Name": name} for name in ("10 G:", "0 C:", "1 F:", "_Total")],
    "MSFT_Volume": [{"Path": "\\\\?\\Volume{f}\\", "DriveLetter": "F", "FileSystem": "NTFS", "SizeRemaining": 2**34}],
    "MSFT_Partition": [
        {"DiskNumber": 0, "AccessPaths": ["C:\\", "\\\\?\\Volume{c}\\"]},
        {"DiskNumber": 1, "AccessPaths": ["F:\\", "\\\\?\\Volume{f}\\"]},
    ],
    "MSFT_Disk": [_DISK],
    "MSFT_PhysicalDisk": [{"DeviceId": "1", "MediaType": 5, "CannotPoolReason": None}],
    "owner": "S-1-5-32-544",
    "volumeinfo": "Volume Name : DAX\nFile System Name : NTFS\nIs ReadWrite\n",
    "registry": {
        _PERFLIB + r"\009": {"Counter": [word for index, name, _ in _NAMES for word in (index, name)]},
        _PERFLIB + r"\CurrentLanguage": {"Counter": [word for index, _, name in _NAMES for word in (index, name)]},
        r"HKLM:\SYSTEM\CurrentControlSet\Control\Nls\CodePage": {"OEMCP": "850"},
    },
    "counters": {
        r"\Physikalischer Datenträger(*)\Lesevorgänge/s": 1200,
        r"\Physikalischer Datenträger(*)\Leerlaufzeit (%)": 25,
        r"\Prozessorinformationen(*)\Prozessorzeit (%)": 40,
        r"\Prozessorinformationen(*)\Zeit im Leerlauf": 60,
        r"\MSSQL$BENCH:Databases(*)\Log Flushes/sec": 900,
    },
    "fio": shutil.which("fio"),
}


def _write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


class WindowsMachine:
    r"""PowerShell starts in `root`, so there a file can be named `\\.\PhysicalDrive1`, and a folder `F:\data`."""

    def __init__(self, root):
        if not PWSH.exists():
            pytest.fail("PowerShell is not installed. Run: make test-tools")
        self.root = root
        self.reset()
        program = shlex.join([sys.executable, str(HERE / "programs.py")])
        for name in ("whoami", "icacls", "taskkill", "powercfg", "fsutil", "typeperf"):
            _write_script(root / "System32" / f"{name}.exe", f'exec {program} {name} "$@"')
        _write_script(root / "bin" / "fio", f'exec {program} fio "$@"')
        (root / "modules" / "StandIns").mkdir(parents=True)
        shutil.copy(HERE / "StandIns.psm1", root / "modules" / "StandIns")
        _write_script(root / "bin" / "powershell", f'cd {root} && echo >>starts && exec {PWSH} "$@"')
        self.environment = {
            "HOME": root,
            "PATH": f"{root}/bin:/usr/bin:/bin",
            "SystemRoot": root,
            "LOCALAPPDATA": root / "Local",
            "PSModulePath": root / "modules",
            "TZ": "Asia/Kolkata",
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
            "POWERSHELL_UPDATECHECK": "Off",
            "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
            "DOTNET_EnableDiagnostics": "0",
        }

    def reset(self):
        self.description = copy.deepcopy(_DESCRIPTION)
        self.change()

    def change(self, table=None, **values):
        """Sets values in the first row of a CIM class, or else at the top."""
        (self.description[table][0] if table else self.description).update(values)
        (self.root / "machine.json").write_text(json.dumps(self.description))

    def sshd(self, folder, *config):
        variables = " ".join(f"{name}={value}" for name, value in self.environment.items())
        return Sshd(folder, [f"SetEnv {variables}", *config])

    def starts(self):
        """How often a session has started PowerShell."""
        return len((self.root / "starts").read_text())


def login_to(sshd):
    host_key = " ".join((sshd.folder / "host.pub").read_text().split()[:2])
    return Login("127.0.0.1", sshd.port, getpass.getuser(), host_key, sshd.private_key)
