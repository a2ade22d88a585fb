"""Commands over SSH, in a POSIX shell."""

from collections.abc import Sequence
from contextlib import suppress
from typing import BinaryIO

from pmemdash_workers.errors import AccessDenied
from pmemdash_workers.transports.base import Completed, as_text, quote
from pmemdash_workers.transports.ssh_connection import CONNECT_TIMEOUT_S, Connection, Login
from pmemdash_workers.transports.ssh_pool import ShellPool, shared
from pmemdash_workers.transports.ssh_shell import Shell


class SshTransport(ShellPool[Shell]):
    _sudo: tuple[tuple[str, ...], bytes] = ((), b"")

    def run(
        self, argv: Sequence[str], *, timeout_s: float, stdin: bytes = b"", sink: BinaryIO | None = None
    ) -> Completed:
        with self._borrow(timeout_s) as shell:
            return shell.run(argv, stdin, sink)

    def _connected(self, connection: Connection) -> None:
        if connection.login.sudo:
            with connection.deadline(2 * CONNECT_TIMEOUT_S):
                self._sudo = _find_sudo(connection)

    def _open_shell(self, connection: Connection) -> Shell:
        return Shell(connection, *self._sudo)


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


def shared_transport(login: Login) -> SshTransport:
    return shared(SshTransport, login)
