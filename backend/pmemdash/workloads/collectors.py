"""The collectors that record beside every benchmark on Linux."""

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
