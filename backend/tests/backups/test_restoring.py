import io
import os
import uuid
from datetime import timedelta

import pytest
import zstandard
from alembic import command
from sqlalchemy import func, select, text, update

from pmemdash import bootstrap
from pmemdash.backups import settling, writing
from pmemdash.backups.restoring import restore
from pmemdash.backups.writing import write_backup
from pmemdash.core.database import get_engine, transaction
from pmemdash.core.errors import AppError
from pmemdash.core.migrating import alembic_config
from pmemdash.core.revisions import KNOWN, MIGRATION_LOCK, stored_revision
from pmemdash.hosts.models import Hold, Volume
from pmemdash.hosts.service import get_target
from pmemdash.jobs.models import Job
from pmemdash.notifications.models import Notification
from pmemdash.plans.models import Schedule
from pmemdash.runs.models import DataSet, Run, RunTarget
from pmemdash.sharing.bars import first_bar
from pmemdash.tables import metadata
from pmemdash_workers.plans import advance_plan
from pmemdash_workers.scheduler import sweep
from testing.factories import make_run
from testing.filled import FIXTURES, PLAN, QUESTION, fill
from testing.fixtures import start_empty
from testing.uploads import upload
from testing.waiting import ok

IOSTAT = (FIXTURES / "run/iostat.txt").read_bytes()


def backup(engine=None):
    out = io.BytesIO()
    write_backup(engine or get_engine(), out)
    return out.getvalue()


def rows_of(engine):
    with engine.connect() as connection:
        connection.execute(text("SET LOCAL timezone = 'UTC'"))
        return {name: sorted(connection.scalars(text(f'SELECT t::text FROM "{name}" t'))) for name in metadata.tables}


def constraints_of(engine):
    with engine.connect() as connection:
        own = "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace"
        return sorted(connection.execute(text(own)).all())


@pytest.fixture
def move(db, backing_services, monkeypatch):
    """Backs the test's database up, empties it, and restores into it."""

    def move(start=lambda: None, **options):
        db.commit()
        packed = backup()
        start_empty(backing_services, monkeypatch)
        start()
        return restore(get_engine(), io.BytesIO(packed), **options)

    return move


def test_every_table_arrives_equal_with_no_superuser(client, db, tmp_path, blank, monkeypatch):
    fill(client, db, tmp_path)
    gone = make_run(db, title="a\tb\n\\.\n\\N µ")
    db.delete(make_run(db))
    db.commit()
    monkeypatch.setattr(settling, "settle", lambda *_, **__: [])
    with blank.begin() as connection:
        connection.execute(text("ALTER DATABASE restored SET DateStyle = 'SQL, DMY'"))
    blank.dispose()

    done = restore(blank, io.BytesIO(backup()))

    with blank.begin() as connection:
        connection.execute(text("ALTER DATABASE restored RESET DateStyle"))
        assert connection.scalar(text("SELECT nextval(pg_get_serial_sequence('run', 'number'))")) == gone.number + 2
    blank.dispose()
    original = rows_of(get_engine())
    assert rows_of(blank) == original
    assert constraints_of(blank) == constraints_of(get_engine())
    assert all(total.rows == len(original[name]) for name, total in done.manifest.tables.items())
    assert sum(map(bool, original.values())) > 30


def test_a_started_instance_gets_the_same_figures_and_files_and_keeps_its_folder(client, db, tmp_path, move):
    made = fill(client, db, tmp_path)
    large = os.urandom(5 * 2**20)
    [run] = upload(client, {"iostat.txt": IOSTAT, "large.bin": large})
    paths = [f"/figures/{made['figure_id']}", f"/runs/{run['id']}", f"/series?id={made['id']}"]
    paths += [f"/artifacts/{each['id']}/content" for each in run["artifacts"]]

    def shown():
        answers = [client.get(path) for path in paths] + [client.post("/comparisons", json={"study": "s"} | QUESTION)]
        assert [answer.status_code for answer in answers] == [200] * len(answers)
        return [answer.content for answer in answers]

    def start():
        bootstrap.migrate()
        bootstrap.register_local(disk_dir=tmp_path / "new", ram_dir=None, work_dir=tmp_path / "new-work")
        bootstrap.first_admin_link()
        tokens.append(bootstrap.issue_local_token())

    before, tokens = shown(), [bootstrap.issue_local_token()]
    assert move(start).unreadable_secrets == 0
    assert shown() == before
    assert large in before
    assert [client.get("/runs", headers={"Authorization": f"Bearer {one}"}).status_code for one in tokens] == [401, 200]
    assert db.scalar(select(Volume.path).where(Volume.name == "disk")) == str(tmp_path / "new")


@pytest.mark.parametrize("original_stopped", [False, True])
def test_nothing_that_was_in_flight_goes_on(client, db, tmp_path, move, original_stopped):
    made = fill(client, db, tmp_path)
    lab, kvm = get_target(db, "lab"), ok(client.get("/hosts/kvm"))
    due = {"kind": "launch", "due_at": func.now(), "queue": "site.default", "unannounced": True}
    running = make_run(db, status="running", step="run", **due)
    collected = make_run(db, status="collecting", step="clean_up", **due)
    db.add(Hold(machine_id=lab.host.machine_id, owner_kind="run", owner_id=running.id))
    db.add(DataSet(batch=running.batch, target_id=lab.id, key="k", directories={"data": "/mnt/pmem"}))

    notes = " ".join(move(original_stopped=original_stopped).notes)
    sweep()
    advance_plan(uuid.UUID(made["execution_id"]), "ingest")

    db.expire_all()
    assert (running.status, collected.status, collected.queue) == ("cancelled", "ingesting", "ingest")
    assert db.scalars(select(Run.id).where(Run.due_at.is_not(None))).all() == [collected.id]
    for model in (Job, Schedule, Notification):
        assert db.scalar(select(func.count()).where(model.due_at.is_not(None))) == 0
    assert db.scalars(select(Hold)).all() == []
    assert ok(client.get(f"/executions/{made['execution_id']}"))["status"] == "paused"
    assert "left" in first_bar(db, [lab.host.machine_id], None, 0).note
    assert (kvm["name"] in notes) is not original_stopped
    assert all(word in notes for word in ("/mnt/pmem", "0 2 * * *", str(running.number), "Paused", "Dropped"))
    ok(client.delete("/hosts/lab/maintenance"))


def test_a_resumed_plan_runs_again_what_it_had_in_flight(client, db, tmp_path, move):
    bootstrap.register_local(disk_dir=tmp_path, ram_dir=tmp_path / "ram", work_dir=tmp_path / "work")
    plan = ok(client.post("/executions", json={"study": "s", "text": PLAN, "bindings": {"target": "local"}}))["id"]

    def tick():
        with transaction() as own:
            own.execute(update(Job).values(status="succeeded", due_at=None, finished_at=func.now()))
        sweep()
        advance_plan(uuid.UUID(plan), "ingest")
        return db.execute(select(Run.status, Run.launch_labels["storage"]).join(RunTarget).order_by(Run.number)).all()

    storage = (tick() or tick())[0][1]
    first = select(func.min(Run.number)).scalar_subquery()
    db.execute(update(Run).where(Run.number == first).values(status="running", step="run"))
    move()
    assert tick() == [("cancelled", storage)]
    ok(client.post(f"/executions/{plan}/resume"))
    assert tick()[:2] == [("cancelled", storage), ("queued", storage)]


def test_the_bin_keeps_the_time_that_it_had_left(db):
    now = db.scalar(select(func.now()))
    run = make_run(db, deleted_at=now - timedelta(days=60), purge_at=now - timedelta(days=30))
    db.connection().execution_options(see_bin=True)
    settling.settle(db, now - timedelta(days=50), original_stopped=False)
    assert db.scalar(select(Run.purge_at).where(Run.id == run.id)) == now + timedelta(days=20)


def test_uploads_during_a_backup_neither_wait_nor_show_in_part(client, blank, monkeypatch):
    upload(client, {"iostat.txt": IOSTAT})
    before, copy_out = rows_of(get_engine()), writing._copy_out

    def busy(cursor, name, writer):
        copy_out(cursor, name, writer)
        if name in ("artifact", "run"):
            upload(client, {"iostat.txt": IOSTAT}, study=name)
            with transaction() as db:
                assert not db.scalar(select(func.pg_try_advisory_xact_lock(MIGRATION_LOCK)))

    monkeypatch.setattr(writing, "_copy_out", busy)
    restore(blank, io.BytesIO(backup()))
    after = rows_of(blank)
    assert len(rows_of(get_engine())["run"]) == 3
    assert all(after[name] == before[name] for name in ("run", "artifact", "artifact_chunk", "series", "measurement"))


def test_an_instance_with_data_is_refused(db):
    make_run(db)
    db.commit()
    before = rows_of(get_engine())
    with pytest.raises(AppError, match="has data in run, study"):
        restore(get_engine(), io.BytesIO(backup()))
    assert rows_of(get_engine()) == before


def test_a_backup_that_is_damaged_or_newer_changes_nothing(db, backing_services, monkeypatch):
    make_run(db, title="the title")
    db.commit()
    whole = zstandard.ZstdDecompressor().stream_reader(backup()).read()
    monkeypatch.setattr(writing, "stored_revision", lambda _: "9999")
    newer = backup()
    start_empty(backing_services, monkeypatch)
    bootstrap.issue_local_token()
    before = rows_of(get_engine())
    damaged = [whole[:-10], whole.replace(b"the title", b"the\ttitle")]
    for packed, code in [*((zstandard.compress(each), "damaged_backup") for each in damaged), (newer, "newer_backup")]:
        with pytest.raises(AppError) as raised:
            restore(get_engine(), io.BytesIO(packed))
        assert raised.value.code == code
    assert rows_of(get_engine()) == before


def test_an_older_backup_is_upgraded(db, blank):
    config = alembic_config()
    with blank.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, KNOWN[0])
        connection.execute(text("INSERT INTO account (id, username, role) VALUES (gen_random_uuid(), 'ana', 'admin')"))
        connection.execute(text("CREATE TABLE a_copy (n int)"))
    done = restore(get_engine(), io.BytesIO(backup(blank)))
    assert done.notes == ["The table a_copy is not pmemdash's, and was left out."]
    assert stored_revision(db) == KNOWN[-1] != done.manifest.revision
    assert [(each.username, each.active) for each in bootstrap.list_people()] == [("ana", True)]
