from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pmemdash.core.errors import NotFound
from pmemdash.core.schemas import as_uuid
from pmemdash.studies.models import Study


def find_study(db: Session, name_or_id: str) -> Study | None:
    study_id = as_uuid(name_or_id)
    return db.scalar(select(Study).where(Study.id == study_id if study_id else Study.name == name_or_id.strip()))


def get_study(db: Session, name_or_id: str) -> Study:
    study = find_study(db, name_or_id)
    if study is None:
        raise NotFound(f"There is no study {name_or_id!r}. `pmemdash study list` shows them all.", code="no_such_study")
    return study


def get_or_create_study(db: Session, name_or_id: str) -> Study:
    """A study is created on first use, also when two requests use it first at once."""
    if not as_uuid(name_or_id):
        db.execute(insert(Study).values(name=name_or_id.strip()).on_conflict_do_nothing())
    return get_study(db, name_or_id)
