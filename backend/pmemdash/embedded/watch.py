"""Keeps the children running."""

import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from pmemdash.embedded.processes import Supervisor

MAX_RESTARTS = 5
WINDOW_S = 120


def watch(supervisor: Supervisor, warn: Callable[[str], None]) -> NoReturn:
    """Restart each child that exits, later each time. Fails with its log when that does not help."""
    exits: defaultdict[str, list[float]] = defaultdict(list)
    restart_at: dict[str, float] = {}
    while True:
        supervisor.pause(0.2)
        now = time.monotonic()
        for name, child in list(supervisor.children.items()):
            with suppress(OSError):  # a full disk is no reason to stop serving
                child.log.rotate()
            if name in restart_at:
                if now >= restart_at[name]:
                    del restart_at[name]
                    supervisor.start(child.program)
            elif child.has_exited():
                exits[name] = [*(moment for moment in exits[name] if now - moment < WINDOW_S), now]
                if len(exits[name]) > MAX_RESTARTS:
                    raise child.failure(f"{child.describe_exit()}, and {MAX_RESTARTS} restarts did not help")
                warn(f"{name} {child.describe_exit()}; restarting it. See {child.log.path}")
                restart_at[name] = now + 0.1 * 2 ** len(exits[name])
