"""Fills an instance with every kind of record, for a dump."""

import json
import uuid
from datetime import UTC, datetime

from sqlalchemy import ARRAY, Text, cast, func, select, update
from sqlalchemy.dialects.postgresql import JSONB

from pmemdash.accounts.service import issue_setup_token
from pmemdash.core.secrets import seal
from pmemdash.history.models import HistoryCase, Touch
from pmemdash.hosts.models import Hold, Target
from pmemdash.runs.models import DataSet, Run
from pmemdash.tables import metadata
from pmemdash.timelines.models import Leg, LiveRate
from testing.filled import FIXTURES, PASSWORD, fill
from testing.full_study import store_full_study
from testing.migrations import T0, journal
from testing.uploads import upload
from testing.waiting import ok

FOLDER = "/srv/lab"
_NEVER = datetime(2999, 1, 1, tzinfo=UTC)


def store_everything(client, db, folder):
    issue_setup_token(db)
    db.commit()
    values = fill(client, db, folder)
    ok(client.patch("/studies/s", json={"name": "nightly"}))
    store_full_study(client, db)
    recorded = {name: (FIXTURES / "run" / name).read_bytes() for name in ("fio.json", "fio_iops.1.log", "mpstat.txt")}
    upload(client, recorded, study="recorded")
    transcript = FIXTURES.parent / "applications/fixtures/written-hammerdb.out"
    upload(client, {"hammerdb.log": transcript.read_bytes()}, study="recorded")
    ok(client.put(f"/change-points/{values['change_id']}/decision", json={"status": "accepted", "reason": "Build 2"}))
    launch = {"workload": "fio", "target": "local", "study": "launched"}
    ok(client.post("/runs", json=launch, headers={"Idempotency-Key": "once"}))
    assert client.post("/auth/sign-in", json={"username": "ana", "password": PASSWORD[::-1]}).status_code == 401
    _store_what_workers_do(db, values["job_id"])
    _make_timeless(db, folder)
    db.commit()


def leave_a_search_due(db):
    """Last, since reading a history does that search."""
    db.add(Touch(case_id=db.scalars(select(HistoryCase.id)).first(), batch=uuid.uuid4()))
    db.commit()


def _store_what_workers_do(db, job_id):
    target = db.scalars(select(Target).where(Target.name == "lab")).one()
    moved = db.scalars(select(Run).where(Run.kind == "launch", Run.status == "succeeded").order_by(Run.number)).first()
    db.add_all(
        [
            Hold(machine_id=target.host.machine_id, owner_kind="job", owner_id=job_id),
            DataSet(batch=moved.batch, target_id=target.id, key="fio", directories={"data": FOLDER}, sound=True),
            Leg(run_id=moved.id, number=1, intent={}, journal=json.loads(journal(20, 20))),
            LiveRate(run_id=moved.id, at=T0, value=10),
        ]
    )
    db.execute(update(Run).where(Run.batch == moved.batch).values(sealed_password=seal({"password": "of a run"})))
    db.flush()


def _make_timeless(db, folder):
    """Nothing expires, and the folder in which it was made gives way to one of no machine's."""
    for table in metadata.tables.values():
        for column in table.columns:
            if column.name in ("expires_at", "purge_at", "ends_at"):
                db.connection().execute(update(table).where(column.is_not(None)).values({column: _NEVER}))
            elif isinstance(column.type, Text | JSONB | ARRAY):
                words = cast(column, Text)
                moved = cast(func.replace(words, str(folder), FOLDER), column.type)
                db.connection().execute(update(table).where(words.contains(str(folder))).values({column: moved}))
