"""The parameters of the Redis workloads, and which server options a launch may give."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from pmemdash.workloads.base import Parameters
from pmemdash.workloads.fields import ACCEPTS_TIME_SUFFIX, ADVANCED, Size, size_bytes
from pmemdash.workloads.programs import program_path

_NAME = re.compile(r"[a-z][a-z0-9-]{0,60}", re.ASCII)
_VALUE = re.compile(r"[\w.][\w./:%-]{0,200}", re.ASCII)
# They load code, open the server to others, copy data elsewhere, or undo what the workload measures.
_RESERVED = re.compile(
    r"dir|logfile|pidfile|include|loadmodule|daemonize|supervised|port|bind.*|unixsocket.*|protected-mode|requirepass"
    r"|user|acl.*|rename-command|enable-.*|replicaof|slaveof|cluster-.*|tls-.*|rdma-.*|sentinel|syslog-.*|maxmemory.*"
    r"|appendfsync|no-appendfsync-on-rewrite|auto-aof-rewrite-.*|save"
)


def split_options(text: str | None) -> list[list[str]]:
    return [words for option in re.split(r"[;\n]", text or "") if (words := option.split())]


def _checked_options(text: str) -> str | None:
    options = split_options(text)
    for name, *values in options:
        if not _NAME.fullmatch(name) or not values:
            raise ValueError("write each option as in redis.conf, such as: nvm-dir .; nvm-threshold 64")
        if _RESERVED.fullmatch(name):
            raise ValueError(f"pmemdash keeps the option {name} to itself; leave it out")
        if any(not _VALUE.fullmatch(value) or ".." in value for value in values):
            raise ValueError(f"give {name} plain words; a path starts in the volume, and has no leading / and no ..")
    return "; ".join(" ".join(words) for words in options) or None


def _checked_value_size(size: str) -> str:
    if not 16 <= size_bytes(size) <= 2**20:
        raise ValueError("give a size from 16 to 1m")
    return size


class ServerParams(Parameters):
    keys: int = Field(100_000, ge=1, le=2_000_000_000, title="Keys", description="All are written before measuring.")
    value_size: Annotated[Size, AfterValidator(_checked_value_size)] = Field(
        "4k", title="Value size", description="From 16 to 1m."
    )
    server: Annotated[str, AfterValidator(program_path("redis-server*", "valkey-server*"))] | None = Field(
        None,
        title="Server program",
        description="The full path of a build of your own, such as a PMEM-aware one.",
        json_schema_extra={"advanced": True, "admin_only": True},
    )
    server_options: Annotated[str, Field(max_length=280), AfterValidator(_checked_options)] | None = Field(
        None,
        title="Server options",
        description="As in redis.conf, with ; between them. Paths start in the volume: nvm-dir .; nvm-threshold 64",
        json_schema_extra=dict(ADVANCED),
    )
    pmem_aware: bool | None = Field(
        None,
        title="PMEM-aware",
        description="The server program maps PMEM. On when a program is given and the volume is PMEM.",
        json_schema_extra=dict(ADVANCED),
    )


class RedisParams(ServerParams):
    set_share: int = Field(50, ge=0, le=100, title="SETs", description="Percent of the requests. The rest are GETs.")
    threads: int = Field(4, ge=1, le=128, title="Threads", description="Of the load client.")
    clients: int = Field(50, ge=1, le=1000, title="Clients", description="Connections for each thread.")
    pipeline: int = Field(1, ge=1, le=1000, title="Pipeline", description="Requests in flight on each connection.")
    ramp_time: Annotated[int | None, Field(ge=0, le=86400), ACCEPTS_TIME_SUFFIX] = Field(
        None, title="Warm-up", description="Seconds before measuring. A sixth of the runtime unless given, up to 60."
    )
    runtime: Annotated[int, Field(ge=1, le=86400), ACCEPTS_TIME_SUFFIX] = Field(
        30, title="Runtime", description="Seconds that are measured."
    )
    tool: Literal["memtier", "redis-benchmark"] | None = Field(
        None, title="Load tool", description="memtier_benchmark where it is installed, else redis-benchmark."
    )
    aof_rewrite: bool = Field(
        False,
        title="Rewrite the log",
        description="Let Redis compact its append-only file. That bounds its size, and disturbs some trials.",
        json_schema_extra=dict(ADVANCED),
    )


class RecoveryParams(ServerParams):
    page_cache: Literal["warm", "cold"] = Field(
        "warm",
        title="Page cache",
        description="warm is a crash of the process. cold drops the server's files from the cache, as a reboot does.",
    )
