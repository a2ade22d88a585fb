"""A shell that stays open on a target and runs one command after another.

Each new SSH session runs the user's start-up files and sudo's checks, which can take most of a second of CPU. Looking
in on a benchmark that way would change its result.
"""

import io
import re
import secrets
from collections.abc import Callable, Sequence
from typing import BinaryIO

from pmemdash_workers.errors import AccessDenied
from pmemdash_workers.transports.base import Completed, as_text, quote
from pmemdash_workers.transports.ssh_connection import Connection

_BLOCK_BYTES = 2**18
_SPECIAL_TO_PRINTF = re.compile(rb"[^ -~]|[%\\'-]")


class ShellEnded(EOFError):
    pass


class Shell:
    """Its methods block: call them under the connection's deadline."""

    def __init__(self, connection: Connection, prefix: Sequence[str] = (), first_input: bytes = b"") -> None:
        self._channel = connection.ssh.open_session()
        self._channel.exec_command(quote((*prefix, "sh")))
        greeting = io.BytesIO()
        try:
            self._channel.sendall(first_input)
            self.run(("true",), b"", greeting)
        except (ShellEnded, OSError) as error:
            said = as_text(greeting.getvalue() + self._channel.makefile_stderr("rb").read())
            # paramiko closes the channels of a cut connection first, so it may still seem open. They get no status.
            if self._channel.recv_exit_status() == -1 or not connection.is_open():
                raise
            raise AccessDenied(
                "no_shell",
                f"{connection.login.username} gets no shell on {connection.login.place}.",
                "Use an account that may run `sh`, with a password that has not expired.",
                said.strip()[-2000:],
            ) from error

    def is_open(self) -> bool:
        return not (self._channel.closed or self._channel.eof_received)

    def run(self, argv: Sequence[str], stdin: bytes, sink: BinaryIO | None) -> Completed:
        # Both streams end in a random word, which no output can hold; then comes the status, in three digits.
        end = secrets.token_hex(16)
        escaped = _SPECIAL_TO_PRINTF.sub(lambda match: b"\\%03o" % match[0][0], stdin).decode()
        line = f"printf '{escaped}' 2>/dev/null | {quote(argv)}; printf '{end}%03d' $?; printf '{end}000' >&2\n"
        self._channel.sendall(line.encode())
        stdout, stderr = io.BytesIO(), io.BytesIO()
        status = _copy_until(self._channel.recv, end.encode(), sink or stdout)
        _copy_until(self._channel.recv_stderr, end.encode(), stderr)
        return Completed(status, stdout.getvalue(), as_text(stderr.getvalue()))


def _copy_until(receive: Callable[[int], bytes], end: bytes, sink: BinaryIO) -> int:
    """Returns the three digits after `end`."""
    held = b""
    while block := receive(_BLOCK_BYTES):
        output, found, digits = (held + block).partition(end)
        if found and len(digits) >= 3:
            sink.write(output)
            return int(digits[:3])
        pending, kept = held + block, len(end) + 3
        sink.write(pending[:-kept])
        held = pending[-kept:]
    sink.write(held)
    raise ShellEnded("the connection was cut")
