import uuid
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, update

from pmemdash.core.database import transaction
from pmemdash.plans.models import Schedule
from pmemdash.plans.schedules import times_after
from pmemdash_workers.plans import fire_schedule
from testing.waiting import ok


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("2027-03-27T12:00Z", ["2027-03-28T03:00:00+02:00", "2027-03-29T02:30:00+02:00"]),  # 02:30 is skipped
        ("2027-10-30T12:00Z", ["2027-10-31T02:30:00+02:00", "2027-11-01T02:30:00+01:00"]),  # it comes twice
        ("2027-10-31T01:10Z", ["2027-11-01T02:30:00+01:00", "2027-11-02T02:30:00+01:00"]),  # between the two
    ],
)
def test_daylight_saving_neither_drops_nor_doubles_a_time(after, expected):
    times = times_after(datetime.fromisoformat(after), "30 2 * * *", "Europe/Berlin").next_times
    assert [time.isoformat() for time in times[:2]] == expected


def test_bad_times_are_refused(client):
    for field, values in {"cron": ["daily", "* * * * * *", "0 0 31 2 *"], "zone": ["Berlin", "../x", "Europe"]}.items():
        for value in values:
            problem = ok(client.post("/schedules/preview", json={"cron": "0 2 * * *", field: value}), 422)
            assert problem["code"] == f"bad_{field}"


def test_missed_times_run_once_and_never_overlap(stage, client):
    stage.apply()
    schedule = ok(client.post("/studies/s/schedules", json={"cron": "0 2 1 1 *"}), 201)

    def after_an_outage():
        with transaction() as db:
            db.execute(update(Schedule).values(due_at=func.now() - timedelta(days=800)))
        for _ in range(2):  # as under two schedulers
            fire_schedule(uuid.UUID(schedule["id"]), "ingest")
        return ok(client.get("/studies/s/schedules"))[0]

    assert after_an_outage()["last_result"].startswith("Skipped. The plan of s is still running.")
    stage.act("cancel")
    shown = after_an_outage()
    assert shown["last_result"] == "Started."
    assert datetime.fromisoformat(shown["next_times"][0]) > datetime.now(UTC)
    assert [each["scheduled"] for each in ok(client.get("/executions", params={"study": "s"}))] == [True, False]
    [entry] = ok(client.get("/audit", params={"person": "a schedule"}))["items"]
    assert entry["summary"] == "started execution Disk and RAM of study s (0 2 1 1 *, set up by admin)"
    assert ok(client.patch(f"/schedules/{schedule['id']}", json={"enabled": False}))["next_times"] == []


def test_a_plan_with_a_manual_step_cannot_be_scheduled(stage, client):
    stage.apply("""
blocks: [{by: dimms, step: "Fit {value} modules."}]
experiments: [{name: e, workload: fio, target: target, matrix: {dimms: [2, 4]}}]
""")
    problem = ok(client.post("/studies/s/schedules", json={"cron": "0 2 * * *"}), 409)
    assert problem["code"] == "manual_steps"
    assert "Fit 2 modules." in problem["detail"]
