import uuid

import pytest

from backend.tests.analysis.builders import row
from testing.factories import make_run, make_trial
from testing.waiting import ok


@pytest.fixture
def night(db):
    """Store a run with a trial for each factor of the mean. Returns its batch."""

    def night(mean, study="nightly", batch=None, factors=(0.99, 1, 1.01), figure=None, run=None, trial=None, **labels):
        stored = make_run(db, study, batch=uuid.UUID(batch) if batch else uuid.uuid4(), **run or {})
        for factor in factors:
            make_trial(db, stored, {"bs": "4k"} | labels, [row(mean * factor, **figure or {})], **trial or {})
        db.commit()
        return str(stored.batch)

    return night


@pytest.fixture
def check(client):
    def check(batch, **changes):
        asked = {"batch": batch, "against": "base", "metrics": ["iops"], "tolerance_percent": 5}
        return ok(client.post("/checks", json=asked | changes))

    return check
