from collections.abc import Mapping
from typing import Any

from pmemdash.workloads.base import Collector, Workload
from pmemdash.workloads.collectors import IOSTAT, MPSTAT, PERFMON, SAR
from pmemdash.workloads.custom import Custom
from pmemdash.workloads.custom_definition import CommandDefinition
from pmemdash.workloads.fio.own_job import OwnJob
from pmemdash.workloads.fio.precondition import Precondition
from pmemdash.workloads.fio.workload import Fio
from pmemdash.workloads.hammerdb.sqlserver import SqlServerCheck
from pmemdash.workloads.hammerdb.workload import HammerDb
from pmemdash.workloads.memory.installed import Mlc, Specjbb, Stream
from pmemdash.workloads.memory.java_heap import JavaHeap
from pmemdash.workloads.redis.recovery import RedisRecovery
from pmemdash.workloads.redis.workload import Redis
from pmemdash.workloads.sql.pgbench import Pgbench
from pmemdash.workloads.sql.sysbench import Sysbench

WORKLOADS: dict[str, Workload[Any]] = {
    workload.name: workload
    for workload in (
        Fio(),
        OwnJob(),
        Precondition(),
        Sysbench(),
        Pgbench(),
        HammerDb(),
        SqlServerCheck(),
        Redis(),
        RedisRecovery(),
        JavaHeap(),
        Specjbb(),
        Stream(),
        Mlc(),
    )
}
COLLECTORS: tuple[Collector, ...] = (IOSTAT, MPSTAT, SAR, PERFMON)


def collectors_for(system: str) -> tuple[Collector, ...]:
    return tuple(collector for collector in COLLECTORS if collector.tool.system == system)


def workload_of(name: str, definition: Mapping[str, Any] | None) -> Workload[Any]:
    """`definition` is that of an admin's command, and None for a built-in workload."""
    return WORKLOADS[name] if definition is None else Custom(name, CommandDefinition.model_validate(definition))
