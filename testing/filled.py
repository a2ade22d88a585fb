"""An instance with records of most kinds, made without a worker. Nothing listens at its addresses."""

import hashlib
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import update

from pmemdash import bootstrap
from pmemdash.core.secrets import seal
from pmemdash.hosts.service import get_host
from pmemdash.published.loading import load_published
from pmemdash.results.models import Artifact
from testing.histories import Nights
from testing.hosts import register
from testing.inventories import add_kvm_host, make_inventory
from testing.uploads import upload
from testing.waiting import ok

FIXTURES = Path(__file__).parents[1] / "backend/tests/formats/fixtures"
PASSWORD = "a long password"
QUESTION = {"metric": "iops", "by": "platform", "baseline": "native"}
PLAN = """
version: 1
title: Reads
slots: {target: {}}
experiments: [{name: reads, workload: fio, target: target, matrix: {storage: [disk, ram]}}]
"""


def _add(client, path, **body):
    return ok(client.post(path, json=body))


def fill(client, db, folder):
    """`client` is an admin's. Returns the ids and names of what it made, by the API's names for them."""
    values = _store_lab(client, db, folder) | store_results(client, db, folder)
    return values | _store_people(client) | _store_remarks(client, values)


def _store_lab(client, db, folder):
    at = {"address": "127.0.0.1", "port": 1, "username": "bench", "password": PASSWORD}
    register(client, at, folder)
    add_kvm_host(client, db)
    _add(client, "/vsphere-servers", name="vc", **at)
    _add(client, "/targets/lab/databases", name="orders", dbms="postgresql", username="bench", password=PASSWORD)
    _add(client, "/channels", name="team", address="json://127.0.0.1:1/hook")
    return {"volume": "scratch", "database": "orders"}


def store_results(client, db, folder, run_password=PASSWORD):
    """Something for every GET route to show, given the hosts lab and kvm, the server vc and the channel team."""
    bootstrap.register_local(disk_dir=folder, ram_dir=folder / "ram", work_dir=folder / "work")
    load_published(db)
    nights = Nights(db, client)
    trial = nights.step()[0]
    nights.add(0, 120, platform="native", run={"sealed_password": seal({"password": run_password})})
    binned = nights.add(0, 100, bs="8k", run={"study": "old"}), nights.add(0, 100, bs="8k")
    db.execute(update(Artifact).values(sha256=hashlib.sha256().hexdigest()))  # a bundle checks even empty files
    kvm = get_host(db, "kvm")
    kvm.inventory = kvm.inventory or make_inventory().model_dump()
    db.commit()
    nights.detect()
    ok(client.delete("/studies/old"))
    ok(client.delete(f"/runs/{binned[1].run_id}"))
    batch = _add(client, "/runs", workload="fio", target="local", study="launched")
    [uploaded] = upload(client, {"iostat.txt": (FIXTURES / "run/iostat.txt").read_bytes()})
    execution = _add(client, "/executions", study="s", text=PLAN, bindings={"target": "local"})
    _add(client, "/commands", name="flush", definition={"run": {"argv": ["sync"]}})
    paper = next(study for study in ok(client.get("/studies"))["items"] if study["citation"])
    return QUESTION | {
        "artifact_id": uploaded["artifacts"][0]["id"],
        "batch": batch["batch"],
        "case_id": trial.case_id,
        "change_id": ok(client.get("/change-points"))["items"][0]["id"],
        "channel": "team",
        "command": "flush",
        "delivery_id": _add(client, "/channels/team/test")["id"],
        "execution_id": execution["id"],
        "figure": ok(client.get(f"/studies/{paper['id']}/published-figures"))[0]["id"],
        "figure_id": _add(client, "/figures", study="s", title="IOPS", spec=QUESTION)["id"],
        "host": ["lab", "kvm"],
        "id": uploaded["series"][0]["id"],
        "job_id": _add(client, "/hosts/lab/host-key/fetch")["id"],
        "name": "fio-sweep",
        "q": "lab",
        "run": [uploaded["id"], batch["runs"][0]["id"], binned[1].run_id],
        "schedule_id": _add(client, "/studies/s/schedules", cron="0 2 * * *")["id"],
        "server": "vc",
        "study": ["s", "launched", paper["id"], ok(client.get("/bin/studies"))[0]["id"]],
        "target": "lab",
        "trial_id": trial.id,
    }


def _store_people(client):
    def secret_of(made):
        return made["link"].rpartition("=")[2]

    used = _add(client, "/invitations", role="member")
    _add(client, "/auth/join", token=secret_of(used), username="ana", password=PASSWORD)
    client.cookies.clear()
    invitation = _add(client, "/invitations", role="viewer")
    return {
        "invitation_id": invitation["id"],
        "token": [secret_of(invitation), secret_of(_add(client, "/users/ana/reset-link"))],
        "token_id": _add(client, "/tokens", name="ci")["id"],
        "user": "ana",
    }


def _store_remarks(client, values):
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    note = _add(client, f"/histories/{values['case_id']}/notes", at="2026-03-09T09:00:00Z", text="New firmware")
    _add(client, f"/figures/{values['figure_id']}/comments", text="The gap is new.")
    _add(client, f"/change-points/{values['change_id']}/comments", text="It came with build 2.")
    return {
        "comment_id": _add(client, f"/runs/{values['run'][0]}/comments", text="A **dip** at 4 s.")["id"],
        "filter_id": _add(client, "/saved-filters", name="Failed", filter={"study": ["s"], "status": ["failed"]})["id"],
        "note_id": note["id"],
        "reservation_id": _add(client, "/hosts/lab/reservations", ends_at=tomorrow.isoformat())["id"],
    }
