"""Which programs to look for on a target, and what it can run with those that were found."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pmemdash.workloads.base import Tool, Workload
from pmemdash.workloads.facts import TargetFacts
from pmemdash.workloads.fio.common import FIO
from pmemdash.workloads.registry import WORKLOADS, collectors_for


def merged(tools: Iterable[Tool]) -> tuple[Tool, ...]:
    """One of each name: the first, looked for wherever any of them is."""
    by_name: dict[str, Tool] = {}
    for tool in tools:
        first = by_name.get(tool.name, tool)
        by_name[tool.name] = replace(first, also_in=tuple(dict.fromkeys(first.also_in + tool.also_in)))
    return tuple(by_name.values())


def tools_for(system: str, wanted: Iterable[Tool] | None = None) -> tuple[Tool, ...]:
    """The collectors, and the wanted tools or those of every workload. Each has the advice that fits that system."""
    if wanted is None:
        wanted = (tool for workload in WORKLOADS.values() for tool in workload.tools)
    return merged([*(tool.on(system) for tool in wanted), *(one.tool for one in collectors_for(system))])


def basic_tools(system: str) -> tuple[Tool, ...]:
    """What every target should have. Most have no use for an application's tools."""
    return tools_for(system, [FIO])


def runnable(facts: TargetFacts) -> list[str]:
    """The workloads whose first tool is there. One that is given the `path` of its program cannot be judged."""

    def equipped(workload: Workload[Any]) -> bool:
        recorders = {collector.tool.name for collector in workload.native_collectors}
        tools = [tool for tool in workload.tools if tool.name not in recorders]
        if not tools or "path" in workload.params.model_fields:
            return False
        return all(tool.name in facts.tools for tool in tools if tool.required or tool is tools[0])

    return [name for name, workload in WORKLOADS.items() if equipped(workload)]
