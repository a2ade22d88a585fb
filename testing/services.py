"""Throw-away PostgreSQL and Redis for tests."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pmemdash.embedded.postgres import postgres
from pmemdash.embedded.processes import Supervisor
from pmemdash.embedded.redis import redis
from pmemdash.embedded.sockets import socket_dir
from pmemdash.embedded.tools import Tools


@dataclass(frozen=True)
class Services:
    database_url: str
    """An empty database. Its user may create others."""
    redis_url: str


@contextmanager
def services() -> Iterator[Services]:
    """Real servers in a temporary folder, with fsync off. They and the folder are gone when the block ends."""
    with tempfile.TemporaryDirectory(prefix="pmemdash-test-") as name:
        folder = Path(name)
        with Supervisor(folder) as supervisor, socket_dir(folder) as sockets:
            tools = Tools(supervisor)
            with (
                postgres(supervisor, tools, folder, sockets, durable=False) as database_url,
                redis(supervisor, tools, sockets) as redis_url,
            ):
                yield Services(database_url, redis_url)
