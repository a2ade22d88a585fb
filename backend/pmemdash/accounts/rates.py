"""The limit on the rate of requests. Each API process counts in its own memory, so it needs neither store."""

import math
import threading
import time
from collections.abc import Callable

from fastapi import Request

from pmemdash.accounts.throttle import network_of
from pmemdash.core.errors import TooManyRequests

_MINUTE_S = 60


class RateLimit:
    """A caller may spend a minute's requests at once, and earns them back evenly."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute = per_minute
        self._clock = clock
        self._paid_off_at: dict[str, float] = {}
        self._forget_at = 0.0
        self._lock = threading.Lock()

    def count(self, kind: str, name: object) -> None:
        """A request that is refused does not lengthen the wait."""
        if not self._per_minute:
            return
        key, cost_s = f"{kind} {name}", _MINUTE_S / self._per_minute
        with self._lock:
            now = self._clock()
            if now >= self._forget_at:
                self._paid_off_at = {caller: at for caller, at in self._paid_off_at.items() if at > now}
                self._forget_at = now + _MINUTE_S
            owed_s = max(self._paid_off_at.get(key, now) - now, 0) + cost_s
            if (wait_s := math.ceil(round(owed_s - _MINUTE_S, 6))) > 0:
                cause = f"This {kind} has made more than {self._per_minute:,} requests a minute, so nothing was done."
                raise TooManyRequests(f"{cause} Try again in {wait_s} s.", wait_s, code="rate_limited")
            self._paid_off_at[key] = now + owed_s


def count_by_address(request: Request) -> None:
    """For callers who have not shown who they are."""
    request.app.state.rate_limit.count("address", network_of(request.client.host if request.client else ""))
