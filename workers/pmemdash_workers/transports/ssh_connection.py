"""Opening SSH connections. No credential is sent to a server that has not shown its pinned key."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import paramiko

from pmemdash.core.ssh_keys import fingerprint, load_private_key
from pmemdash_workers.errors import AccessDenied, HostUnreachable
from pmemdash_workers.transports.contact import expect_contact

CONNECT_TIMEOUT_S = 15
_KEEPALIVE_S = 15
_WAKE_S = 3  # paramiko would wake ten times a second for each idle connection, to see whether it was closed


@dataclass(frozen=True)
class Login:
    address: str
    port: int
    username: str
    host_key: str | None
    private_key: str | None = field(default=None, repr=False)
    passphrase: str | None = field(default=None, repr=False)
    password: str | None = field(default=None, repr=False)
    sudo: bool = False
    sudo_password: str | None = field(default=None, repr=False)
    jump: "Login | None" = None

    @property
    def place(self) -> str:
        return f"{self.address} port {self.port}"


class Connection:
    """The sockets and SSH layers that lead to one server."""

    def __init__(self, login: Login) -> None:
        self.login = login
        self._socket: socket.socket | None = None
        self._layers: list[paramiko.Transport] = []

    @property
    def ssh(self) -> paramiko.Transport:
        return self._layers[-1]

    def is_open(self) -> bool:
        return bool(self._layers) and all(layer.is_active() for layer in self._layers)

    def close(self) -> None:
        if self._socket is not None:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
        for layer in self._layers:
            with suppress(OSError, EOFError, paramiko.SSHException):
                layer.close()
        if self._socket is not None:
            self._socket.close()

    @contextmanager
    def deadline(self, seconds: float) -> Iterator[None]:
        """Closes the socket when time is up, since some of paramiko's calls ignore every timeout."""
        expect_contact()
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            self.close()

        timer = threading.Timer(seconds, expire)
        timer.daemon = True
        timer.start()
        try:
            yield
        except (OSError, EOFError, paramiko.SSHException) as error:
            self.close()
            cause = f"no answer in {seconds:.0f} s" if expired.is_set() else _cause(error)
            through = f" through {self.login.jump.place}" if self.login.jump else ""
            raise HostUnreachable(f"Cannot reach {self.login.place}{through}: {cause}.") from error
        except BaseException:
            self.close()
            raise
        finally:
            timer.cancel()

    def open(self) -> None:
        with self.deadline(CONNECT_TIMEOUT_S):
            self._log_in(self.login)
            assert self._socket
            self._socket.settimeout(_WAKE_S)

    def read_host_key(self) -> str:
        """The key that the server offers, without logging in to it."""
        try:
            with self.deadline(CONNECT_TIMEOUT_S):
                return self._shake_hands(self.login)
        finally:
            self.close()

    def _shake_hands(self, login: Login) -> str:
        channel: socket.socket | paramiko.Channel
        if login.jump:
            self._log_in(login.jump)
            channel = self.ssh.open_channel("direct-tcpip", (login.address, login.port), ("127.0.0.1", 0))
        else:
            channel = self._socket = socket.create_connection((login.address, login.port), CONNECT_TIMEOUT_S)
            channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        layer = paramiko.Transport(channel)
        self._layers.append(layer)
        if login.host_key:  # a server has keys of several types: ask first for the type that was pinned
            pinned = login.host_key.split()[0].replace("ssh-rsa", "rsa-sha2")
            options = layer.get_security_options()
            options.key_types = sorted(options.key_types, key=lambda name: not name.startswith(pinned))
        layer.banner_timeout = layer.handshake_timeout = 2 * CONNECT_TIMEOUT_S  # the deadline says it better
        layer.start_client(timeout=2 * CONNECT_TIMEOUT_S)
        key = layer.get_remote_server_key()
        return f"{key.get_name()} {key.get_base64()}"

    def _log_in(self, login: Login) -> None:
        offered = self._shake_hands(login)
        if login.host_key is None:
            message = f"The host key of {login.place} is not confirmed."
            raise AccessDenied("host_key_unconfirmed", message, "Fetch and confirm it on the Hosts page.")
        if offered != login.host_key:
            raise AccessDenied(
                "host_key_changed",
                f"{login.place} offered the host key {fingerprint(offered)}, and {fingerprint(login.host_key)} is "
                "pinned. No credential was sent.",
                "If the machine was reinstalled, fetch and confirm its new key on the Hosts page. "
                "If it was not, something else answers at this address.",
            )
        try:
            if login.private_key:
                self.ssh.auth_publickey(login.username, load_private_key(login.private_key, login.passphrase))
            else:
                self.ssh.auth_password(login.username, login.password or "")
        except paramiko.AuthenticationException as error:
            if not self.is_open():
                raise
            raise _refused(login, error) from error
        if not self.ssh.is_authenticated():
            raise _refused(login, None)
        self.ssh.set_keepalive(_KEEPALIVE_S)


def _refused(login: Login, error: paramiko.AuthenticationException | None) -> AccessDenied:
    what = "key" if login.private_key else "password"
    advice = "Check the user name, and that the key is in its authorized_keys."
    if error is None:
        advice = "The server wants a second factor. Use an account that needs none."
    elif isinstance(error, paramiko.BadAuthenticationType):
        advice = f"The server accepts only: {', '.join(error.allowed_types)}."
    elif what == "password":
        advice = "Check the user name and the password."
    return AccessDenied("login_refused", f"{login.place} refused the {what} of {login.username}.", advice)


def _cause(error: Exception) -> str:
    if isinstance(error, paramiko.ChannelException):
        return f"the jump host says {error.text.lower()!r}"
    text = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    return text.rstrip(".") or "the connection was closed"
