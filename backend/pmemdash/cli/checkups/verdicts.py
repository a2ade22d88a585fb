"""What one of `doctor`'s checks found."""

import os
import re
from dataclasses import dataclass
from typing import Literal

Verdict = Literal["ok", "warning", "failed", "skipped"]
_CLOCK_TOLERANCE_S = 2


@dataclass(frozen=True)
class Result:
    check: str
    verdict: Verdict
    message: str
    advice: str | None = None


def skipped(checks: tuple[str, ...], reason: str) -> list[Result]:
    return [Result(check, "skipped", reason) for check in checks]


def cause(error: BaseException) -> str:
    """A library's first line. From a URL that it misread, it may quote any piece of the password."""
    words = str(getattr(error, "orig", None) or error).strip().partition("\n")[0] or type(error).__name__
    for name in ("PMEMDASH_DATABASE_URL", "PMEMDASH_REDIS_URL"):
        password = os.environ.get(name, "").partition("://")[2].rpartition("@")[0].partition(":")[2]
        for piece in filter(None, re.split(r"[@:/?#]", password)):
            words = re.sub(rf"(?<!\w){re.escape(piece)}(?!\w)", "***", words, flags=re.IGNORECASE)
    return words.rstrip(".") + "."


def judge_clock(theirs: float, asked_at: float, answered_at: float) -> Result:
    """The database read its clock at some moment between the question and the answer."""
    ahead_s = theirs - min(max(theirs, asked_at), answered_at)
    if abs(ahead_s) <= _CLOCK_TOLERANCE_S:
        return Result("clock", "ok", f"This machine's clock is within {_CLOCK_TOLERANCE_S} s of the database's.")
    side = "behind" if ahead_s > 0 else "ahead of"
    message = f"This machine's clock is {abs(ahead_s):,.0f} s {side} the database's."
    return Result("clock", "warning", message, "Set both from NTP. Leases and run times follow the database's clock.")
