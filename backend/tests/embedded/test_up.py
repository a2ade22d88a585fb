import os
import re
import socket
import stat
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import psycopg
import pytest

from pmemdash.embedded.folder import ram_dir_path
from pmemdash.embedded.instance import find_instance
from pmemdash.embedded.tools import tools_dir
from testing.services import services

pytestmark = pytest.mark.slow


def programs_named(name, up):
    paths = set()
    for process in up.processes():
        with suppress(psutil.NoSuchProcess):
            paths.add(Path(process.exe()))
    return {path for path in paths if path.name == name}


def test_only_parsing_gives_way_to_other_work(up, wait_for):
    ingest = up.child("ingest")
    parser = wait_for(ingest.children)[0]
    assert [ingest.nice(), parser.nice()] == [max(10, os.nice(0))] * 2
    assert {up.child(name).nice() for name in ("api", "worker", "scheduler")} == {os.nice(0)}
    if (session := Path(f"/proc/{parser.pid}/autogroup")).exists():
        assert session.read_text().endswith(" nice 10\n")


def test_a_restart_keeps_the_data_and_the_key_and_renews_the_token(start_up):
    first = start_up().ready()
    assert re.search(rf"one-time link:\s+{first.instance.url}/\S+", first.output)
    assert first.get("/readyz").status_code == 200
    first.sql("CREATE TABLE kept AS SELECT 42 AS answer")
    key = (first.data_dir / "secret.key").read_text()
    assert ram_dir_path(first.data_dir).is_dir()
    assert len(first.processes()) >= 7

    assert first.stop() == 0
    assert first.processes() == []
    assert find_instance(first.data_dir) is None
    assert not ram_dir_path(first.data_dir).exists()

    second = start_up().ready()
    assert second.sql("SELECT answer FROM kept") == [(42,)]
    assert (second.data_dir / "secret.key").read_text() == key
    assert second.get("/api/v1/runs").status_code == 200
    second.instance = replace(second.instance, token=first.instance.token)
    assert second.get("/api/v1/runs").status_code == 401


def test_only_the_api_is_on_the_network_and_the_rest_is_private(up):
    listening = set()
    for process in up.processes():
        with suppress(psutil.NoSuchProcess):  # PostgreSQL's backends come and go
            addresses = [c.laddr for c in process.net_connections("inet") if c.status == psutil.CONN_LISTEN]
            listening |= {f"http://{ip}:{port}" for ip, port in addresses}
    assert listening == {up.instance.url}
    assert up.instance.url.startswith("http://127.0.0.1:")
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in up.data_dir.iterdir()}
    assert (modes["secret.key"], modes["instance.json"], modes["sockets"]) == (0o600, 0o600, 0o700)
    assert not any(mode & 0o077 for mode in modes.values()), modes


def test_a_second_up_on_the_folder_is_refused_and_disturbs_nothing(up, start_up):
    second = start_up(up.data_dir)

    assert second.process.wait(60) == 1
    assert "already running" in second.output
    assert up.instance.url in second.output
    assert find_instance(up.data_dir) == up.instance
    assert up.get("/readyz").status_code == 200


def test_each_part_has_a_title_and_none_holds_what_is_anothers(up):
    def files(process):
        links = set()
        for path in Path(f"/proc/{process.pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                links.add(str(path.readlink()))
        return links

    held = files(psutil.Process(up.process.pid))
    for name in ("api", "worker", "ingest", "scheduler"):
        assert name in " ".join(up.child(name).cmdline())
        shared = (files(up.child(name)) & held) - {os.devnull, "anon_inode:[eventpoll]"}  # all epolls have one name
        assert [file.partition(":")[0] for file in shared] == (["socket"] if name == "api" else [])


def test_a_busy_port_is_reported_before_anything_starts(start_up):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        up = start_up(port=port)
        assert up.process.wait(60) == 1

    assert f"Port {port} is already in use" in up.output
    assert not (up.data_dir / "postgres").exists()
    assert up.processes() == []


def test_configured_servers_are_used_and_left_running(start_up):
    with services() as running:
        env = {"PMEMDASH_DATABASE_URL": running.database_url, "PMEMDASH_REDIS_URL": running.redis_url}
        up = start_up(env=env).ready()
        assert not {"postgres", "redis-server"} & {process.info["name"] for process in up.processes()}
        assert up.stop() == 0

        with psycopg.connect(running.database_url) as connection:
            assert connection.execute("SELECT count(*) FROM alembic_version").fetchone() == (1,)


def test_a_database_that_does_not_answer_is_reported_without_its_password(start_up, tmp_path):
    up = start_up(env={"PMEMDASH_DATABASE_URL": f"postgresql://me:s3cret@/absent?host={tmp_path}"})

    assert up.process.wait(60) == 1
    assert "Check PMEMDASH_DATABASE_URL" in up.output
    assert "s3cret" not in up.output
    assert up.processes() == []


def test_a_run_succeeds_with_only_downloaded_tools_in_an_awkward_folder(start_up, wait_for, tmp_path):
    data_dir = tmp_path / ("lab's data, 100% é: " + "x" * 100)
    up = start_up(data_dir, env={"PMEMDASH_TOOLS": "conda"}).ready()

    answer = up.cli("run fio --target local --study s --param size=16m --param runtime=1 --wait --json")

    assert [run["status"] for run in answer["runs"]] == ["succeeded"]
    assert "conda" in up.sql("SELECT version()")[0][0]
    up.cli("run fio --target local --study s --param size=16m --param runtime=300 --json")
    assert wait_for(lambda: programs_named("fio", up)) == {(tools_dir() / "fio/bin/fio").resolve()}
    if os.geteuid() == 0:
        assert up.child("postgres").uids().real != 0
