"""One round: start the traffic, strike, let the instance come to rest, and check."""

import time
import traceback
from contextlib import suppress
from dataclasses import dataclass, field

from testing.waiting import eventually
from workers.faults.fault import NotRun
from workers.faults.invariants import violations

_REST_S = 180
_BUSY = """
SELECT FROM run WHERE step NOTNULL UNION ALL SELECT FROM job WHERE finished_at ISNULL
UNION ALL SELECT FROM execution WHERE finished_at ISNULL
"""


@dataclass
class Verdict:
    violations: list = field(default_factory=list)
    not_run: str | None = None
    seconds: float = 0


def play(world, fault, rng):
    verdict, began, excuses = Verdict(), time.monotonic(), ()
    try:
        with world.traffic.flowing(rng):
            try:
                excuses = fault.inject(world, rng) or ()
            except NotRun as reason:
                verdict.not_run = str(reason)
        come_to_rest(world)
        verdict.violations = violations(world, excuses)
    except AssertionError as error:
        verdict.violations = [str(error) or traceback.format_exc()]
    except Exception:
        verdict.violations = [traceback.format_exc()]
    verdict.seconds = time.monotonic() - began
    return verdict


def come_to_rest(world):
    with suppress(AssertionError), world.database.connect() as connection:  # the invariants say what is stuck
        eventually(lambda: not connection.execute(_BUSY).rowcount, _REST_S)
    # One worker that listens would hide another that has gone deaf.
    wanted = len(world.processes.of("worker", "ingest"))
    with world.broker.client() as redis:
        eventually(
            lambda: sum(client["cmd"] == "brpop" for client in redis.client_list()) >= wanted,
            60,
            "every worker's return to its queue",
        )
