"""The plans that come with pmemdash: the YAML files of this folder."""

from importlib.resources import files

from pmemdash.core.errors import NotFound
from pmemdash.planning.problems import suggest


def names() -> list[str]:
    return sorted(one.name.removesuffix(".yaml") for one in files(__name__).iterdir() if one.name.endswith(".yaml"))


def text_of(name: str) -> str:
    if name not in names():
        raise NotFound(f"There is no built-in plan {name!r}. {suggest(name, names())}", code="no_such_plan")
    return files(__name__).joinpath(f"{name}.yaml").read_text(encoding="utf-8")
