from typing import Any

from pmemdash.workloads.base import Collector, Tool, Workload
from pmemdash.workloads.collectors import IOSTAT, MPSTAT
from pmemdash.workloads.fio.workload import Fio

WORKLOADS: dict[str, Workload[Any]] = {workload.name: workload for workload in (Fio(),)}
COLLECTORS: tuple[Collector, ...] = (IOSTAT, MPSTAT)
TOOLS: tuple[Tool, ...] = (
    *dict.fromkeys(tool for workload in WORKLOADS.values() for tool in workload.tools),
    *(collector.tool for collector in COLLECTORS),
)
