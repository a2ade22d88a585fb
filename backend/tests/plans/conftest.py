"""Plans with no workers: the test plays their part, and ends runs and checks in the database."""

import uuid
from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from pmemdash import bootstrap
from pmemdash.core.database import transaction
from pmemdash.hosts.models import Target
from pmemdash.jobs.models import Job
from pmemdash.metrics.records import Measurement
from pmemdash.runs.models import Run
from pmemdash.runs.steps import FINAL
from pmemdash_workers.plans import advance_plan
from pmemdash_workers.scheduler import sweep
from testing.factories import make_trial
from testing.waiting import ok

HEAD = """
version: 1
title: Disk and RAM
seed: 7
slots: {target: {}}
"""
TWO_STORAGES = """
trials: 2
experiments:
  - {name: reads, workload: fio, target: target, params: {runtime: 10, ramp_time: 0}, matrix: {storage: [disk, ram]}}
figures:
  - {title: IOPS, metric: iops, by: storage, baseline: disk, published: [vsphere-6.7-2018/fio-bandwidth]}
claims:
  - {text: RAM is faster, metric: iops, by: storage, baseline: disk, ratio_above: 2}
"""


class Stage:
    def __init__(self, client):
        self.client = client

    def request(self, plan=TWO_STORAGES, **fields):
        return {"study": "s", "text": HEAD + plan, "bindings": {"target": "local"}} | fields

    def apply(self, plan=TWO_STORAGES):
        self.id = ok(self.client.post("/executions", json=self.request(plan)), 201)["id"]
        return self.tick()

    def tick(self):
        """What the scheduler and a worker would do. An execution that nothing woke stays as it is."""
        sweep()
        advance_plan(uuid.UUID(self.id), "ingest")
        return ok(self.client.get(f"/executions/{self.id}"))

    def act(self, action):
        ok(self.client.post(f"/executions/{self.id}/{action}"))
        return self.tick()

    def end_checks(self, facts=None, failure=None):
        with transaction() as db:
            ended = {"status": "failed" if failure else "succeeded", "result": {"reachable": not failure}}
            failed = failure and {"code": "unreachable", "message": failure}
            open_jobs = update(Job).where(Job.due_at.is_not(None))
            db.execute(open_jobs.values(due_at=None, finished_at=func.now(), failure=failed, **ended))
            if facts:
                db.execute(update(Target).values(facts=facts))
        return self.tick()

    def runs(self, *conditions):
        with transaction() as db:
            return db.scalars(select(Run).where(*conditions).order_by(Run.number)).all()

    def start_run(self):
        with transaction() as db:
            first = self.runs(Run.status.not_in(FINAL))[0]
            db.execute(update(Run).where(Run.id == first.id).values(status="running", step="run"))

    def end_run(self, iops=lambda labels: 100, took_s=15, environment=None):
        """The oldest one. It fails if `iops` gives None."""
        with transaction() as db:
            run = db.scalars(select(Run).where(Run.status.not_in(FINAL)).order_by(Run.number)).first()
            labels = run.launch_labels | run.user_labels
            if (value := iops(labels)) is None:
                run.status, run.failure = "failed", {"code": "benchmark_failed", "message": "fio gave up."}
            else:
                run.status = "succeeded"
                make_trial(
                    db, run, labels, [Measurement(metric="iops", unit="1/s", value=value, labels={"source": "fio"})]
                )
            run.started_at, run.finished_at = func.now() - timedelta(seconds=took_s), func.now()
            run.step = run.due_at = None
            run.targets[0].environment = environment
        return self.tick()

    def end_runs(self, iops=lambda labels: 100):
        """Until the plan ends, or waits for something else."""
        while (shown := self.end_run(iops))["current"]:
            pass
        return shown


@pytest.fixture
def stage(client, tmp_path):
    folders = {name: tmp_path / name for name in ("disk_dir", "ram_dir", "work_dir")}
    for folder in folders.values():
        folder.mkdir()
    bootstrap.register_local(**folders)
    return Stage(client)
