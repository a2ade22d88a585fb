"""Commands over SSH, on connections that the threads of a worker share."""

import io
import threading
import time
from collections.abc import Sequence
from typing import BinaryIO

import paramiko

from pmemdash_workers.errors import AccessDenied
from pmemdash_workers.transports.base import Completed, as_text, quote
from pmemdash_workers.transports.ssh_connection import CONNECT_TIMEOUT_S, Connection, Login

# A login shell may print greetings. Output starts after this line.
_START = "pmemdash-output-starts-here"
_IDLE_S = 300
_BLOCK_BYTES = 2**18


class SshTransport:
    def __init__(self, login: Login) -> None:
        self._login = login
        self._lock = threading.Lock()
        self._connection = Connection(login)
        self._prefix: tuple[str, ...] = ()
        self._first_input = b""
        self.busy_until = time.monotonic()

    def run(
        self, argv: Sequence[str], *, timeout_s: float, stdin: bytes = b"", sink: BinaryIO | None = None
    ) -> Completed:
        self.busy_until = max(self.busy_until, time.monotonic() + timeout_s)
        with self._lock:
            if not self._connection.is_open():
                self._connect()
            connection, argv, stdin = self._connection, (*self._prefix, *argv), self._first_input + stdin
        return _execute(connection, argv, timeout_s, stdin, sink)

    def close(self) -> None:
        self._connection.close()

    def _connect(self) -> None:
        self._connection.close()
        connection = Connection(self._login)
        connection.open()
        try:
            if self._login.sudo:
                self._prefix, self._first_input = _find_sudo(connection)
        except BaseException:
            connection.close()
            raise
        self._connection = connection


def _find_sudo(connection: Connection) -> tuple[tuple[str, ...], bytes]:
    """The words before each command, and the input before its own.

    The password is sent only if sudo will read it, or it would become the command's input. -k makes sudo ignore
    its cache, so that it asks every time or never.
    """
    login = connection.login
    ways: list[tuple[tuple[str, ...], bytes]] = [(("sudo", "-k", "-n", "--"), b"")]
    if password := login.sudo_password or login.password:
        ways.append((("sudo", "-k", "-S", "-p", "", "--"), password.encode() + b"\n"))
    for prefix, first_input in ways:
        tried = _execute(connection, (*prefix, "true"), CONNECT_TIMEOUT_S, first_input, None)
        if tried.status == 0:
            return prefix, first_input
    raise AccessDenied(
        "sudo_refused",
        f"{login.username} cannot use sudo on {login.place}.",
        "Give the sudo password, allow the user in sudoers (without requiretty), or turn sudo off for this host.",
        tried.stderr.strip(),
    )


def _execute(
    connection: Connection, argv: Sequence[str], timeout_s: float, stdin: bytes, sink: BinaryIO | None
) -> Completed:
    collected = io.BytesIO()
    with connection.deadline(timeout_s), connection.ssh.open_session() as channel:
        channel.exec_command(f"echo {_START}; {quote(argv)}")
        try:
            channel.sendall(stdin)
            channel.shutdown_write()
        except OSError:
            if not channel.exit_status_ready():  # else it ended without reading, and its status says why
                raise
        greeting, started = _skip_greeting(channel, sink or collected)
        while block := channel.recv(_BLOCK_BYTES):
            (sink or collected).write(block)
        stderr = as_text(channel.makefile_stderr("rb").read())
        status = channel.recv_exit_status()
        if status == -1:
            raise EOFError("the connection was cut")
    if not started:
        raise AccessDenied(
            "no_shell",
            f"{connection.login.username} gets no ordinary shell on {connection.login.place}.",
            "Use an account with a POSIX shell, no forced command and a password that has not expired.",
            (as_text(greeting) + stderr).strip()[-2000:],
        )
    return Completed(status, collected.getvalue(), stderr)


def _skip_greeting(channel: paramiko.Channel, sink: BinaryIO) -> tuple[bytes, bool]:
    seen = b""
    while block := channel.recv(_BLOCK_BYTES):
        seen = seen[-4096:] + block
        greeting, found, rest = seen.partition(f"{_START}\n".encode())
        if found:
            sink.write(rest)
            return greeting, True
    return seen, False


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
