"""Shells that stay open, on connections that the threads of a worker share."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, Protocol, TypeVar, cast

from pmemdash_workers.transports.contact import Door, expect_contact
from pmemdash_workers.transports.ssh_connection import Connection, Login

_IDLE_S = 300
_SHELLS = 4  # at once on one connection; sshd allows ten unless told otherwise


class OpenShell(Protocol):
    def is_open(self) -> bool: ...


S = TypeVar("S", bound=OpenShell)


class ShellPool(Generic[S]):
    """A subclass says how a shell is opened. Nothing is contacted until one is borrowed."""

    def __init__(self, login: Login) -> None:
        self._login = login
        self._door = Door()
        self._turns = threading.Semaphore(_SHELLS)
        self._connection = Connection(login)
        self._idle: list[S] = []
        self.busy_until = time.monotonic()

    def _connected(self, connection: Connection) -> None:
        """Called once for each new connection, before its first shell."""

    def _open_shell(self, connection: Connection) -> S:
        raise NotImplementedError

    @contextmanager
    def _borrow(self, timeout_s: float) -> Iterator[S]:
        """Any exception inside closes the connection, since the shell may be half-way through an answer."""
        asked_at = time.monotonic()
        self.busy_until = max(self.busy_until, asked_at + timeout_s)
        with self._turns:
            with self._door.enter(asked_at):
                if not self._connection.is_open():
                    self._connect()
                connection, idle = self._connection, self._idle
                shell = idle.pop() if idle else None
            with connection.deadline(timeout_s):
                if shell is None or not shell.is_open():
                    shell = self._open_shell(connection)
                yield shell
            idle.append(shell)

    def close(self) -> None:
        self._connection.close()

    def _connect(self) -> None:
        self._connection.close()
        connection = Connection(self._login)
        connection.open()
        self._connected(connection)
        self._connection, self._idle = connection, []


P = TypeVar("P", bound=ShellPool[Any])

_shared: dict[Hashable, ShellPool[Any]] = {}
_shared_lock = threading.Lock()


def shared(kind: Callable[..., P], login: Login, *arguments: Hashable) -> P:
    """The same arguments give the same connection. Those that have been idle for long are closed."""
    key = (kind, login, arguments)
    expect_contact()
    with _shared_lock:
        stale = [other for other, it in _shared.items() if it.busy_until < time.monotonic() - _IDLE_S]
        idle = [_shared.pop(other) for other in stale]
        if key not in _shared:
            _shared[key] = kind(login, *arguments)
        wanted = _shared[key]
    for pool in idle:  # outside the lock that all hosts share
        pool.close()
    return cast(P, wanted)
