"""The machine that the worker itself runs on."""

import os
import signal
import subprocess
from collections.abc import Sequence
from typing import BinaryIO

from pmemdash_workers.errors import HostUnreachable
from pmemdash_workers.transports.base import Completed, as_text

_INHERITED = ("PATH", "HOME", "USER", "TMPDIR")  # the rest holds the worker's secrets


class LocalTransport:
    def run(
        self, argv: Sequence[str], *, timeout_s: float, stdin: bytes = b"", sink: BinaryIO | None = None
    ) -> Completed:
        process = subprocess.Popen(
            argv,
            stdin=subprocess.PIPE,
            stdout=sink or subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={name: os.environ[name] for name in _INHERITED if name in os.environ},
            cwd="/",
            start_new_session=True,
        )
        try:
            stdout, stderr = process.communicate(stdin, timeout_s)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)  # not waited for: it may be stuck on a dead device
            raise HostUnreachable(f"A command on this machine did not end in {timeout_s:.0f} s.") from None
        return Completed(process.returncode, stdout or b"", as_text(stderr))
