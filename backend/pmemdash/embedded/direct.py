"""A data folder's database for one command, whether or not `up` is running on it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pmemdash.embedded import folder
from pmemdash.embedded.instance import find_instance
from pmemdash.embedded.postgres import cluster_major, postgres
from pmemdash.embedded.processes import Supervisor
from pmemdash.embedded.sockets import socket_dir
from pmemdash.embedded.tools import Tools


@contextmanager
def folder_settings(data_dir: Path) -> Iterator[dict[str, str]]:
    """The PMEMDASH_* variables that `up` fills in. If it is stopped, PostgreSQL alone runs while the block lasts."""
    if running := find_instance(data_dir):
        yield running.settings
        return
    with folder.locked(data_dir), Supervisor(data_dir) as supervisor, socket_dir(data_dir) as sockets:
        supervisor.stop_leftovers()
        settings = {}
        if not (os.environ.get("PMEMDASH_SECRET_KEY") or os.environ.get("PMEMDASH_SECRET_KEY_FILE")):
            is_new = cluster_major(data_dir) is None  # else a key that is lost must not stand in a backup's way
            key_file = folder.secret_key_file(data_dir) if is_new else data_dir / folder.KEY_FILE
            settings["PMEMDASH_SECRET_KEY_FILE"] = str(key_file)
        with postgres(supervisor, Tools(supervisor), data_dir, sockets, durable=True) as url:
            yield settings | {"PMEMDASH_DATABASE_URL": url}
