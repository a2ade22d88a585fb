"""Small runs of one upload are parsed together, and come out as they would alone."""

import json
import sys
import uuid

import pytest
from sqlalchemy import select, update

from backend.benchmarks.files import fio_report
from pmemdash.core import queue
from pmemdash.core.leases import from_now
from pmemdash.results import ingest
from pmemdash.runs.models import Run
from pmemdash.uploads.waking import GROUP_RUNS, SMALL_RUN_BYTES
from pmemdash_workers.runs.machine import advance
from testing.waiting import ok

OF_ONE_UPLOAD = {"id", "number", "batch", "study", "artifact_id", "run_id", "created_at", "finished_at", "case_id"}


def report(iops, padding=0):
    return json.dumps(fio_report(iops, 4096, 1, 10**9, 60)) + " " * padding


def send(client, contents, study="s"):
    files = [("file", (f"{number}.json", content)) for number, content in enumerate(contents)]
    return [run["id"] for run in ok(client.post("/uploads", data={"study": study, "each": True}, files=files))["runs"]]


def parse(*ids):
    for run_id in ids:
        advance(uuid.UUID(str(run_id)), "ingest")


def statuses(db):
    return list(db.scalars(select(Run.status).order_by(Run.number)))


def substance(value):
    if isinstance(value, dict):
        return {key: substance(item) for key, item in value.items() if key not in OF_ONE_UPLOAD}
    return list(map(substance, value)) if isinstance(value, list) else value


def test_the_messages_of_an_upload_are_few_and_enough(client, db, monkeypatch):
    monkeypatch.setattr(queue, "send", (messages := []).extend)
    contents = [report(1000 + number) for number in range(GROUP_RUNS + 2)]
    contents.insert(3, report(7, padding=SMALL_RUN_BYTES))
    send(client, contents)

    parse(*(message.id for message in reversed(messages)))

    assert len(messages) == 3
    assert statuses(db) == ["succeeded"] * len(contents)


def test_each_run_is_what_it_would_be_alone(client, db):
    contents = [report(1000), "no tool wrote this", report(2000), report(3000)[:900]]
    together, alone = send(client, contents, "a"), send(client, contents, "b")
    db.execute(update(Run).where(Run.id.in_(alone)).values(attempt=1))
    db.commit()

    parse(together[0], *alone)

    shown = [[substance(ok(client.get(f"/runs/{run_id}"))) for run_id in ids] for ids in (together, alone)]
    assert shown[0] == shown[1]
    assert [run["status"] for run in shown[0]] == ["succeeded", "failed", "succeeded", "failed"]


def test_a_copy_within_the_group_is_noticed(client):
    ids = send(client, [report(1000), report(1000, padding=1)])

    parse(ids[0])

    first, second = ([one["code"] for one in ok(client.get(f"/runs/{run_id}"))["findings"]] for run_id in ids)
    assert ("repeated_result" in first, "repeated_result" in second) == (False, True)


def test_a_bug_fails_only_the_run_that_meets_it(client, db, monkeypatch):
    ids, assemble = send(client, [report(1000), report(2000), report(3000)]), ingest.assemble_run
    monkeypatch.setattr(
        ingest, "assemble_run", lambda files, *more: files[0].name == "1.json" or assemble(files, *more)
    )

    parse(*ids)

    assert statuses(db) == ["succeeded", "failed", "succeeded"]


def test_after_a_workers_death_each_run_is_tried_alone(client, db, monkeypatch):
    ids = send(client, [report(1000), report(2000)])
    with monkeypatch.context() as patch:
        patch.setattr(ingest, "read_all", lambda _: sys.exit())
        with pytest.raises(SystemExit):
            parse(ids[0])
    db.execute(update(Run).values(lease_until=from_now(-0.001)))
    db.commit()

    parse(ids[1])

    assert statuses(db) == ["ingesting", "succeeded"]


def test_a_run_that_is_edited_meanwhile_is_left_for_its_own_message(client, db, monkeypatch):
    ids, read_all = send(client, [report(1000), report(2000)]), ingest.read_all

    def edit_and_read(files):
        ok(client.post(f"/runs/{ids[1]}/parse"))
        return read_all(files)

    with monkeypatch.context() as patch:
        patch.setattr(ingest, "read_all", edit_and_read)
        parse(ids[0])
    assert statuses(db) == ["succeeded", "ingesting"]

    parse(ids[1])
    assert statuses(db) == ["succeeded", "succeeded"]
