"""Child processes: started with a log, recorded on disk, and stopped together with their descendants."""

import json
import os
import pwd
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from pmemdash.embedded.errors import StartError
from pmemdash.embedded.files import private_dir, write_private
from pmemdash.embedded.forks import Fork
from pmemdash.embedded.identity import ProcessId
from pmemdash.embedded.logs import Log
from pmemdash.embedded.stopping import POLL_S, stop_trees


@dataclass(frozen=True)
class Program:
    name: str
    argv: Sequence[str | Path]
    env: Mapping[str, str] | None = None
    user: pwd.struct_passwd | None = None
    pass_fds: Sequence[int] = ()
    stop_signal: signal.Signals = signal.SIGTERM
    stop_timeout_s: float = 10
    before_start: Callable[[], None] | None = None
    forked: bool = False
    """`argv` is a Python module and its arguments, and runs in a fork of this process."""


class Child:
    def __init__(self, program: Program, log: Log) -> None:
        self.program = program
        self.log = log
        if program.before_start:
            program.before_start()
        with log.open() as output:
            self.process = _fork(program, output) if program.forked else _execute(program, output)
        self.id = ProcessId.of(self.process.pid)

    def has_exited(self) -> bool:
        return not self.id.is_alive()

    def reap(self) -> int:
        """Collect the exit status, and end what is left of the process group."""
        if self.process.returncode is None:
            # Until it is waited for, the leader keeps the group's number from being used again.
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        return self.process.wait()

    def describe_exit(self) -> str:
        status = self.reap()
        return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"

    def failure(self, what: str) -> StartError:
        return StartError(f"{self.program.name} {what}. The end of {self.log.path}:\n{self.log.tail()}")


class Supervisor:
    """Owns the children of one folder. Leaving the `with` block stops them, the newest first.

    Start children from a thread that outlives them: the kernel stops a child when that thread ends.
    `checkpoint` is called during every wait, and may raise to abandon it.
    """

    def __init__(self, folder: Path, checkpoint: Callable[[], None] = lambda: None) -> None:
        self.log_dir = private_dir(folder / "logs")
        self.children: dict[str, Child] = {}
        self.checkpoint = checkpoint
        self._ledger = folder / "processes.json"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for name in reversed(list(self.children)):
            self.stop(name)
        self._ledger.unlink(missing_ok=True)

    def stop_leftovers(self) -> int:
        """Stop the children of a supervisor that was killed, and count them. The caller holds the folder's lock."""
        try:
            entries = [
                (ProcessId(**entry["process"]), entry["signal"]) for entry in json.loads(self._ledger.read_text())
            ]
        except (FileNotFoundError, ValueError):
            return 0
        alive = [(process, stop_signal) for process, stop_signal in entries if process.is_alive()]
        stop_trees(alive, timeout_s=5)
        return len(alive)

    def start(self, program: Program) -> Child:
        self.checkpoint()
        child = self.children[program.name] = Child(program, Log(self.log_dir / f"{program.name}.log"))
        entries = [{"process": vars(c.id), "signal": c.program.stop_signal} for c in self.children.values()]
        write_private(self._ledger, json.dumps(entries))
        return child

    def run(self, program: Program) -> None:
        """Run a program to its end."""
        child = self.start(program)
        while not child.has_exited():
            self.pause()
        del self.children[program.name]
        if child.reap() != 0:
            raise child.failure(child.describe_exit())

    def wait_until(self, ready: Callable[[], bool], children: Sequence[Child], timeout_s: float) -> None:
        """Wait for `ready`. Fails with a child's log if it exits, or with the first one's when time is up."""
        deadline = time.monotonic() + timeout_s
        while not ready():
            for child in children:
                if child.has_exited():
                    raise child.failure(child.describe_exit())
            if time.monotonic() > deadline:
                raise children[0].failure(f"was not ready after {timeout_s:g} s")
            self.pause()

    def pause(self, duration_s: float = POLL_S) -> None:
        self.checkpoint()
        time.sleep(duration_s)

    def stop(self, *names: str) -> None:
        """Stop these children side by side."""
        children = [self.children.pop(name) for name in names if name in self.children]
        timeout_s = max((child.program.stop_timeout_s for child in children), default=0)
        stop_trees([(child.id, child.program.stop_signal) for child in children], timeout_s)
        for child in children:
            child.reap()


def _execute(program: Program, output: BinaryIO) -> "subprocess.Popen[bytes]":
    user = program.user
    return subprocess.Popen(
        [*_tie_to_parent(program.stop_signal), *program.argv],
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        cwd="/",
        env=program.env,
        pass_fds=program.pass_fds,
        start_new_session=True,  # Ctrl-C reaches only the supervisor, which stops things in order
        user=user.pw_uid if user else None,
        group=user.pw_gid if user else None,
        extra_groups=[] if user else None,
    )


def _fork(program: Program, output: BinaryIO) -> Fork:
    return Fork(
        program.name,
        [str(word) for word in program.argv],
        env=os.environ if program.env is None else program.env,
        output=output,
        pass_fds=program.pass_fds,
        stop_signal=program.stop_signal,
    )


def _tie_to_parent(stop_signal: signal.Signals) -> list[str]:
    """A command prefix that has the kernel stop the child if this process is killed."""
    setpriv = shutil.which("setpriv", path="/usr/bin:/bin")
    if setpriv is None or Path(setpriv).resolve().name == "busybox":  # BusyBox's has no --pdeathsig
        return []
    return [setpriv, "--pdeathsig", stop_signal.name.removeprefix("SIG"), "--"]
