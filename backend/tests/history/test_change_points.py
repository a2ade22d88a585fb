import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select, text

from pmemdash.core.database import transaction
from pmemdash.history.detection import refresh
from pmemdash.history.models import ChangePoint, Touch
from pmemdash.history.tracking import track
from pmemdash.history.waking import wake_detection
from pmemdash.runs.models import Run
from testing.histories import figure


def open_changes(nights):
    return nights.get("/change-points")["items"]


def woken():
    with transaction() as db:
        wake_detection(db)
        return [one.id for one in db.info.pop("wake_ups", [])]


def test_a_step_has_a_size_an_interval_and_what_differed(nights, db):
    trials = nights.step()
    nights.detect()
    assert db.scalar(select(func.count(ChangePoint.id))) == 1
    (change,) = open_changes(nights)
    assert (change["at"][:10], change["effect"], change["status"]) == ("2026-03-09", "worse", "open")
    assert 0.89 < change["low"] < change["ratio"] < change["high"] < 0.91
    assert [(one["key"], one["value"], one["other_value"]) for one in change["environment"]["differences"]] == [
        ("hypervisor_build", "2", "1")
    ]
    history = nights.history(trials[0])
    assert history["changes"] == [change] == [nights.get(f"/change-points/{change['id']}")]
    assert history["sentence"].startswith("IOPS fell by 10.1% (")
    assert history["points"][-1]["band"]["high"] < history["points"][0]["band"]["low"]
    assert nights.db.scalar(select(func.count(Touch.id))) == 0


def test_a_build_that_changed_a_point_earlier_is_still_named(nights):
    nights.level(range(7), 100, build="1")
    nights.level([7], 100, build="2")
    trial = nights.level(range(8, 14), 90, build="2")[0]
    (change,) = nights.history(trial)["changes"]
    assert [one["key"] for one in change["environment"]["differences"]] == ["hypervisor_build"]


def test_a_level_history_has_no_change(nights):
    history = nights.history(nights.level(range(14), 100)[0])
    assert history["sentence"] == "IOPS is about 100/s, with no change in 14 points since 2026-03-01."
    assert history["changes"] == []


@pytest.mark.parametrize("status", ["open", "confirmed", "dismissed", "accepted"])
def test_a_change_point_and_its_decision_last(nights, status):
    trials = nights.step()
    (change,) = nights.history(trials[0])["changes"]
    if status != "open":
        decided = nights.decide(change, status, reason="Known")
        assert (decided["decided_by"], decided["reason"], bool(decided["decided_at"])) == ("admin", "Known", True)

    def stands_at():
        (now,) = nights.history(trials[0])["changes"]
        assert (now["id"], now["status"], now["detected"]) == (change["id"], status, True)
        assert len(open_changes(nights)) == (status == "open")
        return now["at"][:13]

    nights.level(range(14, 18), 90)
    nights.level(range(-9, 0), 100)
    assert stands_at() == "2026-03-09T02"
    nights.exclude(trials[8])
    assert stands_at() == "2026-03-10T02"
    nights.exclude(trials[8], None)
    assert stands_at() == "2026-03-09T02"
    nights.level((7.25, 7.375), 100)
    nights.level((7.5, 7.625, 7.75), 90)
    assert stands_at() == "2026-03-08T14"


def test_accepting_moves_the_baseline_and_undoing_moves_it_back(nights, client):
    trial = nights.step()[0]
    (change,) = nights.history(trial)["changes"]
    nights.decide(change, "accepted")
    assert nights.history(trial)["baseline"] == pytest.approx(90, abs=0.2)

    nights.level(range(14, 20), 80)
    nights.detect()
    (second,) = open_changes(nights)
    assert (second["at"][:10], round(second["before"])) == ("2026-03-15", 90)

    reopened = client.delete(f"/change-points/{change['id']}/decision").json()
    assert (reopened["status"], reopened["decided_by"]) == ("open", None)
    assert nights.history(trial)["sentence"].endswith("The level is now 20.1% below the baseline.")
    assert {one["id"] for one in open_changes(nights)} == {change["id"], second["id"]}


def test_a_change_that_the_trials_no_longer_show_goes_at_once_and_can_return(nights, client):
    trials = nights.step()
    nights.detect()
    (change,) = open_changes(nights)
    for trial in trials[8:]:
        nights.exclude(trial)
    assert open_changes(nights) == nights.history(trials[0])["changes"] == []
    refused = client.put(f"/change-points/{change['id']}/decision", json={"status": "confirmed"})
    assert (refused.status_code, refused.json()["code"]) == (409, "change_gone")

    for trial in trials[8:]:
        nights.exclude(trial, None)
    nights.detect()
    assert open_changes(nights) == [change]


def test_deleting_runs_takes_their_change_away(nights, db):
    trials = nights.step()
    nights.detect()
    for trial in trials[8:]:
        db.delete(db.get(Run, trial.run_id))
    db.commit()
    assert open_changes(nights) == []


def test_only_main_metrics_raise_alarms(nights):
    for night in range(12):
        level = (100 if night < 6 else 150) + night % 2
        trial = nights.add(night, [figure(7), figure(level, "latency_mean"), figure(level, "latency_max")])
    assert len(nights.history(trial, metric="latency_max")["changes"]) == 1
    assert [(one["metric"]["name"], one["effect"]) for one in open_changes(nights)] == [("latency_mean", "worse")]


def test_a_batch_counts_and_wakes_a_worker_only_once_it_has_ended(nights, db):
    nights.level(range(8), 100)
    nights.level((8, 9), 80)
    nights.detect()
    batch = uuid.uuid4()
    trial = nights.add(10, 80, run={"batch": batch})
    running = db.get(Run, nights.add(10, 1, run={"batch": batch, "status": "running"}).run_id)
    history = nights.history(trial)
    assert (history["points"][-1]["in_progress"], history["changes"], woken()) == (True, [], [])

    running.status = "cancelled"
    db.commit()
    assert (woken(), woken()) == ([batch], [])
    nights.detect()
    assert len(open_changes(nights)) == 1


def test_workers_at_once_store_one_change_and_hold_up_no_run(nights, db):
    case_id = nights.step()[0].case_id
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(refresh, [case_id] * 4))
    assert db.scalar(select(func.count(ChangePoint.id))) == 1

    with transaction() as working:
        track(working, case_id)
        db.execute(text("SET LOCAL lock_timeout = '1s'"))
        nights.add(14, 90)
    assert db.scalars(select(Touch.case_id)).all() == [case_id]


def test_a_decided_change_whose_trials_are_gone_is_not_called_worse(nights):
    trials = nights.step()
    nights.decide(nights.history(trials[0])["changes"][0], "confirmed")
    for trial in trials[8:]:
        nights.exclude(trial)
    nights.level(range(14, 20), 99.8)
    (change,) = nights.history(trials[0])["changes"]
    assert change["low"] < change["ratio"] < 1 < change["high"]
    assert change["effect"] == "neither"
    assert change["sentence"].endswith(", which is inside the noise.")


@pytest.mark.parametrize("scope", [{}, {"study": "s"}])
def test_the_list_has_a_change_that_no_worker_has_searched_for(nights, scope):
    nights.step()
    assert len(nights.get("/change-points", **scope)["items"]) == 1
