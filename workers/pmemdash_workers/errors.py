"""What can go wrong on the way to a host, and on it."""

from pmemdash.core.schemas import Failure


class HostError(Exception):
    """Trying again will not help until someone acts."""

    def __init__(self, code: str, message: str, advice: str | None = None, output: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.advice = advice
        self.output = output

    def failure(self, step: str | None = None) -> Failure:
        return Failure(code=self.code, step=step, message=self.message, output=self.output or None, advice=self.advice)


class AccessDenied(HostError):
    """The host answers, but we cannot or must not log in."""


class HostUnreachable(HostError):
    """It may pass."""

    def __init__(self, message: str) -> None:
        super().__init__(
            "host_unreachable", message, "Check that it is up, and that the worker can reach its SSH port."
        )


def internal_failure(error: Exception, step: str | None = None) -> Failure:
    return Failure(
        code="internal_error",
        step=step,
        message=f"pmemdash hit an error of its own ({type(error).__name__}).",
        advice="The worker's log has the details. Please report it.",
    )


def crash_failure(step: str | None = None) -> Failure:
    return Failure(
        code="worker_crashed",
        step=step,
        message="The worker died three times in a row at this point.",
        advice="Look at the worker's log, and at whether its machine ran out of memory.",
    )
