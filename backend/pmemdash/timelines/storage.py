"""Timelines in the database."""

import io
import json
import uuid
from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.analysis.migration.documents import MigrationReport
from pmemdash.analysis.migration.reports import Told
from pmemdash.analysis.migration.tracks import Track
from pmemdash.timelines.models import Timeline

_REPORT = TypeAdapter(MigrationReport)


def add_timelines(
    db: Session,
    run_id: uuid.UUID,
    migrations: Sequence[Told],
    trial_ids: Mapping[str, uuid.UUID],
    artifact_ids: Mapping[str, uuid.UUID],
) -> None:
    """Trials are given by key, and artifacts by name."""
    for told in migrations:
        for figure in told.report.figures:
            figure.artifact_id = artifact_ids.get(figure.artifact or "")
        summary, trial_id = _REPORT.dump_python(told.report, mode="json"), trial_ids.get(told.report.trial or "")
        db.add(Timeline(run_id=run_id, trial_id=trial_id, summary=summary, samples=_pack(told.tracks)))


def report_of(timeline: Timeline) -> MigrationReport:
    return _REPORT.validate_python(timeline.summary)


def _pack(tracks: Sequence[Track]) -> bytes:
    packed = io.BytesIO()
    names = np.array(json.dumps([(track.metric, track.name) for track in tracks]))
    np.savez_compressed(packed, *(np.stack((track.times, track.values)) for track in tracks), names=names)
    return packed.getvalue()


def load_tracks(db: Session, timeline_id: int) -> list[Track]:
    """Empty when the run was parsed again since the timeline was found."""
    if (packed := db.scalar(select(Timeline.samples).where(Timeline.id == timeline_id))) is None:
        return []
    with np.load(io.BytesIO(packed)) as arrays:
        names = json.loads(str(arrays["names"]))
        return [Track(metric, name, *arrays[f"arr_{place}"]) for place, (metric, name) in enumerate(names)]
