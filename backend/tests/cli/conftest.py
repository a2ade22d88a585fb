from pathlib import Path

import pytest

from pmemdash import bootstrap
from testing.cli import Cli, Server


@pytest.fixture(scope="session")
def server(backing_services):
    started = Server(backing_services)
    try:
        started.start()
        yield started
    finally:
        started.stop()


@pytest.fixture
def offline(tmp_path):
    """The command, with no server to find."""
    command = Cli(tmp_path)
    yield command
    for process in command.started:
        with process:
            process.kill()


@pytest.fixture
def token(client):
    return client.headers["Authorization"].removeprefix("Bearer ")


@pytest.fixture
def cli(offline, server, token):
    offline.env |= {"PMEMDASH_URL": server.url, "PMEMDASH_TOKEN": token}
    return offline


@pytest.fixture
def local(database, tmp_path):
    """The target `local`. Both its volumes are in the test's own folder."""
    folders = {name: tmp_path / name for name in ("disk_dir", "ram_dir", "work_dir")}
    for folder in folders.values():
        folder.mkdir()
    bootstrap.register_local(**folders)


@pytest.fixture(scope="session")
def captures():
    return Path(__file__).parents[1] / "formats" / "fixtures"
