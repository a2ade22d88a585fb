"""The folders that a run could not remove, because its guest stopped. They go when the guest is next seen running.

Each is noted as a data set that is never sound, so the next run there evicts it, and the scheduler keeps trying.
"""

import uuid
from collections.abc import Callable, Mapping

from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pmemdash.core.database import transaction
from pmemdash.hosts.models import Target
from pmemdash.runs.models import DataSet
from pmemdash_workers.access import system_for

_KEY = "litter in "  # the work folder follows


def is_litter(data_set: DataSet) -> bool:
    return data_set.key.startswith(_KEY)


def note_litter(
    db: Session, target_id: uuid.UUID, work_dir: str, workspace_id: uuid.UUID, directories: Mapping[str, str]
) -> None:
    # In a batch of its own, since nothing wants it.
    row = {"id": workspace_id, "batch": workspace_id, "target_id": target_id, "directories": dict(directories)}
    db.execute(insert(DataSet).values(key=_KEY + work_dir, **row).on_conflict_do_nothing())


def remove_litter(target_id: uuid.UUID, guard: Callable[[Session], object]) -> bool:
    """For a target that has been reached, and has its volumes mounted. Returns whether there was any."""
    with transaction() as db:
        found = db.scalars(select(DataSet).where(DataSet.target_id == target_id, DataSet.key.startswith(_KEY))).all()
        if not found:
            return False
        system = system_for(db.get_one(Target, target_id))
    for each in found:
        system.workspace(each.key.removeprefix(_KEY), each.id, each.directories).remove()
        with transaction() as db:
            guard(db)
            db.execute(delete(DataSet).where(DataSet.id == each.id))
    return True
