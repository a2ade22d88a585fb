"""The collectors that record on a KVM host while a guest is measured."""

from pmemdash.workloads.base import Collector, Tool
from pmemdash.workloads.collectors import IOSTAT, MPSTAT

# It adds the PMEM columns by itself where the CPU has them, whereas -pmm makes it fail on any other CPU.
PCM_MEMORY = Collector(
    Tool("pcm-memory", "--version", "pcm", "records DRAM and PMEM bandwidth on a host", required=False),
    ("pcm-memory", "1", "-csv", "-nc"),
    {"LC_ALL": "C", "TZ": "UTC"},
    "pcm-memory.csv",
    {"zone": "UTC"},
)

HOST_COLLECTORS = (IOSTAT, MPSTAT, PCM_MEMORY)
