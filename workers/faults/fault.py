"""What a fault is, and what it may answer."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Excuse:
    """An end other than success that the fault truly causes: a failure's code, or `cancelled`."""

    code: str
    host: str | None = None  # only for runs on this host
    run: str | None = None  # only for this run
    required: bool = False  # some run must have ended so

    def covers(self, run):
        return run["end"] == self.code and self.host in (None, run["host"]) and self.run in (None, run["id"])


@dataclass(frozen=True)
class Fault:
    """`inject(world, rng)` does the harm, mends it, and returns its excuses, if any. A failed assert is a violation."""

    name: str
    inject: Callable


class NotRun(Exception):
    """This machine cannot stage the fault. The argument says why."""
