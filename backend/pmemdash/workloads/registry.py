from typing import Any

from pmemdash.workloads.base import Collector, Tool, Workload
from pmemdash.workloads.collectors import IOSTAT, MPSTAT, PERFMON
from pmemdash.workloads.fio.own_job import OwnJob
from pmemdash.workloads.fio.workload import Fio

WORKLOADS: dict[str, Workload[Any]] = {workload.name: workload for workload in (Fio(), OwnJob())}
COLLECTORS: tuple[Collector, ...] = (IOSTAT, MPSTAT, PERFMON)


def collectors_for(system: str) -> tuple[Collector, ...]:
    return tuple(collector for collector in COLLECTORS if collector.tool.system == system)


def tools_for(system: str) -> tuple[Tool, ...]:
    """What a target of that system should have, each with the advice that fits there."""
    return (
        *dict.fromkeys(tool.on(system) for workload in WORKLOADS.values() for tool in workload.tools),
        *(collector.tool for collector in collectors_for(system)),
    )


TOOLS = tools_for("linux")
