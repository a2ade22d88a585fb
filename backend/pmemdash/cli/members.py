"""The options of `pmemdash run` that name more targets, each with settings of its own."""

from typing import Any

from pmemdash.cli import options
from pmemdash.cli.errors import Refused

_OF_A_SERVER = ("client", "address", "database")


def server(given: str, volumes: dict[str, str]) -> dict[str, Any]:
    """`TARGET[,client=NAME][,address=ADDRESS][,database=NAME][,ROLE=VOLUME]...`. `volumes` are the first target's."""
    target, *rest = given.split(",")
    settings = options.pairs("--together", rest)
    own = {key: settings.pop(key) for key in _OF_A_SERVER if key in settings}
    return {"target": target, "volumes": volumes | settings, **own}


def neighbour(given: str) -> dict[str, Any]:
    """`TARGET,WORKLOAD[,PARAMETER=VALUE][,volume.ROLE=NAME]...`"""
    target, *rest = given.split(",")
    if not rest or "=" in rest[0]:
        raise Refused("usage", "--neighbour: give a target and a workload, as in vm-2,fio,rw=randwrite.")
    settings = options.pairs("--neighbour", rest[1:])
    volumes = {key.removeprefix("volume."): value for key, value in settings.items() if key.startswith("volume.")}
    params = {key: value for key, value in settings.items() if not key.startswith("volume.")}
    return {"target": target, "workload": rest[0], "volumes": volumes, "params": params}
