"""Rows for tests. They flush; the caller commits."""

import uuid

from pmemdash.accounts import tokens
from pmemdash.accounts.models import User
from pmemdash.results.models import Artifact, Measurement, Trial
from pmemdash.runs.models import Run
from pmemdash.studies.service import get_or_create_study


def _add(db, row):
    db.add(row)
    db.flush()
    return row


def make_user(db, username="admin", role="admin"):
    return _add(db, User(username=username, role=role))


def make_token(db, user, scope="admin"):
    return tokens.create_token(db, user.id, "test", scope)[0]


def make_run(db, study="s", **columns):
    defaults = {"batch": uuid.uuid4(), "kind": "upload", "title": "test", "status": "succeeded", "queue": "ingest"}
    return _add(db, Run(study=get_or_create_study(db, study), **defaults | columns))


def make_trial(db, run, labels, measurements, **columns):
    """`measurements` are metrics.records.Measurement objects."""
    key = uuid.uuid4().hex
    artifact = _add(db, Artifact(run_id=run.id, name=key, sha256=key, size_bytes=0, purpose="record"))
    defaults = {"position": run.trial_count, "parsed_labels": labels, "case_keys": [], "findings": []}
    trial = _add(db, Trial(run_id=run.id, key=key, labels=labels, **defaults | columns))
    run.trial_count += 1
    for item in measurements:
        plain = ("metric", "unit", "value", "bound", "approximate", "weight", "layer", "labels")
        histogram = item.histogram and {"values": item.histogram.values, "counts": item.histogram.counts}
        values = {name: getattr(item, name) for name in plain}
        _add(db, Measurement(trial_id=trial.id, artifact_id=artifact.id, histogram=histogram, **values))
    return trial
