"""The study `s`, with uploads, launched migrations and all that people can add to them."""

import io
import json
import uuid
from datetime import UTC, datetime

from pmemdash.core.leases import schedule
from pmemdash.hosts.models import Machine
from pmemdash.plans.models import Execution, StudyPlan
from pmemdash.results import artifacts
from pmemdash.results.intake import Intake
from pmemdash.runs.models import RunTarget
from testing.factories import make_run
from testing.filled import FIXTURES
from testing.migrations import T0, fio_log, journal
from testing.texts import HOSTILE
from testing.uploads import ingested, upload
from testing.waiting import ok

START = datetime.fromtimestamp(T0, UTC)
PLAN = """
version: 1
title: Moves
slots: {vm: {}}
experiments: [{name: reads, workload: fio, target: vm, matrix: {storage: [nvme, pmem]}}]
claims: [{text: PMEM is faster, metric: iops, by: storage, baseline: nvme, ratio_above: 1.2}]
"""


def fio_report(rate):
    """A captured report, moved to the time of the log."""
    report = json.loads((FIXTURES / "run/fio.json").read_text())
    report |= {"timestamp": int(T0 + 67), "timestamp_ms": int(T0 + 67) * 1000}
    for job in report["jobs"]:
        job.pop("job_start", None)
        job["job_runtime"] = job["read"]["runtime"] = 60_000
        job["read"] |= {"iops": rate, "total_ios": 60 * rate, "io_bytes": 60 * rate * 4096}
    return json.dumps(report)


def launched(client, db, batch, machine, storage, rate, duration_s):
    """A migration under load as a worker leaves it, with a guest whose clock is 7 s ahead."""
    offsets = [{"at": T0 + at, "offset_s": 7.0, "error_s": 0.001} for at in (0, 60)]
    volume = {"name": storage, "kind": "directory", "path": "/mnt/a", "storage": storage, "facts": {"device": "pmem0"}}
    target = RunTarget(
        machine_id=machine.id,
        name="db-1",
        part="server",
        volumes={"data": volume},
        environment={"kernel": f"6.{duration_s}"},
        clock_offsets=offsets,
        on_host={"recordings": {"kvm-1": {"clock_offsets": offsets, "work_dir": "/var/tmp/w"}}},
        work_dir="/var/tmp/w",
    )
    labels = {"workload": "fio", "platform": "kvm", "storage": storage, "machine": machine.name, "set": "a"}
    run = make_run(db, kind="launch", workload="fio", batch=batch, status="ingesting", step="ingest", targets=[target])
    run.launch_labels, run.case_keys, run.started_at, run.sealed_password = labels, ["set"], START, b"sealed-password"
    files = {"fio_iops.1.log": fio_log(60, rate, start=T0 + 7), "migration-1.json": journal(20, duration_s)}
    files["fio.json"] = fio_report(rate)
    with Intake() as intake:
        for name, text in files.items():
            item = intake.take_whole(name, io.BytesIO(text.encode()))
            owner = "db-1" if name.startswith("fio") else None
            artifacts.store(db, {artifacts.new_artifact(run.id, item, target=owner): item})
    schedule(db, run)
    db.commit()
    return ingested(client, {"id": str(run.id)})


def table(storage, *values):
    return "storage,iops\n" + "".join(f"{storage},{value}\n" for value in values)


def store_full_study(client, db):
    """Uploads and launched runs, with one of each thing that people can enter."""
    db.add(machine := Machine(name="rack-1"))
    db.flush()
    batch = uuid.uuid4()
    moves = [
        launched(client, db, batch, machine, *case) for case in (("nvme", 10, 20), ("nvme", 11, 25), ("pmem", 15, 14))
    ]
    plan = {"study_id": moves[0]["study"]["id"], "text": PLAN, "bindings": {"vm": "db-1"}, "scale": "full"}
    ended = {"title": "Moves", "seed": 1, "cases": [], "status": "finished", "finished_at": START, "queue": "ingest"}
    db.add_all([StudyPlan(**plan), Execution(id=batch, **plan, **ended)])
    db.commit()

    [native] = upload(client, {f"{HOSTILE}.csv": table("ram", 100, 101, 99, 5)}, label=["platform=native"])
    [virtual] = upload(
        client, {".kvm.csv": table("ram", 94, 95, 93, 94, 94, 73)}, label=["platform=kvm", f"build={HOSTILE}"]
    )
    [failed] = upload(client, {"notes.bin": b"\0\1\2"})
    ok(client.patch(f"/trials/{native['trials'][3]['id']}", json={"excluded_reason": HOSTILE}))
    ok(client.patch(f"/trials/{virtual['trials'][0]['id']}", json={"labels": {"build": "b"}}))
    ok(client.patch(f"/runs/{native['id']}", json={"measured_at": "2020-01-02T00:00:00Z"}))
    ok(client.patch(f"/runs/{moves[2]['id']}", json={"window": {"start": 5, "end": 15}}))
    ingested(client, native), ingested(client, moves[2])

    timeline = {"chart": "timeline", "by": "storage", "baseline": "nvme", "where": {"machine": "rack-1"}}
    pick = f"{moves[1]['number']}:{moves[1]['migrations'][0]['id']}"
    ratio = {"chart": "ratio", "metric": "iops", "by": "platform", "baseline": "native"}
    specs = {
        HOSTILE: ratio | {"runs": [native["id"], virtual["id"], failed["id"]]},
        "Moves": timeline | {"picks": [pick]},
        "Series": {"chart": "series", "metric": "iops", "runs": [moves[2]["id"]]},
    }
    saved = [
        ok(client.post("/figures", json={"study": "s", "title": title, "spec": spec})) for title, spec in specs.items()
    ]
    for finding in ok(client.post("/figures/data", json=saved[0]["request"]))["findings"]:
        mark = {"code": finding["code"], "message": finding["message"], "reason": HOSTILE}
        ok(client.post("/studies/s/acknowledgements", json=mark))
    ok(client.post(f"/figures/{saved[0]['id']}/comments", json={"text": HOSTILE}))
    ok(client.post(f"/runs/{native['id']}/comments", json={"text": "Warm cache."}))
    return ok(client.patch("/studies/s", json={"notes": HOSTILE}))
