"""The load on Redis, from memtier_benchmark or from redis-benchmark."""

import re
from dataclasses import replace
from math import gcd

from pmemdash.metrics.labels import Labels
from pmemdash.workloads.base import Command, Placement, Refusal, Tool
from pmemdash.workloads.fields import size_bytes
from pmemdash.workloads.redis import server
from pmemdash.workloads.redis.params import RedisParams

MEMTIER = Tool(
    "memtier_benchmark",
    "--version",
    "memtier-benchmark",
    "puts load on Redis",
    required=False,
    source="the package memtier-benchmark from Redis, or a build of github.com/RedisLabs/memtier_benchmark",
)
BENCHMARK = Tool("redis-benchmark", "--version", "redis-tools", "puts load on Redis without memtier", required=False)
MEMTIER_KEYS = {"KEY_PATTERN": "memtier-%.0f", "FIRST_KEY": 1}
END_FILE = "redis.end"
_MAX_CONNECTIONS = 9000  # Redis takes 10,000 clients
_WITH_PASSWORD = 'exec "$@" --authenticate="$(cat .pmemdash/redis-password)"'


def check(params: RedisParams, placement: Placement) -> None:
    client, connections = placement.of("client"), params.threads * params.clients
    client.require(server.CLI)
    client.require(MEMTIER if params.tool == "memtier" else BENCHMARK)
    if connections > _MAX_CONNECTIONS:
        cause = f"{connections:,} connections are more than Redis takes."
        raise Refusal("too_many_clients", cause, f"Keep threads × clients to {_MAX_CONNECTIONS:,}.", "clients")
    if params.tool == "memtier":
        return
    version = re.search(r"(\d+)\.(\d+)", client.facts.tools[BENCHMARK.name]) if client.facts else None
    if version and (int(version[1]), int(version[2])) < (6, 2):
        cause = f"redis-benchmark {version[0]} on {client.target} does not print latency as it goes."
        raise Refusal("tool_too_old", cause, "Install 6.2 or later, or memtier_benchmark.")
    if connections * params.set_share % 100:
        step = 100 // gcd(params.set_share, 100)
        cause = (
            f"redis-benchmark gives each connection one command, so {connections} cannot send {params.set_share}% SETs."
        )
        advice = f"Make threads × clients a multiple of {step}, or install memtier_benchmark."
        raise Refusal("share_impossible", cause, advice, "clients")


def timed(params: RedisParams, placement: Placement, labels: Labels, name: str, title: str, seconds: int) -> Command:
    if params.tool != "memtier":
        return counted(params, placement, labels, name, title, seconds, interval_s=1)
    report = ("--print-percentiles=50,95,99", f"--json-out-file={name}.json")
    program = placement.of("client").path(MEMTIER)
    return Command(
        name=name,
        title=title,
        argv=("sh", "-c", _WITH_PASSWORD, "-", program, *_memtier_options(params, placement, seconds), *report),
        deadline_s=seconds + server.GRACE_S,
        expected_s=seconds,
        results=(f"{name}.json",),
        secret_files=server.secrets(placement),
        part="client",
    )


def counted(
    params: RedisParams, placement: Placement, labels: Labels, name: str, title: str, seconds: int, interval_s: float
) -> Command:
    """A load that is ended from outside, and measured by the server's own counts."""
    connections = params.threads * params.clients
    setting = connections * params.set_share // 100
    set_threads = round(params.threads * params.set_share / 100)
    env = {
        "PROGRAM": placement.of("client").path(MEMTIER if params.tool == "memtier" else BENCHMARK),
        "CASE": server.case_line(labels, "tool", "set_share", "threads", "clients", "pipeline", "value_size"),
        "SECONDS_TO_RUN": seconds,
        "INTERVAL": interval_s,
        "PIPELINE": params.pipeline,
        "SET_CONNECTIONS": setting,
        "GET_CONNECTIONS": connections - setting,
        "SET_THREADS": max(set_threads, 1),
        "GET_THREADS": max(params.threads - set_threads, 1),
    }
    command = server.script(name, title, "load.sh", params, placement, part="client", env=env)
    options = _memtier_options(params, placement, seconds + server.GRACE_S) if params.tool == "memtier" else ()
    return replace(
        command,
        argv=(*command.argv, *options),
        deadline_s=seconds + server.GRACE_S,
        expected_s=seconds,
        results=(f"{name}.out",),
        measured=True,
    )


def _memtier_options(params: RedisParams, placement: Placement, seconds: int) -> tuple[str, ...]:
    common = gcd(params.set_share, 100)  # each side of the ratio is sent in a burst
    return (
        f"--server={placement.address if placement.client else '127.0.0.1'}",
        f"--port={placement.port}",
        f"--threads={params.threads}",
        f"--clients={params.clients}",
        f"--pipeline={params.pipeline}",
        f"--ratio={params.set_share // common}:{(100 - params.set_share) // common}",
        f"--data-size={size_bytes(params.value_size)}",
        "--random-data",
        "--key-minimum=1",
        f"--key-maximum={params.keys}",
        "--distinct-client-seed",
        f"--test-time={seconds}",
        "--hide-histogram",
    )
