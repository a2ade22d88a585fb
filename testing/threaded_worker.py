"""A worker and a scheduler in a thread of the test's own process, so that they know the workloads that it registers."""

import threading

from sqlalchemy import func, select

from pmemdash.core.database import transaction
from pmemdash.core.leases import release
from pmemdash.jobs.models import Job
from pmemdash.runs.data_set_expiry import discard_unwanted
from pmemdash.runs.models import Run
from pmemdash_workers.jobs.execution import execute
from pmemdash_workers.runs import machine


class ThreadedWorker:
    def __init__(self, monkeypatch):
        self._monkeypatch = monkeypatch
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._thread.join()

    def forget_each_step_once(self):
        """As if a worker died each time that it had done a step, and had not yet stored where the run goes next."""
        move, forgotten = machine._move, set()

        def forgetful(db, run, following):
            place = (run.id, run.step, run.progress.get("command", 0), "started_at" in run.progress)
            goes_on = (following.step, following.progress.get("command", 0), "started_at" in following.progress)
            if place in forgotten or goes_on == place[1:]:
                move(db, run, following)
            else:
                forgotten.add(place)
                release(db, run, again_in_s=0)

        self._monkeypatch.setattr(machine, "_move", forgetful)

    def _work(self):
        due = []
        while not self._stopping.wait(0.02 if due else 0.15):
            with transaction() as db:
                discard_unwanted(db)
                due = [
                    (take, row)
                    for model, take in ((Run, machine.advance), (Job, execute))
                    for row in db.execute(select(model.id, model.queue).where(model.due_at <= func.now()))
                ]
            for take, row in due:
                take(*row)
