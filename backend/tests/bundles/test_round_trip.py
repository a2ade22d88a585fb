import io
import zipfile

from sqlalchemy import func, select

from pmemdash.bundles import documents
from pmemdash.comments.models import Comment
from pmemdash.figures.models import Figure
from pmemdash.findings.models import Acknowledgement
from pmemdash.hosts.models import Hold, Host
from pmemdash.plans.models import Execution, Item, Schedule, StudyPlan
from pmemdash.results.models import Artifact, Trial
from pmemdash.runs.models import Run, RunTarget
from pmemdash.studies.models import Study
from testing.bundles import everything, import_bundle, runs_of
from testing.factories import make_run
from testing.fixtures import admin_client, start_empty
from testing.texts import HOSTILE
from testing.uploads import ingested
from testing.waiting import ok

LEASE = "queue due_at lease_until resent_at attempt crashes"
BIN = "deleted_at deleted_by purge_at"
# For each table: its document, and the columns that a bundle does not carry under their own names.
NOT_CARRIED = {
    Study: (documents.StudyRecord, f"id citation {BIN}"),
    Run: (
        documents.RunRecord,
        f"{LEASE} {BIN} deleted_with_study study_id created_by_id sealed_password "
        "labels label_index findings headline trial_count measured_at "  # parsed again
        "status step progress waiting_for awaits_boot start_by cancel_requested length unannounced",  # of its execution
    ),
    RunTarget: (documents.TargetRecord, "id run_id target_id machine_id data_set_id on_host work_dir"),
    Trial: (
        documents.TrialRecord,
        "id run_id position parsed_labels case_keys window findings environment invalid_reason measured_at "
        "fingerprint sample_count labels case_id",  # parsed again
    ),
    Artifact: (documents.FileRecord, "id run_id sha256 size_bytes format parser_version facts warnings error"),
    Figure: (documents.FigureRecord, "id study_id position pinned"),
    StudyPlan: (documents.PlanRecord, "study_id bindings saved_by_admin"),
    Acknowledgement: (documents.AcknowledgementRecord, "id run_id study_id"),
    Comment: (documents.CommentRecord, "id run_id figure_id change_point_id created_by_id"),
}


def test_every_column_is_carried_or_listed_as_left_out():
    """Carry a new column if people enter it or a launch finds it, and raise the bundle's version."""
    uncarried = {
        model: set(model.__table__.c.keys()) - set(kind.model_fields) for model, (kind, _) in NOT_CARRIED.items()
    }

    assert uncarried == {model: set(names.split()) for model, (_, names) in NOT_CARRIED.items()}


def test_an_empty_instance_gets_the_same_figures_and_raw_files(client, study, db, app, backing_services, monkeypatch):
    before = everything(client, "s")
    content = client.get("/studies/s/bundle").content
    start_empty(backing_services, monkeypatch)
    client = admin_client(app)

    done = ok(import_bundle(client, content), 202)
    assert {run["step"] for run in runs_of(client, "s")} == {"ingest"}
    runs = [ingested(client, run) for run in runs_of(client, "s")]

    assert everything(client, "s") == before
    assert [done[f"{noun}_count"] for noun in ("run", "failed_run", "file", "figure")] == [6, 1, 12, 3]
    assert done["warnings"] == []
    ratio, moves, series = before["figures"].values()
    assert ratio["comparisons"][0]["cells"][0]["ratio"] == 0.905
    assert any("run N" in one["message"] for one in ratio["findings"] if one["acknowledged"])
    assert [side["run_number"] for side in moves["timeline"]["sides"]] == [1, 2]  # the pick, and not the median
    assert series["lines"]
    assert before["claims"]
    assert ok(client.get("/studies/s"))["notes"] == HOSTILE
    figure = ok(client.get("/studies/s/figures"))[0]
    assert [one["text"] for one in ok(client.get(f"/figures/{figure['id']}/comments"))] == [
        f"admin wrote:\n\n{HOSTILE}"
    ]
    assert len(ok(client.get(f"/runs/{runs[3]['id']}/comments"))) == 1

    assert ok(client.get(f"/executions/{runs[0]['batch']}"))["status"] == "finished"
    assert client.post(f"/executions/{runs[0]['batch']}/retry").status_code == 409
    assert [db.scalar(select(func.count()).select_from(model)) for model in (Host, Hold, Schedule, Item)] == [0] * 4
    assert db.execute(select(StudyPlan.bindings, StudyPlan.saved_by_admin)).all() == [({}, False)]
    assert db.scalars(select(Execution.due_at)).all() == [None]
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert not any(b"sealed" in archive.read(name) for name in archive.namelist())


def test_it_says_what_it_lacks_and_which_histories_it_joins(client, study, db, app):
    theirs, _ = make_run(db, "another"), make_run(db, status="running")
    db.add(Host(name="h", kind="native", site="default", machine_id=db.scalars(select(RunTarget.machine_id)).first()))
    db.commit()
    spec = {"runs": [str(theirs.id), runs_of(client, "s")[0]["id"]]}
    ok(client.post("/figures", json={"study": "s", "title": "Both", "spec": spec}))
    content = client.get("/studies/s/bundle").content

    assert import_bundle(client, content).json()["code"] == "name_taken"
    going, figure, machine = ok(import_bundle(client, content, name=HOSTILE))["warnings"]
    apart = ok(import_bundle(client, content, name="apart", machine_suffix="-b"))

    assert going == "The bundle lacks 1 run that had not ended."
    assert figure == "The bundle lacks figure 4, “Both”, which draws on runs of another study."
    assert "rack-1" in machine
    assert apart["warnings"] == [going, figure]
    assert {ingested(client, run)["labels"]["machine"] for run in runs_of(client, "apart")[:3]} == {"rack-1-b"}
    moves = ok(client.get("/studies/apart/figures"))[1]
    assert len(ok(client.post("/figures/data", json=moves["request"]))["timeline"]["sides"]) == 2
