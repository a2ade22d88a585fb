from datetime import datetime

import pytest
from sqlalchemy import select

from pmemdash.notifications.models import Notification
from pmemdash.notifications.wording import word
from pmemdash_workers.scheduler import sweep
from testing.waiting import ok


def test_the_queue_says_when_the_whole_plan_should_end(stage, client, list_process):
    list_process("worker", "default", "local")
    stage.apply()
    left_s = stage.end_checks()["left_s"]
    queue = ok(client.get("/queue"))
    first, second = queue["machines"][0]["waiting"]
    assert second["expected_start"] == first["expected_end"]
    until_end = datetime.fromisoformat(first["plan"]["expected_end"]) - datetime.fromisoformat(queue["now"])
    assert until_end.total_seconds() == pytest.approx(left_s, abs=1)
    assert first["plan"]["expected_end"] > second["expected_end"]


def test_a_plan_is_announced_once_at_its_end(stage, client, db):
    ok(client.post("/channels", json={"name": "c", "address": "json://127.0.0.1:9", "events": ["study_ended"]}), 201)
    stage.apply()
    stage.end_checks()
    stage.end_runs(lambda labels: None if labels["storage"] == "ram" else 100)
    sweep()
    sweep()
    message = word(db, db.scalars(select(Notification)).one())
    assert message.title == "Study s ended with failures"
    assert message.lines == ["The plan Disk and RAM. Of 4 runs: 2 succeeded, 2 failed."]
    assert message.url.endswith(f"/executions/{stage.id}")
