"""Stores the files that a run fetched from one place. They go in together, so one of them means all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from sqlalchemy import exists, select

from pmemdash.results import artifacts
from pmemdash.results.intake import Intake
from pmemdash.results.models import Artifact
from pmemdash.runs.log import write_log
from pmemdash_workers.runs.context import RunContext


@dataclass(frozen=True)
class Fetched:
    name: str
    file: BinaryIO
    is_result: bool
    hints: Mapping[str, object] | None


def is_kept(context: RunContext, place: str, folder: str = "") -> bool:
    among = Artifact.target == place, Artifact.name.startswith(folder, autoescape=True)
    with context.edit() as (db, run):
        return bool(db.scalar(select(exists().where(Artifact.run_id == run.id, *among))))


def has_file(context: RunContext, name: str) -> bool:
    with context.edit() as (db, run):
        return bool(db.scalar(select(exists().where(Artifact.run_id == run.id, Artifact.name == name))))


def keep(context: RunContext, place: str | None, files: Sequence[Fetched]) -> None:
    """Files of no place belong to the run as a whole, and their times are taken as they stand."""
    if not files:
        return
    with Intake() as intake:
        stored = {}
        for one in files:
            item = intake.take_whole(one.name, one.file)
            purpose = "result" if one.is_result else "record"
            stored[artifacts.new_artifact(context.run.id, item, hints=one.hints, purpose=purpose, target=place)] = item
        with context.edit() as (db, run):
            artifacts.store(db, stored)
            if place:
                write_log(db, run, f"Collected {len(stored)} files from {place}.")
