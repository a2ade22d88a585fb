"""Programs that a launch names by their path, and the scripts that ship with a workload."""

import re
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files

from pmemdash.workloads.base import Parameters, Placement, Refusal

_PATH = re.compile(r"(?:/[\w.+@ -]+)+", re.ASCII)
_MAX_PATH_LENGTH = 200
_RATE = re.compile(r"^rate (\d+)\r?\n", re.MULTILINE)


def program_path(*names: str) -> Callable[[str], str]:
    """A validator. It holds the file's name to these globs, so that a launch cannot start just any program."""

    def checked(path: str) -> str:
        is_plain = len(path) <= _MAX_PATH_LENGTH and _PATH.fullmatch(path) and ".." not in path.split("/")
        if not is_plain or not any(fnmatchcase(path.rpartition("/")[2], name) for name in names):
            raise ValueError(f"give the full path of a file named {' or '.join(names)}")
        return path

    return checked


def own_programs(model: type[Parameters], given: Mapping[str, object]) -> list[str]:
    """The parameters, marked `admin_only`, by which a request names another program than the usual one."""
    return [
        name
        for name, field in model.model_fields.items()
        if isinstance(field.json_schema_extra, dict)
        and field.json_schema_extra.get("admin_only")
        and given.get(name) not in (None, field.default)
    ]


@cache
def shipped(package: str, name: str) -> str:
    return files(f"pmemdash.workloads.{package}").joinpath(name).read_text(encoding="utf-8")


def require_linux(title: str, placement: Placement) -> None:
    for place in (placement, placement.of("client")):
        if place.facts and place.facts.system != "linux":
            raise Refusal(
                "needs_linux", f"{title} needs Linux, and {place.target} runs Windows.", "Use another target."
            )


def printed_rates(console: str) -> list[float]:
    """From the `rate` lines that pmemdash's own programs print once a second."""
    return [float(rate) for rate in _RATE.findall(console)]
