"""Migrating under the lock, and what each process does on a database of another schema."""

import os
import subprocess
import uuid

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import func, select, text

from pmemdash import bootstrap
from pmemdash.core import revision_guard
from pmemdash.core.database import transaction
from pmemdash.core.migrating import alembic_config
from pmemdash.core.queue import ADVANCE_RUN, WakeUp, send
from pmemdash.core.revisions import HEAD, KNOWN, MIGRATION_LOCK, NewerDatabase, stored_revision
from pmemdash.published.files import read_files
from pmemdash.runs.models import Run
from pmemdash.studies.models import Study
from testing.cli import COMMAND, Cli
from testing.databases import other_database
from testing.factories import make_run
from testing.waiting import eventually, finished_run, ok
from testing.workers import Workers

NEWER, OLDER = "9999", KNOWN[-2]
REFUSALS = [(NEWER, "newer_database", "Upgrade this pmemdash"), (OLDER, "not_migrated", "pmemdash admin migrate")]


@pytest.fixture
def stamp(database, monkeypatch):
    """Marks the database as having another schema, until the test ends."""

    def mark(revision):
        with transaction() as db:
            db.execute(text("UPDATE alembic_version SET version_num = :revision"), {"revision": revision})

    monkeypatch.setattr(revision_guard, "TRUSTED_S", 0)
    yield mark
    mark(HEAD)


def test_the_known_revisions_are_alembics():
    scripts = ScriptDirectory.from_config(alembic_config())
    assert tuple(script.revision for script in scripts.walk_revisions())[::-1] == KNOWN


@pytest.mark.slow
def test_two_migrations_at_once_take_turns(database):
    waiting = text("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")
    with other_database() as engine, engine.connect() as connection:
        env = os.environ | {"PMEMDASH_DATABASE_URL": engine.url.render_as_string(hide_password=False)}
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        both = [subprocess.Popen([COMMAND, "admin", "migrate"], env=env) for _ in range(2)]
        try:
            eventually(lambda: connection.scalar(waiting) == 2, 120, "both waiting at the lock")
            assert stored_revision(connection) is None
        finally:
            connection.rollback()
            statuses = [process.wait(120) for process in both]
        assert statuses == [0, 0]
        assert stored_revision(connection) == HEAD
        assert sorted(connection.scalars(select(Study.name))) == sorted(file.name for file in read_files())


def test_published_studies_are_not_loaded_once_a_newer_migration_got_in_between(stamp, db, monkeypatch):
    monkeypatch.setattr(bootstrap.command, "upgrade", lambda *_: stamp(NEWER))
    with pytest.raises(NewerDatabase):
        bootstrap.migrate()
    assert db.scalars(select(Study.name)).all() == []


@pytest.mark.parametrize(("revision", "code", "advice"), REFUSALS)
def test_the_api_refuses_for_as_long_as_the_schema_is_another(stamp, client, anonymous, revision, code, advice):
    ok(client.get("/studies"))
    stamp(revision)

    for refused in (client.post("/studies", json={"name": "s"}), anonymous.get("/auth/sign-in")):
        problem = ok(refused, 503)
        assert problem["code"] == code
        assert all(words in problem["detail"] for words in (revision, HEAD, advice))
    assert ok(client.get("http://testserver/readyz"), 503)["database"] is False
    stamp(HEAD)
    assert ok(client.get("/studies"))["items"] == []


@pytest.mark.slow
def test_admin_and_up_refuse_a_newer_database(stamp, backing_services, tmp_path):
    cli = Cli(tmp_path)
    stamp(NEWER)
    for command in ("migrate", "setup-link"):
        assert cli.json("admin", command, env=backing_services, status=1)["code"] == "newer_database"
    assert "A newer pmemdash has migrated" in cli("up", "--port", "0", env=backing_services, status=1).err


def ended(workers, name):
    eventually(lambda: workers.processes[name].exitcode is not None, 60, f"the end of the {name}")
    return workers.processes[name].exitcode, (workers.folder / f"{name}.log").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(("revision", "code", "advice"), REFUSALS)
def test_no_kind_of_worker_starts(stamp, backing_services, tmp_path, revision, code, advice):
    stamp(revision)
    with Workers(backing_services, tmp_path) as workers:
        for name in workers.processes:
            status, log = ended(workers, name)
            assert (status, advice in log, "Traceback" in log) == (1, True, False), log


@pytest.mark.slow
def test_running_workers_take_no_more_steps_and_stop(stamp, backing_services, client, db, tmp_path):
    def wake(queue):
        """A run whose only step is to find that it has no files, or that it was cancelled."""
        step = {"step": "ingest", "status": "ingesting"} if queue == "ingest" else {"step": "wait", "status": "queued"}
        run = make_run(db, queue=queue, due_at=func.now(), cancel_requested=queue != "ingest", **step)
        db.commit()
        send([WakeUp(ADVANCE_RUN, queue, run.id)])
        return str(run.id)

    queues = ("ingest", "site.default")
    with Workers(backing_services, tmp_path) as workers:
        for run_id in [wake(queue) for queue in queues]:
            finished_run(client, run_id)
        stamp(NEWER)
        left = [wake(queue) for queue in queues]
        for name in workers.processes:
            assert "Upgrade this pmemdash" in ended(workers, name)[1]
    untouched = select(Run.attempt, Run.due_at.is_not(None)).where(Run.id.in_(map(uuid.UUID, left)))
    assert db.execute(untouched).all() == [(0, True), (0, True)]
