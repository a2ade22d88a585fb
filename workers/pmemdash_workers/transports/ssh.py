"""Commands over SSH, on connections that the threads of a worker share."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import BinaryIO

from pmemdash_workers.errors import AccessDenied
from pmemdash_workers.transports.base import Completed, as_text, quote
from pmemdash_workers.transports.ssh_connection import CONNECT_TIMEOUT_S, Connection, Login
from pmemdash_workers.transports.ssh_shell import Shell

_IDLE_S = 300
_SHELLS = 4  # at once on one connection; sshd allows ten unless told otherwise


class SshTransport:
    def __init__(self, login: Login) -> None:
        self._login = login
        self._lock = threading.Lock()
        self._turns = threading.Semaphore(_SHELLS)
        self._connection = Connection(login)
        self._idle: list[Shell] = []
        self._sudo: tuple[tuple[str, ...], bytes] = ((), b"")
        self.busy_until = time.monotonic()

    def run(
        self, argv: Sequence[str], *, timeout_s: float, stdin: bytes = b"", sink: BinaryIO | None = None
    ) -> Completed:
        self.busy_until = max(self.busy_until, time.monotonic() + timeout_s)
        with self._turns:
            with self._lock:
                if not self._connection.is_open():
                    self._connect()
                connection, idle = self._connection, self._idle
                shell = idle.pop() if idle else None
            with connection.deadline(timeout_s):
                if shell is None or not shell.is_open():
                    shell = Shell(connection, *self._sudo)
                completed = shell.run(argv, stdin, sink)
            idle.append(shell)
        return completed

    def close(self) -> None:
        self._connection.close()

    def _connect(self) -> None:
        self._connection.close()
        connection = Connection(self._login)
        connection.open()
        if self._login.sudo:
            with connection.deadline(2 * CONNECT_TIMEOUT_S):
                self._sudo = _find_sudo(connection)
        self._connection, self._idle = connection, []


def _find_sudo(connection: Connection) -> tuple[tuple[str, ...], bytes]:
    """The words before the shell's name, and the input before its first command.

    The password is sent only if sudo will read it, or the shell would. -k makes sudo ignore its cache, so that it
    asks every time or never.
    """
    login = connection.login
    ways: list[tuple[tuple[str, ...], bytes]] = [(("sudo", "-k", "-n", "--"), b"")]
    if password := login.sudo_password or login.password:
        ways.append((("sudo", "-k", "-S", "-p", "", "--"), password.encode() + b"\n"))
    for prefix, first_input in ways:
        with connection.ssh.open_session() as channel:
            channel.exec_command(quote((*prefix, "sh", "-c", "true")))
            with suppress(OSError):  # it may end without reading, and its status says why
                channel.sendall(first_input)
                channel.shutdown_write()
            said = as_text(channel.makefile_stderr("rb").read())
            status = channel.recv_exit_status()
        if status == 0:
            return prefix, first_input
        if status == -1:
            raise EOFError("the connection was cut")
    raise AccessDenied(
        "sudo_refused",
        f"{login.username} cannot use sudo on {login.place}.",
        "Give the sudo password, allow the user in sudoers (without requiretty), or turn sudo off for this host.",
        said.strip(),
    )


_shared: dict[Login, SshTransport] = {}
_shared_lock = threading.Lock()


def shared_transport(login: Login) -> SshTransport:
    """The same login gives the same connection. Those that have been idle for long are closed."""
    with _shared_lock:
        for other in [other for other, it in _shared.items() if it.busy_until < time.monotonic() - _IDLE_S]:
            _shared.pop(other).close()
        if login not in _shared:
            _shared[login] = SshTransport(login)
        return _shared[login]
