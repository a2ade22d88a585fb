"""The collectors that record beside every benchmark."""

from dataclasses import replace

from pmemdash.workloads.base import Collector, Tool

# Fixed language, zone and time format leave the parsers nothing to guess.
_PLAIN = {"LC_ALL": "C", "TZ": "UTC", "S_TIME_FORMAT": "ISO", "S_COLORS": "never"}

IOSTAT = Collector(
    Tool("iostat", "-V", "sysstat", "records each device beside a benchmark", required=False),
    ("iostat", "-p", "-d", "-x", "-k", "-t", "-y", "1"),
    _PLAIN,
    "iostat.txt",
    {"zone": "UTC", "first_report": "interval"},
)
MPSTAT = Collector(
    Tool("mpstat", "-V", "sysstat", "records CPU use beside a benchmark", required=False),
    ("mpstat", "1"),
    _PLAIN,
    "mpstat.txt",
    {"zone": "UTC"},
)
# sar comes in one package with mpstat, so a target is not asked for it, and is never told twice to install it.
SAR = Collector(MPSTAT.tool, ("sar", "-W", "1"), _PLAIN, "sar.txt", {"zone": "UTC"})

_DISK_COUNTERS = (
    "Disk Transfers/sec",
    "Disk Reads/sec",
    "Disk Writes/sec",
    "Disk Bytes/sec",
    "Disk Read Bytes/sec",
    "Disk Write Bytes/sec",
    "Avg. Disk sec/Transfer",
    "Avg. Disk sec/Read",
    "Avg. Disk sec/Write",
    "Avg. Disk Bytes/Transfer",
    "Avg. Disk Queue Length",
    "% Idle Time",
)
_PROCESSOR_COUNTERS = ("% Processor Time", "% User Time", "% Privileged Time", "% Idle Time")
_DATABASE_COUNTERS = (
    "Transactions/sec",
    "Log Flushes/sec",
    "Log Bytes Flushed/sec",
    "Log Flush Waits/sec",
    "Log Flush Wait Time",
    "Log Flush Write Time (ms)",
)

# With -o, typeperf writes through a buffer that is lost when it is ended. Its console gets each row at once.
PERFMON = Collector(
    Tool(
        "typeperf",
        "",
        "Windows",
        "records disks, CPU use and SQL Server beside a benchmark",
        required=False,
        system="windows",
        windows_install="`sfc /scannow` to restore it, since it is part of Windows",
    ),
    ("typeperf", "-si", "1"),
    {},
    "perfmon.csv",
    counters=(
        *(rf"\PhysicalDisk(*)\{name}" for name in _DISK_COUNTERS),
        *(rf"\Processor Information(_Total)\{name}" for name in _PROCESSOR_COUNTERS),
        r"\Memory\Pages Output/sec",
        # SQLServer: stands for each instance, named ones too.
        *(rf"\SQLServer:Databases(*)\{name}" for name in _DATABASE_COUNTERS),
        r"\SQLServer:SQL Statistics\Batch Requests/sec",
    ),
)


def on_client(system: str) -> tuple[Collector, ...]:
    """Only the CPU, which tells whether the client was the limit. One full core shows a client with too few threads."""
    processors = tuple(counter for counter in PERFMON.counters if counter.startswith(r"\Processor"))
    each_core = replace(MPSTAT, argv=("mpstat", "-P", "ALL", "1"))
    collector = replace(PERFMON, counters=processors) if system == "windows" else each_core
    return (replace(collector, hints={**collector.hints, "recorded_on": "client"}),)
