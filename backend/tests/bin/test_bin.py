import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from sqlalchemy import exists, func, select, text, update
from sqlalchemy.orm import aliased

from pmemdash.bin.purging import purge_expired
from pmemdash.core.binned import seeing_bin
from pmemdash.hosts.models import Hold, Machine
from pmemdash.results.models import ArtifactChunk, Trial
from pmemdash.runs.models import Run
from pmemdash.studies.models import Study
from testing.factories import make_run
from testing.histories import Nights
from testing.texts import HOSTILE
from testing.uploads import ingested, upload
from testing.waiting import eventually, ok

QUESTION = {"metric": "iops", "by": "storage", "baseline": "ssd"}


def result(client, iops, storage="ssd", study="s"):
    report = f"Device r/s w/s rkB/s wkB/s r_await w_await %util\nnvme0n1 {iops} 0 400 0 0.1 0.1 50\n\n"
    return upload(client, {f"{iops}.txt": report * 3}, study=study, label=f"storage={storage}")[0]


def delete(client, *runs, status=200):
    return ok(client.post("/runs/delete", json={"runs": [run["number"] for run in runs]}), status)


def restore(client, *runs, status=200):
    return ok(client.post("/bin/runs/restore", json={"runs": [run["id"] for run in runs]}), status)


def rows(db, table):
    db.rollback()
    return db.scalar(text(f"SELECT count(*) FROM {table}"))


def everything(client):
    paths = (
        "/runs",
        "/studies/s",
        "/studies/s/test-bed",
        "/change-points",
        "/histories",
        "/studies/s/numbers.csv",
        "/facets",
        "/search?q=txt",
    )
    answers = {path: client.get(path) for path in paths}
    answers["comparison"] = client.post("/comparisons", json={"study": "s", **QUESTION})
    answers["suggestions"] = client.post("/figures/suggestions", json={"study": "s"})
    assert {path: answer.text for path, answer in answers.items() if not answer.is_success} == {}
    return {path: answer.text for path, answer in answers.items()}


def test_a_deleted_run_is_as_if_it_had_never_been_and_comes_back_whole(client):
    result(client, 100), result(client, 300, "pmem")
    without = everything(client)
    run = result(client, 900, "pmem")
    with_it = everything(client)
    assert with_it["comparison"] != without["comparison"]

    gone = delete(client, run)

    assert everything(client) == without
    (listed,) = ok(client.get("/bin/runs"))["items"]
    assert (listed["id"], listed["deleted_by"], listed["purge_at"]) == (run["id"], "admin", gone["purge_at"])
    assert datetime.fromisoformat(gone["purge_at"]) - datetime.fromisoformat(listed["deleted_at"]) == timedelta(days=30)
    assert ok(client.get(f"/runs/{run['number']}"), 404)["code"] == "run_in_bin"
    assert ok(client.get("/series", params={"id": run["series"][0]["id"]}), 404)["code"] == "no_such_series"
    assert ok(client.get(f"/artifacts/{run['artifacts'][0]['id']}/content"), 404)["code"] == "no_such_artifact"
    assert ok(client.patch(f"/trials/{run['trials'][0]['id']}", json={"excluded_reason": "x"}), 404)

    restore(client, run)
    assert everything(client) == with_it
    assert ok(client.get(f"/runs/{run['id']}")) == run


def test_every_way_of_naming_the_model_hides_it(client, db):
    delete(client, result(client, 100))
    other = aliased(Run)
    for query in (
        select(Run.id),
        select(Trial.id).join(Run),
        select(Trial.id).join(other, other.id == Trial.run_id),
        select(Trial.id).where(exists().where(Run.id == Trial.run_id)),
        select(Trial.id).where(Trial.run_id.in_(select(Run.id))),
    ):
        with seeing_bin(db):
            assert len(db.execute(query).all()) == 1
        assert db.execute(query).all() == db.connection().execute(query).all() == []


def test_a_change_point_goes_and_returns_with_its_runs(client, db):
    nights = Nights(db, client)
    later = [{"id": str(trial.run_id), "number": str(trial.run_id)} for trial in nights.step()[8:]]
    (change,) = nights.get("/change-points")["items"]
    delete(client, *later)
    assert nights.get("/change-points")["items"] == []
    assert nights.get("/histories")["items"][0]["point_count"] == 8
    restore(client, *later)
    assert nights.get("/change-points")["items"] == [change]

    nights.decide(change, "accepted", reason="new build")
    ok(client.delete("/studies/s"))
    assert nights.get("/histories")["items"] == nights.get("/change-points", status="accepted")["items"] == []


def test_a_figure_of_ticked_runs_says_what_it_lacks_and_never_widens(client):
    runs = [result(client, 100), result(client, 300, "pmem")]
    spec = QUESTION | {"runs": [run["id"] for run in runs]}
    path = f"/figures/{ok(client.post('/figures', json={'study': 's', 'title': 't', 'spec': spec}))['id']}"
    delete(client, runs[1])
    figure = ok(client.get(path))
    assert (figure["request"]["runs"], figure["missing_run_count"]) == ([runs[0]["id"]], 1)
    delete(client, runs[0])
    assert ok(client.post("/figures/data", json=ok(client.get(path))["request"]), 404)["code"] == "run_in_bin"
    restore(client, *runs)
    assert ok(client.get(path))["request"]["runs"] == spec["runs"]


def test_what_is_unfinished_holds_a_machine_or_is_published_stays(client, db):
    done, running, holding = make_run(db), make_run(db, "r", status="running"), make_run(db, "h", status="failed")
    machine, published = Machine(id=uuid.uuid4(), name="m1"), Study(name="paper", citation="A paper")
    db.add_all([machine, published])
    db.flush()
    db.add(Hold(machine_id=machine.id, owner_kind="run", owner_id=holding.id))
    db.commit()
    for run, code in ((running, "run_unfinished"), (holding, "run_holds_machine")):
        assert delete(client, {"number": done.number}, {"number": run.number}, status=409)["code"] == code
        assert ok(client.delete(f"/studies/{run.study_id}"), 409)["code"] == code
    assert delete(client, {"number": done.number}, {"number": "nine"}, status=404)["code"] == "no_such_run"
    assert ok(client.delete("/studies/paper"), 409)["code"] == "published"
    assert ok(client.get("/bin/runs"))["items"] == ok(client.get("/bin/studies")) == []


def test_a_study_frees_its_name_and_returns_with_the_runs_that_went_with_it(client):
    earlier, kept = result(client, 100, study=HOSTILE), result(client, 200, study=HOSTILE)
    study = kept["study"]["id"]
    figure = ok(client.post("/figures", json={"study": study, "title": "t", "spec": QUESTION, "pinned": True}))
    delete(client, earlier)
    assert ok(client.delete(f"/studies/{study}"))["run_count"] == 1

    assert ok(client.get("/figures/pinned")) == ok(client.get("/studies"))["items"] == []
    for path in (f"/studies/{study}", f"/figures/{figure['id']}"):
        assert ok(client.get(path), 404)["code"] == "study_in_bin"
    assert restore(client, kept, status=409)["code"] == "study_in_bin"
    assert result(client, 200, study=HOSTILE)["study"]["id"] != study
    (listed,) = ok(client.get("/bin/studies"))
    assert (listed["name"], listed["name_taken"]) == (HOSTILE, True)
    assert ok(client.post(f"/bin/studies/{study}/restore"), 409)["code"] == "name_taken"

    ok(client.post(f"/bin/studies/{study}/restore", json={"name": "old"}))
    assert [run["id"] for run in ok(client.get("/runs", params={"study": "old"}))["items"]] == [kept["id"]]
    assert [run["id"] for run in ok(client.get("/bin/runs"))["items"]] == [earlier["id"]]
    assert [one["id"] for one in ok(client.get("/figures/pinned"))] == [figure["id"]]


def test_deleting_a_study_waits_for_a_run_that_is_being_added(client, db):
    result(client, 100)
    make_run(db)
    with ThreadPoolExecutor() as pool:
        deleting = pool.submit(client.delete, "/studies/s")
        eventually(lambda: db.scalar(text("SELECT count(*) FROM pg_locks WHERE NOT granted")))
        db.commit()
        assert ok(deleting.result())["run_count"] == 2


def test_a_file_that_was_uploaded_again_never_counts_twice(client):
    first = result(client, 100)
    delete(client, first)
    second = result(client, 100, "pmem")
    refusal = restore(client, first, status=409)
    assert refusal["code"] == "uploaded_again"
    assert f"also in run {second['number']}" in refusal["detail"]
    delete(client, second)
    assert restore(client, first, second, status=409)["code"] == "uploaded_again"
    restore(client, first)
    assert restore(client, second, status=409)["code"] == "uploaded_again"


def test_a_copy_of_a_result_counts_alone_once_the_first_is_deleted(client):
    def is_repeat(run):
        return "repeated_result" in [finding["code"] for finding in ingested(client, run)["findings"]]

    first = result(client, 100)
    report = client.get(f"/artifacts/{first['artifacts'][0]['id']}/content").text
    (copy,) = upload(client, {"copy.txt": report + "\n"}, label="storage=ssd")
    assert is_repeat(copy)
    delete(client, first)
    assert not is_repeat(copy)
    restore(client, first)
    assert is_repeat(copy)


def test_parsing_again_waits_in_the_bin(client):
    run = result(client, 100)
    ok(client.patch(f"/runs/{run['id']}", json={"measured_at": "2020-02-02T00:00:00Z"}))
    delete(client, run)
    restore(client, run)
    assert ingested(client, run)["measured_at"].startswith("2020-02-02")


def test_only_what_has_had_its_time_is_purged(client, db):
    old, recent, live = (result(client, iops) for iops in (100, 200, 300))
    db.add_all(ArtifactChunk(artifact_id=old["artifacts"][0]["id"], n=n, data=b"x") for n in range(1, 60))
    db.commit()
    delete(client, old, recent)
    with seeing_bin(db):
        db.execute(update(Run).where(Run.number == old["number"]).values(purge_at=func.now()))
    db.commit()
    assert restore(client, old, status=404)["code"] == "no_such_run"
    eventually(lambda: not purge_expired())
    assert (rows(db, "run"), rows(db, "artifact_chunk")) == (2, 2)
    restore(client, recent)
    assert ok(client.post("/bin/runs/purge", json={"runs": [live["id"]], "confirm": True}), 404)["code"] == "not_in_bin"


def test_an_admin_purges_sooner_with_a_confirmation(client, db):
    alone, earlier, _ = result(client, 1, study="other"), result(client, 2), result(client, 3)
    delete(client, alone, earlier)
    ok(client.delete("/studies/s"))
    for path, body in (("/bin/runs/purge", {"runs": [alone["id"]]}), ("/bin/studies/s/purge", {})):
        assert ok(client.post(path, json=body), 422)["code"] == "not_confirmed"
        ok(client.post(path, json=body | {"confirm": True}), 202)
    assert ok(client.get("/bin/runs"))["items"] == ok(client.get("/bin/studies")) == []
    eventually(lambda: not purge_expired())
    assert [rows(db, table) for table in ("run", "trial", "study")] == [0, 0, 1]
