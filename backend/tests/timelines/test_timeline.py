"""From uploaded logs to measurements and the timeline figure."""

import csv
import io
import uuid

import numpy as np
import pytest

from pmemdash.core.database import transaction
from pmemdash.metrics.migration_journal import Journal
from pmemdash.runs.models import Run
from pmemdash.timelines.models import Leg, LiveRate
from testing.migrations import T0, fio_log, journal
from testing.uploads import ingested, upload
from testing.waiting import ok


def choose(client, run, **choices):
    ok(client.patch(f"/runs/{run['id']}", json={"migration": choices}))
    return ingested(client, run)


def draw(client, **spec):
    return ok(client.post("/figures/data", json={"study": "s", "chart": "timeline"} | spec))


def values(migration):
    return {one["metric"]: one["value"] for one in migration["figures"]}


def throughput(figure, side=0):
    [trace] = [one for one in figure["timeline"]["panels"][0]["traces"] if one["side"] == side]
    return np.array(trace["x"]), np.array(trace["y"]), trace["downsampled"]


def codes(document):
    return [finding["code"] for finding in document["findings"]]


def test_storage_kinds_compare_with_intervals_and_each_draws_its_median_migration(client):
    files = {}
    for storage, rate, durations in (("nvme", 1000, (20, 22, 21)), ("pmem", 1500, (14, 15, 13))):
        for repeat, duration_s in enumerate(durations):
            files[f"{storage}/{repeat}/fio_iops.1.log"] = fio_log(60, rate, start=T0 + repeat / 100)
            files[f"{storage}/{repeat}/migration.json"] = journal(20, duration_s)
    runs = upload(client, files, pattern="{storage}/*/*.log", per_folder="true")

    assert [(len(run["artifacts"]), run["labels"]["migration"]) for run in runs] == [(2, "live")] * 6
    asked = {"study": "s", "metric": "migration_duration", "by": "storage", "baseline": "nvme"}
    [cell] = ok(client.post("/comparisons", json=asked))["cells"]
    assert cell["low"] < 14 / 21 < cell["high"]
    assert cell["ratio"] == pytest.approx(14 / 21)

    figure = draw(client, normalised=True)
    timeline = figure["timeline"]
    assert figure["sentence"] == (
        "The migration took 21 s on NVMe (300 ms down) and 14 s on PMEM (33% shorter, 300 ms down)."
    )
    assert (figure["spec"]["baseline"], timeline["rest"], timeline["live"]) == ("nvme", pytest.approx(1000), False)
    assert [panel["kind"] for panel in timeline["panels"]] == ["throughput", "remaining"]
    assert set(throughput(figure, 1)[1].round(6)) == {0, 1.5}
    side = timeline["sides"][1]
    [downtime] = [one for one in side["migration"]["figures"] if one["metric"] == "migration_downtime"]
    assert client.get(f"/artifacts/{downtime['artifact_id']}/content").text == journal(20, 14)
    assert values(side["migration"])["disk_moved"] is None
    picked = draw(client, picks=[side["choices"][1]["key"]])["timeline"]["sides"][1]
    assert values(picked["migration"])["migration_duration"] == 15

    assert ok(client.post("/figures/suggestions", json={"study": "s"}))[0]["spec"]["chart"] == "timeline"
    saved = ok(client.post("/figures", json={"study": "s", "title": "Moves", "spec": figure["spec"]}))
    rows = list(csv.DictReader(io.StringIO(client.post("/figures/csv", json=saved["request"]).text)))
    assert [row["value"] for row in rows if row["metric"] == "migration_duration"] == ["21.0", "14.0"]
    assert sum(row["metric"] == "iops" for row in rows) > 1200

    ok(client.patch(f"/runs/{runs[0]['id']}", json={"labels": {"storage": "nvme", "bs": "512k"}}))
    mixed = draw(client)
    assert len(mixed["timeline"]["sides"]) == 3
    assert "several_cases" in codes(mixed)


def test_a_short_stall_stays_visible_in_half_an_hour_and_zoom_shows_every_sample(client):
    rows = fio_log(1800, noise=0.02).splitlines()
    rows[100:103] = []  # an earlier stall, which is just as low
    upload(client, {"fio_iops.1.log": "\n".join(rows) + "\n", "m.json": journal(900, 100, downtime_s=0.3)})

    x, y, thinned = throughput(draw(client, zoom={"points": 200}))

    assert thinned
    assert len(x) < 250
    [stall] = np.flatnonzero((y == 0) & (x > 0))
    assert (x[stall - 1], x[stall]) == pytest.approx((99.7, 100))
    assert min(y[stall - 1], y[stall + 1]) > 900
    x, _, thinned = throughput(draw(client, zoom={"points": 200, "start": 95, "end": 105}))
    assert not thinned
    assert len(x) >= 100


def test_a_log_that_does_not_line_up_says_so_until_an_offset_is_entered(client):
    [run] = upload(client, {"fio_iops.1.log": fio_log(60), "m.json": journal(3620, 10)})
    assert not run["migrations"][0]["counts"]
    assert "migration_not_aligned" in codes(run)

    run = choose(client, run, offset_s=-3600)
    assert values(run["migrations"][0])["migration_work_lost"] == pytest.approx(0.3, abs=1e-4)
    assert "in the guest" in " ".join(finding["message"] for finding in draw(client)["findings"])

    ok(client.post(f"/runs/{run['id']}/parse"))
    assert ingested(client, run)["migrations"] == run["migrations"]
    run = choose(client, run, offset_s=-3600, guest_clock=False)
    assert values(run["migrations"][0])["migration_work_lost"] == 0


def test_of_many_migrations_the_completed_count_alone_and_the_overlapping_beside_throughput(client):
    many = "\n".join(
        [journal(20, 10), journal(500, 11, number=2), journal(900, 12, number=3, outcome="failed", downtime_s=None)]
    )
    [alone] = upload(client, {"many.json": many}, study="alone")
    [beside] = upload(client, {"many.json": many, "fio_iops.1.log": fio_log(60)})

    def durations(run):
        return [one["value"] for one in run["measurements"] if one["metric"] == "migration_duration"]

    assert (durations(alone), alone["trial_count"], durations(beside)) == ([10, 11], 2, [10])
    assert durations(choose(client, alone, ids=["2", "3"])) == [11]
    failed = draw(client, study="alone", runs=[alone["id"]], picks=[f"{alone['number']}:3"])
    assert failed["sentence"] == f"The migration of db-1 failed after 12 s. It is one of 3, from run {alone['number']}."


def test_a_start_and_an_end_can_be_typed_in_with_no_log(client):
    rows = [f"{second * 1000}, {500 if 20 < second <= 34 else 1000}, 0, 0, 0" for second in range(1, 61)]
    [run] = upload(client, {"fio_iops.1.log": "\n".join(rows) + "\n"})
    assert draw(client)["timeline"] is None
    assert "typed_times_unused" in codes(choose(client, run, start=20))

    run = choose(client, run, start=20, end=30, guest_clock=False)

    figures = values(run["migrations"][0])
    assert [figures[f"migration_{name}"] for name in ("duration", "downtime", "work_lost", "dip")] == [10, None, 7, 50]
    phases = draw(client)["timeline"]["sides"][0]["migration"]["phases"]
    assert [(one["name"], one["start"], one["end"]) for one in phases] == [("migration", 0, 10), ("recovery", 10, 14)]
    assert "migration" not in choose(client, run)["labels"]


def test_a_log_and_its_throughput_meet_in_one_run_whichever_comes_first(client):
    files = {"fio_iops.1.log": fio_log(60), "m.json": journal(20, 10)}
    for study, name in enumerate(files):
        [first] = upload(client, {name: files[name]}, study=f"s{study}")
        [both] = upload(client, files, study=f"s{study}")
        assert (both["id"], both["trial_count"]) == (first["id"], 1)
        assert values(both["migrations"][0])["throughput_before"] == pytest.approx(1000)


def test_a_run_that_is_still_going_is_drawn_from_its_rates_and_its_journal(client):
    [run] = upload(client, {"fio_iops.1.log": fio_log(2)})
    run_id = uuid.UUID(run["id"])
    with transaction() as db:
        going = db.get_one(Run, run_id)
        going.status, going.workload, going.migration = "running", "fio", {"to": "kvm-2"}
        db.add_all(LiveRate(run_id=run_id, at=T0 + second, value=1000) for second in range(1, 26))

    waiting = draw(client, runs=[run["id"]])
    assert (waiting["sentence"], waiting["timeline"]["live"]) == ("The migration has not started yet.", True)
    assert list(throughput(waiting)[0]) == list(range(-24, 1))

    record = Journal.model_validate_json(journal(20, 5, outcome="running", downtime_s=None))
    with transaction() as db:
        db.add(Leg(run_id=run_id, number=1, intent={}, journal=record.model_dump(mode="json") | {"end": None}))
    moving = draw(client, runs=[run["id"]], normalised=True)
    assert moving["sentence"] == "The migration of db-1 has not ended."
    assert [panel["kind"] for panel in moving["timeline"]["panels"]] == ["throughput", "remaining"]
    x, y, _ = throughput(moving)
    assert (x[0], x[-1], set(y)) == (-19, 5, {1})


def test_a_run_that_has_not_migrated_yet_is_left_out_beside_others(client):
    [done] = upload(client, {"fio_iops.1.log": fio_log(60), "m.json": journal(20, 10)})
    [run] = upload(client, {"fio_iops.1.log": fio_log(2)})
    with transaction() as db:
        going = db.get_one(Run, uuid.UUID(run["id"]))
        going.status, going.workload, going.migration = "preparing", "fio", {"to": "kvm-2"}

    assert [side["run_id"] for side in draw(client)["timeline"]["sides"]] == [done["id"]]
    assert draw(client, runs=[run["id"]])["sentence"] == "The migration has not started yet."


def test_gaps_in_a_log_are_no_warning_beside_a_migration(client):
    rows = fio_log(60).splitlines(keepends=True)
    files = {"fio_iops.1.log": "".join(rows[:250] + rows[260:])}
    [alone] = upload(client, files, study="alone")
    [beside] = upload(client, files | {"m.json": journal(20, 10)})

    assert "has gaps" in alone["warnings"][0]
    assert "file_warning" in codes(alone)
    assert (beside["warnings"], "file_warning" in codes(beside)) == ([], False)


@pytest.mark.parametrize(("third", "is_mixed"), [("kvm-1", False), ("kvm-3", True)])
def test_trips_between_two_hosts_are_one_case_on_one_pair_of_machines(client, third, is_mixed):
    for place, (storage, source, to) in enumerate([("nvme", "kvm-1", "kvm-2"), ("pmem", "kvm-2", third)]):
        record = Journal.model_validate_json(journal(20, 10 + place))
        there = record.model_copy(update={"source": source, "destination": to})
        back = Journal.model_validate_json(journal(50, 12 + place, number=2))
        back.source, back.destination = to, source
        [run] = upload(client, {"1.json": there.model_dump_json(), "2.json": back.model_dump_json()})
        ends = {(trial["labels"]["from_host"], trial["labels"]["to_host"]) for trial in run["trials"]}
        assert ends == {(source, to), (to, source)}
        ok(client.patch(f"/runs/{run['id']}", json={"labels": {"storage": storage, "machine": source}}))

    asked = {"study": "s", "metric": "migration_duration", "by": "storage", "baseline": "nvme"}
    comparison = ok(client.post("/comparisons", json=asked))
    assert (len(comparison["cells"]), "mixed_machines" in codes(comparison)) == (1, is_mixed)
