"""Lets a process give way to the others on its machine."""

import os
from contextlib import suppress
from pathlib import Path


def give_way(nice: int) -> None:
    """Threads and children that start later inherit it."""
    if nice <= os.getpriority(os.PRIO_PROCESS, 0):
        return
    os.setpriority(os.PRIO_PROCESS, 0, nice)
    # Linux may share the CPUs among sessions first, and then a session needs a value of its own. See sched(7).
    if os.getsid(0) == os.getpid():
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(nice))
