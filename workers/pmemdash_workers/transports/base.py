"""How commands reach a target."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import BinaryIO, Protocol


@dataclass(frozen=True)
class Completed:
    status: int
    stdout: bytes
    stderr: str


class Transport(Protocol):
    def run(
        self, argv: Sequence[str], *, timeout_s: float, stdin: bytes = b"", sink: BinaryIO | None = None
    ) -> Completed:
        """Run a short command. With `sink`, standard output goes there.

        Raises HostUnreachable when the answer does not come in time; the command may then have run or not.
        """


def quote(argv: Sequence[str]) -> str:
    """The one place where an argument list becomes shell text."""
    return shlex.join(argv)


def as_text(data: bytes) -> str:
    """A tool's output, fit for the database."""
    return data.decode(errors="replace").replace("\0", "")
