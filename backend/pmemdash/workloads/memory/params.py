"""The parameters of the memory workloads."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from pmemdash.workloads.base import Parameters
from pmemdash.workloads.fields import ACCEPTS_TIME_SUFFIX, ADVANCED, Size, size_bytes
from pmemdash.workloads.programs import program_path

# Switches and numbers only: an option that takes text can name a file or a command.
_JVM_OPTION = re.compile(r"-XX:[+-]\w+|-XX:\w+=\d+[kmgKMG]?|-Xmn\d+[kmgKMG]?", re.ASCII)
_SETS_HEAP = re.compile(r"-XX:(?:(?:Max|Min|Initial)(?:HeapSize|RAM\w*)|[+-]?\w*(?:File|Path|Flags|At))(?:=|$)")


def _checked_jvm_options(text: str) -> str | None:
    for option in text.split():
        if not _JVM_OPTION.fullmatch(option) or _SETS_HEAP.match(option):
            raise ValueError(f"{option} is not taken: give switches and numbers, such as -XX:+UseG1GC or -Xmn20g")
    return " ".join(text.split()) or None


def _checked_heap(size: str) -> str:
    if size_bytes(size) < 64 * 2**20 or size_bytes(size) % 2**20:
        raise ValueError("give whole megabytes, 64m at least")
    return size


class JavaParams(Parameters):
    heap: Annotated[Size, AfterValidator(_checked_heap)] = Field(
        "1g", title="Heap", description="All of it is taken from the start, such as 50g."
    )
    jvm_options: Annotated[str, Field(max_length=480), AfterValidator(_checked_jvm_options)] | None = Field(
        None,
        title="JVM options",
        description="Switches and numbers, such as -XX:+UseG1GC -XX:ParallelGCThreads=8.",
        json_schema_extra=dict(ADVANCED),
    )


class JavaHeapParams(JavaParams):
    live_share: int = Field(
        50, ge=1, le=60, title="Live share", description="Percent of the heap that holds records in use."
    )
    threads: int = Field(4, ge=1, le=1024, title="Threads", description="Each has its own part of the records.")
    ramp_time: Annotated[int | None, Field(ge=0, le=86400), ACCEPTS_TIME_SUFFIX] = Field(
        None, title="Warm-up", description="Seconds before measuring. A third of the runtime unless given, up to 300."
    )
    runtime: Annotated[int, Field(ge=1, le=7 * 86400), ACCEPTS_TIME_SUFFIX] = Field(
        60, title="Runtime", description="Seconds that are measured."
    )
    seed: int = Field(
        1,
        ge=0,
        lt=2**31,
        title="Seed",
        description="It fixes the records and the order in which they are used.",
        json_schema_extra=dict(ADVANCED),
    )


class SpecjbbParams(JavaParams):
    path: Annotated[str, AfterValidator(program_path("specjbb*.jar"))] = Field(
        "/opt/specjbb2015/specjbb2015.jar",
        title="Jar file",
        description="Its folder config must lie beside it.",
        json_schema_extra={"admin_only": True},
    )


class StreamParams(Parameters):
    path: Annotated[str, AfterValidator(program_path("stream*"))] = Field(
        "/usr/local/bin/stream",
        title="Program",
        description="Built with OpenMP, and with arrays far above the cache.",
        json_schema_extra={"admin_only": True},
    )
    threads: int = Field(1, ge=1, le=4096, title="Threads", description="They are spread over the CPUs, and stay put.")


class MlcParams(Parameters):
    path: Annotated[str, AfterValidator(program_path("mlc*"))] = Field(
        "/usr/local/bin/mlc",
        title="Program",
        description="The full path of Intel's Memory Latency Checker.",
        json_schema_extra={"admin_only": True},
    )
    test: Literal[
        "all", "latency_matrix", "bandwidth_matrix", "peak_injection_bandwidth", "max_bandwidth", "loaded_latency"
    ] = Field("all", title="Test", description="One of MLC's modes, or all that it runs by default.")
