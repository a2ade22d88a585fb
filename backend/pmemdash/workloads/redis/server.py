"""A private Redis that syncs every write: whether it fits, and the commands that start, fill and stop it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from pmemdash.metrics.labels import Labels, spell_size
from pmemdash.workloads.base import Command, Footprint, Part, Placement, Refusal, Tool
from pmemdash.workloads.fields import size_bytes
from pmemdash.workloads.found import PMEM_KINDS
from pmemdash.workloads.placing import storage_labels
from pmemdash.workloads.programs import require_linux, shipped
from pmemdash.workloads.redis.params import ServerParams, split_options

SERVER = Tool("redis-server", "--version", "redis-server", "is the server of the Redis workloads", required=False)
CLI = Tool("redis-cli", "--version", "redis-tools", "fills and checks Redis", required=False)
GRACE_S = 600
_NAME = "redis-server"
_BYTES_PER_KEY = 100  # beside its value, in memory and in the log
_SLOWEST_BYTES_PER_S = 2**20
_ADVICE = {
    "Address already in use": "Another program has the port. Launch again, which picks another.",
    "Bad directive or wrong number": "This server does not know one of the server options. Check them.",
    "No space left on device": "The append-only file filled the volume. Run for less time, or turn on aof_rewrite.",
    "max number of clients": "Use fewer connections, or raise the login's limit of open files.",
    "Could not connect to Redis": "Check the server's address, and any firewall between it and the client.",
    "exec: ": "Check the path of the server program on this target.",
}
P = TypeVar("P", bound=ServerParams)


def resolve(params: P, placement: Placement) -> P:
    if params.pmem_aware is not None:
        return params
    on_pmem = placement.volumes["data"].storage in PMEM_KINDS
    return params.model_copy(update={"pmem_aware": bool(params.server) and on_pmem})


def check(params: ServerParams, placement: Placement) -> None:
    require_linux("Redis", placement)
    volume = placement.volumes["data"]
    if volume.kind != "directory":
        raise Refusal("needs_directory", f"Redis needs files, and {volume.name} is a raw device.", "Use a directory.")
    if not params.server:
        placement.require(SERVER)
    placement.require(CLI)
    if params.pmem_aware and not (params.server and volume.storage in PMEM_KINDS):
        cause = "A PMEM-aware run needs a server program that maps PMEM, and a PMEM volume."
        raise Refusal("not_pmem_aware", cause, "Give both, or leave pmem_aware out.", "pmem_aware")
    if not params.pmem_aware and any(name == "appendonly" for name, *_ in split_options(params.server_options)):
        cause = "Only a PMEM-aware server is durable without its append-only file."
        raise Refusal("not_durable", cause, "Leave appendonly out of the options.", "server_options")
    needed = data_bytes(params)
    memory = placement.facts.memory_bytes if placement.facts and not params.pmem_aware else None
    in_memory = volume.facts is not None and volume.facts.in_memory
    if memory and needed * (2 if in_memory else 1) > 0.9 * memory:
        cause = f"The keys take about {_about(needed)}, too much for the {_about(memory)} of {placement.target}."
        raise Refusal("not_enough_memory", cause, "Use fewer keys or smaller values.", "keys")


def _about(size: int) -> str:
    return spell_size(size >> 30 << 30 if size >= 10 * 2**30 else size >> 20 << 20 or size)


def data_bytes(params: ServerParams) -> int:
    return params.keys * (size_bytes(params.value_size) + _BYTES_PER_KEY)


def longest_pass_s(params: ServerParams) -> int:
    """For writing, loading or reading all keys once."""
    return GRACE_S + data_bytes(params) // _SLOWEST_BYTES_PER_S


def labels(params: ServerParams, placement: Placement) -> Labels:
    """The build is the `engine`, which may differ between the sides of a comparison by storage."""
    found = storage_labels(placement) | {"value_size": str(size_bytes(params.value_size))}
    if params.pmem_aware:
        found["storage"] = "pmem-aware"
    if params.server or params.server_options:
        found["engine"] = "; ".join(filter(None, (params.server, params.server_options)))
    return found


def footprint(params: ServerParams, what: str) -> list[Footprint]:
    return [Footprint(what, "data", data_bytes(params))]


def secrets(placement: Placement) -> dict[str, str]:
    quoted = "".join(char if char.isalnum() else f"\\x{ord(char):02x}" for char in placement.password)
    return {"redis-password": placement.password, "redis-auth.conf": f'requirepass "{quoted}"\n'}


def argv(params: ServerParams, placement: Placement, *, aof_rewrite: bool = False) -> tuple[str, ...]:
    """Redis enters `dir` as it reads it, so any path in a later option starts in the volume."""
    options = [
        ["dir", "data"],
        ["port", str(placement.port)],
        *([] if placement.client else [["bind", "127.0.0.1"]]),
        ["save", ""],
        ["appendonly", "yes"],
        ["appendfsync", "always"],
        ["auto-aof-rewrite-percentage", "100" if aof_rewrite else "0"],
        *split_options(params.server_options),
    ]
    words = (word for name, *values in options for word in (f"--{name}", *values))
    return (params.server or placement.path(SERVER), ".pmemdash/redis-auth.conf", *words)


def start(params: ServerParams, placement: Placement, serves_s: int, *, aof_rewrite: bool = False) -> Command:
    return Command(
        name=_NAME,
        title="Starting Redis",
        argv=("sh", "-c", 'echo $$ >redis.pid && exec "$@"', "-", *argv(params, placement, aof_rewrite=aof_rewrite)),
        deadline_s=longest_pass_s(params) + serves_s,
        secret_files=secrets(placement),
        background=True,
        measured=False,
    )


def script(
    name: str,
    title: str,
    source: str,
    params: ServerParams,
    placement: Placement,
    *,
    part: Part = "server",
    env: Mapping[str, object] | None = None,
) -> Command:
    """One of the shipped scripts, as a command."""
    settings = {
        "CLI": placement.of(part).path(CLI),
        "ADDRESS": placement.address if part == "client" and placement.client else "127.0.0.1",
        "PORT": placement.port,
        "KEYS": params.keys,
        "VALUE_SIZE": size_bytes(params.value_size),
        "KEY_PATTERN": "key:%012.0f",  # as redis-benchmark names them
        "FIRST_KEY": 0,
        **(env or {}),
    }
    return Command(
        name=name,
        title=title,
        argv=("sh", f"{name}.sh"),
        deadline_s=longest_pass_s(params),
        env={key: str(value) for key, value in settings.items()},
        files={
            f"{name}.sh": shipped("redis", "common.sh") + shipped("redis", source),
            "redis-keys.awk": shipped("redis", "keys.awk"),
        },
        secret_files=secrets(placement),
        part=part,
        measured=False,
    )


def fill(params: ServerParams, placement: Placement, naming: Mapping[str, object] | None = None) -> Command:
    return script("redis-fill", "Writing the keys", "fill.sh", params, placement, env=naming)


def kill() -> Command:
    argv = ("sh", "-c", 'kill -KILL "$(cat redis.pid)"')
    return Command("redis-kill", "Killing Redis", argv, GRACE_S, measured=False, ends=(_NAME,))


def stop() -> Command:
    """Its data is of no further use, so there is nothing to wait for."""
    return replace(kill(), name="redis-stop", title="Stopping Redis")


def case_line(labels: Labels, *keys: str) -> str:
    return " ".join(f"{key}={labels[key]}" for key in keys)


def advise(output: str) -> str | None:
    return next((advice for sign, advice in _ADVICE.items() if sign in output), None)
