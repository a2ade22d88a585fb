"""What keeps a host that hangs from holding up more than its own work."""

import copy
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pmemdash_workers.errors import HostUnreachable

_contacted: ContextVar[threading.Event | None] = ContextVar("contacted", default=None)


@contextmanager
def noting_contact(contacted: threading.Event) -> Iterator[None]:
    token = _contacted.set(contacted)
    try:
        yield
    finally:
        _contacted.reset(token)


def expect_contact() -> None:
    """Tells the worker's pool that from here on, this task takes as long as some host does."""
    if contacted := _contacted.get():
        contacted.set()


class Door:
    """A lock for connecting to one server. Those who waited behind an attempt that failed share its failure.

    Otherwise the tenth in line for a silent host would wait for ten timeouts.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._failure: tuple[float, HostUnreachable] | None = None

    @contextmanager
    def enter(self, waiting_since: float | None = None) -> Iterator[None]:
        waiting_since = waiting_since or time.monotonic()
        with self._lock:
            if self._failure and self._failure[0] > waiting_since:
                raise copy.copy(self._failure[1])
            try:
                yield
            except HostUnreachable as error:
                self._failure = time.monotonic(), copy.copy(error)
                raise
