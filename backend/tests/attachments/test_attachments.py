"""One night's recording, attached to launched runs. The runs are parsed in this process."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from pmemdash.hosts.models import Host, Machine
from pmemdash.results import artifacts, ingest
from pmemdash.results.intake import Intake, already_open
from pmemdash.runs.models import RunTarget
from testing.factories import make_run
from testing.hosts import values
from testing.waiting import ok

FIXTURES = Path(__file__).parents[1] / "formats" / "memory" / "fixtures"
# Its rows end 1, 2 and 3 seconds after START. Of the reads, 1,000 of 5,000 miss, then none are made, then 5,600 of
# 15,000 miss.
NIGHT = (FIXTURES / "written-pcm-cascade-lake.csv").read_bytes()
START = datetime(2024, 3, 5, 10, 0, 0, 250_000, UTC).timestamp()


def parse(db, run):
    db.commit()
    db.refresh(run)
    ingest.save(db, [run], ingest.read_all(ingest.result_files(db, [run.id])))
    run.step = None
    db.commit()


def launched(db, machine, second):
    """A Java run that measured for one second."""
    run = make_run(db, kind="launch", workload="java-heap", finished_at=datetime.now(UTC))
    db.add(RunTarget(run_id=run.id, machine_id=machine.id, name=machine.name, part="server", volumes={}))
    began_ms = round((START + second) * 1000)
    text = f"pmemdash-java-heap 1\nsample {began_ms} 0\nsample {began_ms + 1000} 9\naudit 9 9 0\nend\n"
    with artifacts.spool() as file, Intake() as intake:
        file.write(text.encode())
        file.seek(0)
        [item] = intake.take("java-heap.out", already_open(file))
        artifacts.store(db, {artifacts.new_artifact(run.id, item, target=machine.name): item})
    parse(db, run)
    return run


@pytest.fixture
def machines(db):
    db.add_all(made := [Machine(name="a"), Machine(name="b")])
    db.flush()
    db.add(Host(name="a", kind="native", machine_id=made[0].id, site="default"))
    return made


def attach(client, content=NIGHT, **fields):
    data = {"study": "s", "hint": "zone=UTC"} | fields
    return client.post("/attachments", data={k: v for k, v in data.items() if v}, files={"file": ("n.csv", content)})


def test_each_run_gets_the_miss_rate_of_its_own_window(client, db, machines):
    a, b = machines
    first, third, later, elsewhere = launched(db, a, 0), launched(db, a, 2), launched(db, a, 60), launched(db, b, 0)
    assert attach(client).json()["code"] == "which_host"

    answer = ok(attach(client, host="a", study=str(first.study_id)), 202)

    assert [(one["number"], one["covered_percent"]) for one in answer["attached"]] == [
        (first.number, 100),
        (third.number, 100),
    ]
    assert {one["number"]: one["code"] for one in answer["missed"]} == {
        later.number: "outside",
        elsewhere.number: "other_machine",
    }
    assert not ok(attach(client, host="a"), 202)["attached"]
    for run, percent in ((first, 20), (third, 100 * 5600 / 15000)):
        parse(db, run)
        shown = ok(client.get(f"/runs/{run.id}"))
        assert shown["trial_count"] == 1
        assert values(shown, "dram_read_miss_rate", device="system") == [pytest.approx(percent)]


def test_what_cannot_be_placed_is_refused(client, db, machines):
    launched(db, machines[0], 0)
    stream = (FIXTURES / "written-stream.txt").read_bytes()
    answers = [attach(client, hint=None), attach(client, stream), attach(client, b"?"), attach(client, study=None)]
    assert [one.json()["code"] for one in answers] == ["no_zone", "not_a_recording", "unreadable_file", "no_scope"]
