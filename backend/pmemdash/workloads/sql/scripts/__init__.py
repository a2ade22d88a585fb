"""The scripts that go to a target. What varies reaches them only as arguments."""

from functools import cache
from importlib.resources import files


@cache
def script(*names: str) -> str:
    return "\n".join(files(__name__).joinpath(name).read_text() for name in names)
