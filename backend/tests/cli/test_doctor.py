"""`pmemdash doctor`, on installations that are well and on ones that are broken."""

import shutil
import uuid
from datetime import timedelta
from importlib.metadata import version
from types import SimpleNamespace

import pytest
from sqlalchemy import delete, func, text

from pmemdash.cli.checkups import this_machine
from pmemdash.cli.checkups.verdicts import cause, judge_clock
from pmemdash.embedded.instance import Instance, publish_instance
from pmemdash.hosts.models import Hold
from pmemdash.hosts.schemas import CheckReport
from pmemdash.runs.models import RunTarget
from pmemdash.status.models import Process
from pmemdash.tables import metadata
from testing.databases import other_database
from testing.factories import make_run
from testing.inventories import add_kvm_host
from testing.sshd import free_port


class Findings:
    def __init__(self, cli, status, **env):
        outcome = cli("doctor", "--json", status=status, env=env)
        self.text, self.checks = outcome.out + outcome.err, outcome.json["checks"]
        assert outcome.json["healthy"] == (status == 0)
        assert all(one["advice"] for one in self.checks if one["verdict"] in ("warning", "failed"))

    def of(self, verdict):
        return {one["check"] for one in self.checks if one["verdict"] == verdict}

    def said(self, check):
        return " ".join(f"{one['message']} {one['advice']}" for one in self.checks if one["check"] == check)


@pytest.fixture
def staffed(db):
    """The reports of live workers."""
    common = {"machine": "m", "pid": 1, "version": version("pmemdash"), "concurrency": 1, "started_at": func.now()}
    sites = {"worker": ["default", "unserved"], "ingest": [], "scheduler": []}
    soon = func.now() + timedelta(minutes=10)
    db.add_all(Process(id=uuid.uuid4(), kind=kind, sites=own, seen_at=soon, **common) for kind, own in sites.items())
    db.commit()
    yield
    db.execute(delete(Process))
    db.commit()


def contents(db):
    tables = [table for table in metadata.sorted_tables if table.name != "api_token"]  # it notes its last use
    return [sorted(db.scalars(text(f'SELECT t::text FROM "{table.name}" t'))) for table in tables]


def test_beside_up_every_check_is_made_and_nothing_changes(offline, server, token, backing_services, staffed, db):
    folder = offline.folder / "data"
    folder.mkdir()
    publish_instance(folder, Instance(server.url, token, backing_services | {"PMEMDASH_PUBLIC_URL": server.url}))
    before = contents(db)

    found = Findings(offline, 0)

    assert found.of("ok") | {"data_folder"} == {one["check"] for one in found.checks}, found.text
    assert len(found.checks) == 13
    assert "free" in found.said("data_folder")
    assert contents(db) == before
    assert [path.name for path in folder.iterdir()] == ["instance.json"]
    assert token not in found.text
    assert backing_services["PMEMDASH_SECRET_KEY"] not in found.text


def test_a_url_and_a_token_show_workers_hosts_and_machines(cli, client, db):
    host = add_kvm_host(client, db)
    failure = {"code": "unreachable", "message": "No route to it.", "advice": "Plug it in."}
    host.report = CheckReport(reachable=False, failure=failure).model_dump(mode="json")
    held = {"kind": "launch", "status": "failed", "step": "clean_up", "waiting_for": "Waiting for kvm to answer."}
    target = RunTarget(machine_id=host.machine_id, name="kvm", part="server", volumes={})
    run = make_run(db, targets=[target], queue="site.unserved", started_at=func.now(), **held)
    db.add(Hold(machine_id=host.machine_id, owner_kind="run", owner_id=run.id))
    db.execute(delete(Process))
    db.commit()

    found = Findings(cli, 1)

    assert (found.of("failed"), found.of("warning")) == ({"workers"}, {"hosts", "machines"}), found.text
    assert found.of("ok") == {"api", "database", "schema", "clock", "redis"}
    assert "No scheduler is running" in found.said("workers")
    assert "kvm: No route to it. Plug it in." in found.said("hosts")
    assert f"held by run {run.number}" in found.said("machines")
    assert "PMEMDASH_TOKEN" in Findings(cli, 1, PMEMDASH_TOKEN="wrong").said("api")


def test_with_nothing_running_it_says_how_to_start(offline):
    assert "Start one with `pmemdash up`" in offline("doctor", status=1).words
    assert not (offline.folder / "data").exists()


def test_one_fault_hides_no_other(offline, client, db, backing_services, staffed):
    add_kvm_host(client, db)
    wrong = {
        "PMEMDASH_LEASE_S": "soon",
        "PMEMDASH_SECRET_KEY": "hunter2" * 5,
        "PMEMDASH_REDIS_URL": f"redis://:hunter2@127.0.0.1:{free_port()}/0",
        "PMEMDASH_PUBLIC_URL": f"http://127.0.0.1:{free_port()}",
    }

    found = Findings(offline, 1, **backing_services | wrong)

    assert (found.of("failed"), found.of("warning")) == ({"settings", "secret_key", "redis", "workers"}, {"public_url"})
    assert "PMEMDASH_LEASE_S" in found.said("settings")
    assert "does not open: 2" in found.said("secret_key")
    assert "hunter2" not in found.text


def test_a_database_that_is_away_or_empty(offline, database):
    away = Findings(offline, 1, PMEMDASH_DATABASE_URL=f"postgresql://me:hunter2@127.0.0.1:{free_port()}/none")
    assert away.of("failed") == {"settings", "database", "secret_key"}
    assert "hunter2" not in away.text
    with other_database() as engine:
        empty = Findings(offline, 1, PMEMDASH_DATABASE_URL=engine.url.render_as_string(hide_password=False))
    assert "pmemdash admin migrate" in empty.said("schema")


def test_no_piece_of_a_misread_password_is_quoted(monkeypatch):
    monkeypatch.setenv("PMEMDASH_DATABASE_URL", "postgresql://me:hun@Ter2@db/x")
    assert cause(OSError("failed to resolve host 'ter2@db'\nmore")) == "failed to resolve host '***@db'."


def test_a_slow_answer_is_not_a_wrong_clock():
    assert judge_clock(105, asked_at=100, answered_at=110).verdict == "ok"
    assert "50 s behind" in judge_clock(160, asked_at=100, answered_at=110).message
    assert "40 s ahead" in judge_clock(60, asked_at=100, answered_at=110).message


def test_a_full_folder_without_its_key_and_missing_tools(tmp_path, monkeypatch):
    (tmp_path / "postgres").mkdir()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5000))
    for name in ("PMEMDASH_SECRET_KEY", "PMEMDASH_SECRET_KEY_FILE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PMEMDASH_TOOLS", "conda")
    monkeypatch.setenv("PMEMDASH_TOOLS_DIR", str(tmp_path / "tools"))

    assert [(one.verdict, one.message) for one in this_machine.check_data_folder(tmp_path)] == [
        ("failed", f"{tmp_path}/secret.key is missing."),
        ("failed", f"{tmp_path} has 5.0 kB free."),
    ]
    assert [one.verdict for one in this_machine.check_tools(tmp_path / "new")] == ["warning"] * 4
    assert not (tmp_path / "tools").exists()
