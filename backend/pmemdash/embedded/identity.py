"""A name for a process that stays true when its pid is used again."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class ProcessId:
    pid: int
    boot: str
    start_ticks: int  # counted from boot, so unlike a time of day it does not move when the clock is set

    @classmethod
    def of(cls, pid: int) -> Self:
        return cls(pid, _boot_id(), _read_stat(pid)[1])

    def is_alive(self) -> bool:
        try:
            state, start_ticks = _read_stat(self.pid)
        except OSError:
            return False
        return state not in "ZX" and start_ticks == self.start_ticks and self.boot == _boot_id()

    def send(self, signal_number: int) -> None:
        if self.is_alive():
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal_number)


def _boot_id() -> str:
    return Path("/proc/sys/kernel/random/boot_id").read_text().strip()


def _read_stat(pid: int) -> tuple[str, int]:
    # Fields 3 and 22 of proc_pid_stat(5). Field 2, the name, may itself hold spaces and brackets.
    fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    return fields[0].decode(), int(fields[19])
