import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select, update

from pmemdash.core.database import transaction
from pmemdash.notifications.announcing import announce
from pmemdash.notifications.models import Notification
from pmemdash.notifications.wording import word
from pmemdash.runs.models import Run
from pmemdash_workers.notifying import delivery
from pmemdash_workers.scheduler import sweep
from testing.factories import make_run
from testing.histories import Nights
from testing.receivers import Webhook, receiver
from testing.texts import HOSTILE
from testing.waiting import eventually, ok


@pytest.fixture
def hook():
    with receiver(Webhook) as server:
        yield server


@pytest.fixture
def channel(client, hook):
    def add(name="team", **more):
        body = {"name": name, "address": f"json://{hook.address}/SECRET"} | more
        return ok(client.post("/channels", json=body), 201)

    return add


def launch(count=1, study="s"):
    columns = {"batch": uuid.uuid4(), "kind": "launch", "status": "queued", "unannounced": True, "title": HOSTILE}
    with transaction() as db:
        return [make_run(db, study, **columns).number for _ in range(count)]


def fail(*numbers):
    failed = {"status": "failed", "finished_at": func.now(), "failure": {"code": "x", "message": "fio gave up."}}
    with transaction() as db:
        db.execute(update(Run).where(Run.number.in_(numbers)).values(failed))


def due():
    """What the outbox would send, as if a worker took each."""
    with transaction() as db:
        rows = db.scalars(select(Notification).where(Notification.due_at.is_not(None))).all()
        for row in rows:
            row.attempt, row.due_at, row.status = 1, None, "sent"
        return sorted((word(db, row) for row in rows), key=lambda message: message.title)


def deliver_now():
    with transaction() as db:
        row = db.scalars(select(Notification).where(Notification.due_at.is_not(None))).one()
        row.due_at = func.now()
    delivery.deliver(row.id, row.queue)


def test_fifty_failures_make_two_messages_and_the_end_one(channel):
    channel()
    numbers = launch(50)
    fail(*numbers[:2])
    sweep()
    fail(numbers[2])
    sweep()
    assert [message.title for message in due()] == ["3 runs failed in s"]
    for some in (numbers[3:20], numbers[20:49]):
        fail(*some)
        sweep()
        assert due() == []
    fail(numbers[49])
    sweep()
    rest, end = due()
    assert (rest.title, rest.lines[-1]) == ("47 runs failed in s", "And 42 more.")
    assert (end.title, end.lines) == ("Study s ended with failures", [f"{HOSTILE}. Of 50 runs: 50 failed."])


def test_neither_a_crash_nor_several_schedulers_lose_or_double_one(channel, db):
    channel(events=["run_failed"])
    fail(*launch())
    announce(db)
    db.rollback()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: sweep(), range(8)))
    assert len(due()) == 1


def test_a_channel_gets_only_its_studies_and_nothing_old(channel):
    [old], [wanted], [unwanted] = launch(), launch(), launch(study="other")
    fail(old)
    channel(events=["run_failed"], studies=["s"])
    fail(wanted, unwanted)
    sweep()
    [message] = due()
    assert message.url == f"http://127.0.0.1:8080/runs/{wanted}"


def test_a_change_point_is_told_once_though_it_is_found_again(channel, db, client):
    channel(studies=[], events=["change_point"])
    nights = Nights(db, client)
    trials = nights.step()
    nights.detect()
    sweep()
    [message] = due()
    assert "IOPS fell by" in message.lines[0]
    assert f"/history/{trials[0].case_id}?metric=iops" in message.url
    nights.exclude(trials[8])  # which moves it by a night
    nights.detect()
    sweep()
    assert len(nights.get("/change-points")["items"]) == 1
    assert due() == []


def test_a_refused_message_is_tried_again_and_its_result_is_shown(channel, client, hook):
    channel(events=["run_failed"])
    [number] = launch()
    fail(number)
    sweep()
    hook.status = 503
    deliver_now()
    listed = client.get("/channels")
    last = listed.json()["items"][0]["last_result"]
    assert (last["status"], last["error"]) == ("retrying", "The server answered 503 Service Unavailable.")
    assert last["due_at"] > last["tried_at"]
    assert "SECRET" not in listed.text

    hook.status = 200
    deliver_now()
    [shown] = ok(client.get("/channels"))["items"]
    assert (shown["last_result"]["status"], shown["waiting_count"]) == ("sent", 0)
    first, (path, payload) = hook.received
    assert first == (path, payload)
    assert (path, payload["event"], payload["id"]) == ("/SECRET", "run_failed", last["id"])
    assert payload["message"] == f"Run {number}, {HOSTILE}: fio gave up.\n{payload['url']}"


@pytest.mark.slow
def test_a_server_that_never_ends_its_answer_takes_one_thread_until_the_deadline(channel, client, hook, monkeypatch):
    monkeypatch.setattr(delivery, "DEADLINE_S", 4)
    channel()
    hook.status = None
    first, second = (uuid.UUID(ok(client.post("/channels/team/test"), 202)["id"]) for _ in range(2))
    thread = delivery.start_delivery(first, "site.default")
    assert delivery.start_delivery(second, "site.default") is None
    eventually(lambda: not thread.is_alive(), what="the deadline")
    result = ok(client.get(f"/channels/team/deliveries/{first}"))
    assert (result["status"], result["error"]) == ("failed", "The server had not answered after 4 s.")


def test_a_channel_is_changed_and_its_name_is_its_own(channel, client):
    made = channel(HOSTILE)
    channel("second")
    assert client.patch("/channels/second", json={"name": HOSTILE}).json()["code"] == "name_taken"
    refused = client.patch("/channels/second", json={"address": "syslog://SECRET"})
    assert (refused.status_code, "SECRET" in refused.text) == (422, False)
    paused = ok(client.patch(f"/channels/{made['id']}", json={"events": []}))
    assert (paused["name"], paused["events"], paused["masked_address"]) == (HOSTILE, [], "json://127.0.0.1/•••")
    assert client.delete("/channels/second").status_code == 204
    assert len(ok(client.get("/channels"))["items"]) == 1


@pytest.mark.slow
def test_the_scheduler_loads_neither_apprise_nor_the_wording():
    code = (
        "import sys, pmemdash_workers.scheduler; print({'apprise', 'pmemdash.notifications.wording'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
