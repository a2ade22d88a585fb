"""A Redis server on a socket in a private folder. It carries only wake-ups, so it keeps nothing on disk."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pmemdash.embedded.processes import Program, Supervisor
from pmemdash.embedded.tools import Tools


@contextmanager
def redis(supervisor: Supervisor, tools: Tools, sockets: Path) -> Iterator[str]:
    """Run the server, and give its URL."""
    path = sockets / "redis.sock"
    settings = {"port": 0, "unixsocket": path, "unixsocketperm": 700, "dir": sockets, "save": "", "appendonly": "no"}
    options = [word for key, value in settings.items() for word in (f"--{key}", str(value))]
    child = supervisor.start(Program("redis", [tools.redis_server(), *options]))
    try:
        supervisor.wait_until(lambda: _answers(path), [child], timeout_s=60)
        yield f"redis+socket://{path}"
    finally:
        supervisor.stop("redis")


def _answers(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(1)
        try:
            connection.connect(str(path))
            connection.sendall(b"PING\r\n")
            return connection.recv(16).startswith(b"+PONG")
        except OSError:
            return False
