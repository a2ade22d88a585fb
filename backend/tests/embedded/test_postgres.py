import os
import stat
import subprocess
from contextlib import contextmanager

import psycopg
import pytest

from pmemdash.embedded.errors import StartError
from pmemdash.embedded.postgres import postgres
from pmemdash.embedded.processes import Supervisor
from pmemdash.embedded.sockets import socket_dir
from pmemdash.embedded.tools import Tools


@contextmanager
def database(folder):
    with (
        Supervisor(folder) as supervisor,
        socket_dir(folder) as sockets,
        postgres(supervisor, Tools(supervisor), folder, sockets, durable=False) as url,
        psycopg.connect(url, autocommit=True) as connection,
    ):
        yield connection


def test_it_runs_below_a_private_folder_with_a_long_name_and_loosens_nothing(tmp_path):
    private = tmp_path / ("a, b & 'c' " * 12)
    private.mkdir(mode=0o700)

    with database(private / "data") as connection:
        assert connection.execute("SELECT 'É' ILIKE 'é', current_setting('listen_addresses')").fetchone() == (True, "")

    assert stat.S_IMODE(private.stat().st_mode) == 0o700
    assert (private / "data/postgres").stat().st_uid != 0


def test_an_interrupted_first_start_is_done_again(tmp_path):
    (tmp_path / "postgres.unfinished").mkdir()
    (tmp_path / "postgres.unfinished/PG_VERSION").write_text("15\n")

    with database(tmp_path) as connection:
        assert connection.info.dbname == "pmemdash"


def test_a_stranger_with_the_old_servers_pid_neither_blocks_the_start_nor_is_harmed(tmp_path):
    lock = tmp_path / "postgres/postmaster.pid"
    with database(tmp_path) as connection:
        connection.execute("CREATE TABLE kept AS SELECT 42")
        lines = lock.read_text().splitlines()
    owner = lock.parent.stat().st_uid

    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=owner) as stranger:
        lock.write_text("\n".join([str(stranger.pid), *lines[1:], ""]))
        os.chown(lock, owner, -1)
        with database(tmp_path) as connection:
            assert connection.execute("TABLE kept").fetchall() == [(42,)]
        assert stranger.poll() is None


@pytest.mark.parametrize(("version", "advice"), [("9999\n", "system package postgresql-9999"), ("", "from a backup")])
def test_data_that_cannot_be_opened_are_left_alone(tmp_path, monkeypatch, version, advice):
    monkeypatch.setenv("PMEMDASH_TOOLS", "system")
    (tmp_path / "postgres").mkdir()
    (tmp_path / "postgres/PG_VERSION").write_text(version)

    with pytest.raises(StartError, match=advice), database(tmp_path):
        pass

    assert [(path.name, path.read_text()) for path in (tmp_path / "postgres").iterdir()] == [("PG_VERSION", version)]
