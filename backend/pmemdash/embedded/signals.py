"""Turns Ctrl-C and SIGTERM into an orderly stop."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self


class Interrupted(KeyboardInterrupt):
    """A KeyboardInterrupt, so that psycopg cancels its query and no `except Exception` swallows it."""


class StopSignals:
    """Only notes a signal, since an exception at an arbitrary line could lose track of a child that has just started.

    The caller looks with `checkpoint`, and marks the long calls that may be cut short with `interruptible`.
    """

    def __init__(self) -> None:
        self._first_at: float | None = None
        self._may_raise = False
        self._previous: dict[int, Any] = {}

    def __enter__(self) -> Self:
        numbers = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
            numbers.append(signal.SIGHUP)
        self._previous = {number: signal.signal(number, self._receive) for number in numbers}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            # After a stop the process is about to exit, and one more Ctrl-C would only add a traceback.
            signal.signal(number, handler if self._first_at is None else signal.SIG_IGN)

    def checkpoint(self) -> None:
        if self._first_at is not None:
            raise Interrupted

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        self._may_raise = True
        try:
            yield
        finally:
            self._may_raise = False

    def _receive(self, *_: object) -> None:
        if self._first_at is None:
            self._first_at = time.monotonic()
        elif time.monotonic() - self._first_at < 1:
            return  # one request can arrive twice: sent to the process group, and passed on by make
        if self._may_raise:
            self._may_raise = False
            raise Interrupted
