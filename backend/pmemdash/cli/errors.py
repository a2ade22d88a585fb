"""Exit statuses, and the errors that end a command."""

from enum import IntEnum
from typing import Any


class ExitStatus(IntEnum):
    FINE = 0
    FAILED = 1  # a run failed or was cancelled, a file was unreadable, or the server did not answer
    REFUSED = 2  # bad usage, or a refused request
    NOTHING_TO_COMPARE = 3
    REGRESSED = 4
    UNDECIDED = 5
    INTERRUPTED = 130  # what a shell reports for Ctrl-C


class CommandError(Exception):
    """With `--json` it prints as `known`, plus `code` and `detail`, which are also the API's names for these."""

    status = ExitStatus.FAILED

    def __init__(self, code: str, detail: str, known: dict[str, Any] | None = None) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.known = known or {}

    def document(self) -> dict[str, Any]:
        return self.known | {"code": self.code, "detail": self.detail}


class Refused(CommandError):
    status = ExitStatus.REFUSED


class ServerAway(CommandError):
    """It may pass, so a command that is waiting asks again."""


class Interrupted(CommandError):
    status = ExitStatus.INTERRUPTED
