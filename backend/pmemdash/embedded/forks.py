"""Runs `python -m MODULE` as a fork of this process, which saves the time and the memory of importing it all again.

The caller holds no open connection, and runs no other thread.
"""

import ctypes
import gc
import os
import runpy
import signal
import sys
import tempfile
import traceback
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import BinaryIO, NoReturn

from setproctitle import setproctitle

_PR_SET_PDEATHSIG = 1  # linux/prctl.h


class Fork:
    """What `subprocess.Popen` gives a child in a session of its own. It gets `stop_signal` if its parent dies."""

    def __init__(
        self,
        name: str,
        module_and_arguments: Sequence[str],
        *,
        env: Mapping[str, str],
        output: BinaryIO,
        pass_fds: Collection[int],
        stop_signal: signal.Signals,
    ) -> None:
        self.returncode: int | None = None
        parent = os.getpid()
        gc.freeze()  # a collection writes to every object, so each child would come to copy all the pages
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())  # until the child has its own handlers
        try:
            self.pid = os.fork()
            if self.pid == 0:
                _live(name, module_and_arguments, env, output, pass_fds, stop_signal, parent)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def wait(self) -> int:
        if self.returncode is None:
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self.returncode


def _live(
    name: str,
    module_and_arguments: Sequence[str],
    env: Mapping[str, str],
    output: BinaryIO,
    pass_fds: Collection[int],
    stop_signal: signal.Signals,
    parent: int,
) -> NoReturn:
    """Never returns or raises: the parent's `with` blocks are on the stack, and would stop its servers."""
    status = 1
    try:
        os.setsid()
        os.chdir("/")
        _replace_files(output, pass_fds)
        _replace_title(name)
        _replace_environment(env)
        _replace_signals(stop_signal, parent)
        sys.argv[:] = module_and_arguments
        sys.modules.pop(sys.argv[0], None)
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        status = 0
    except SystemExit as end:
        if end.code is None or isinstance(end.code, int):
            status = end.code or 0
        else:
            sys.stderr.write(f"{end.code}\n")
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(BaseException):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(status)


def _replace_files(output: BinaryIO, pass_fds: Collection[int]) -> None:
    """The parent's lock and port must end with it. Their numbers stay taken, since its objects still name them."""
    inherited = {int(name) for name in os.listdir("/proc/self/fd")}  # noqa: PTH208
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(output.fileno(), 1)
    os.dup2(output.fileno(), 2)
    for fd in inherited - {0, 1, 2, nothing, *pass_fds}:
        os.dup2(nothing, fd, inheritable=False)
    sys.stdout, sys.stderr = (
        open(fd, "w", buffering=1, errors="backslashreplace", closefd=False)  # noqa: SIM115
        for fd in (1, 2)
    )


def _replace_title(name: str) -> None:
    """The library finds the command line by way of the environment, so this comes before that is replaced."""
    os.environ["SPT_NOENV"] = "1"  # or the title would overwrite /proc/PID/environ
    setproctitle(f"pmemdash {name}")


def _replace_environment(env: Mapping[str, str]) -> None:
    wanted = dict(env)
    os.environ.clear()
    os.environ.update(wanted)
    tempfile.tempdir = None


def _replace_signals(stop_signal: signal.Signals, parent: int) -> None:
    for number in signal.valid_signals():
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(stop_signal))
    if os.getppid() != parent:
        signal.raise_signal(stop_signal)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
