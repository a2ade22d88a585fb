"""Lets a process give way to the others on its machine."""

import os
from contextlib import suppress
from pathlib import Path


def give_way(nice: int) -> None:
    """As far as the system allows. Threads and children that start later inherit it."""
    if not nice:
        return
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, 0, max(nice, os.getpriority(os.PRIO_PROCESS, 0)))
        # Linux may share the CPUs among sessions first, and then a session needs a value of its own. See sched(7).
        if os.getsid(0) == os.getpid():
            Path("/proc/self/autogroup").write_text(str(nice))
