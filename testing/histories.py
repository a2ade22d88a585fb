"""Nightly results of one case, stored without files or workers."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from pmemdash.history.detection import detect_in_batch
from pmemdash.history.models import Touch
from pmemdash.metrics.records import Measurement
from testing.factories import make_run, make_trial

CASE = {"workload": "fio", "platform": "kvm", "bs": "4k", "rw": "randread", "machine": "lab-1"}
_WOBBLE = (0.4, -0.7, 0.1, 0.8, -0.3, -0.5, 0.2)


def day(number):
    return datetime(2026, 3, 1, 2, tzinfo=UTC) + timedelta(days=number)


class Nights:
    def __init__(self, db, client):
        self.db, self.client = db, client

    def add(self, night, *values, **more):
        """One run, with a trial for each value: IOPS, or a list of measurements. Returns the first trial."""
        trial = self._store(night, *values, **more)
        self.db.commit()
        return trial

    def _store(self, night, *values, run=None, trial=None, **labels):
        stored = make_run(self.db, **run or {})
        columns = {"measured_at": None if night is None else day(night)} | (trial or {})
        made = [
            make_trial(self.db, stored, CASE | labels, one if isinstance(one, list) else [figure(one)], **columns)
            for one in values
        ]
        return made[0]

    def level(self, nights, value, **more):
        trials = [self._store(night, value * (1 + _WOBBLE[int(night) % 7] / 100), **more) for night in nights]
        self.db.commit()
        return trials

    def step(self):
        """Eight nights at 100, then six at 90 on a new build."""
        return self.level(range(8), 100, build="1") + self.level(range(8, 14), 90, build="2")

    def detect(self):
        """What the workers would do."""
        for batch in self.db.scalars(select(Touch.batch).distinct()).all():
            detect_in_batch(batch)

    def get(self, path, **query):
        response = self.client.get(path, params=query)
        assert response.status_code == 200, response.text
        return response.json()

    def history(self, trial, **query):
        return self.get(f"/histories/{trial.case_id}", **query)

    def decide(self, change, status, **more):
        response = self.client.put(f"/change-points/{change['id']}/decision", json={"status": status, **more})
        assert response.status_code == 200, response.text
        return response.json()

    def exclude(self, trial, reason="noisy"):
        assert self.client.patch(f"/trials/{trial.id}", json={"excluded_reason": reason}).status_code == 200


def figure(value, metric="iops", source="fio", bound=None, **labels):
    unit = "s" if metric.startswith("latency") else "1/s"
    return Measurement(metric, value, {"source": source, **labels}, bound, unit=unit)
