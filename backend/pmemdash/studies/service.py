from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pmemdash.core.errors import Conflict, NotFound
from pmemdash.core.schemas import as_uuid
from pmemdash.studies.models import Study
from pmemdash.studies.schemas import StudyIn, StudyPatch


def find_study(db: Session, name_or_id: str) -> Study | None:
    study_id = as_uuid(name_or_id)
    return db.scalar(select(Study).where(Study.id == study_id if study_id else Study.name == name_or_id.strip()))


def get_study(db: Session, name_or_id: str) -> Study:
    study = find_study(db, name_or_id)
    if study is None:
        raise NotFound(f"There is no study {name_or_id!r}.", code="no_such_study")
    return study


def get_or_create_study(db: Session, name_or_id: str) -> Study:
    """A study is created on first use, also when two requests use it first at once."""
    if not as_uuid(name_or_id):
        db.execute(insert(Study).values(name=name_or_id.strip()).on_conflict_do_nothing())
    return require_measured(get_study(db, name_or_id))


def require_measured(study: Study) -> Study:
    if study.citation is not None:
        raise Conflict(f"{study.name} is a published study, and read-only. Use one of your own.", code="published")
    return study


def lock_for_change(db: Session, study: Study) -> Study:
    """Changes to a study and its figures take turns. Runs can be added meanwhile."""
    db.refresh(require_measured(study), with_for_update={"key_share": True})
    return study


def _require_free(db: Session, name: str) -> None:
    if find_study(db, name) is not None:
        message = f"There is already a study {name!r}. Choose another name."
        raise Conflict(message, code="name_taken", fields={"name": message})


def create_study(db: Session, spec: StudyIn) -> Study:
    _require_free(db, spec.name)
    study = Study(name=spec.name, notes=spec.notes)
    db.add(study)
    db.flush()
    return study


def edit_study(db: Session, name_or_id: str, patch: StudyPatch) -> Study:
    study = lock_for_change(db, get_study(db, name_or_id))
    if patch.name is not None and patch.name != study.name:
        _require_free(db, patch.name)
        study.name = patch.name
    if patch.notes is not None and patch.notes != study.notes:
        if patch.previous_notes not in (None, study.notes):
            raise Conflict(
                f"Someone else has changed the notes of {study.name}. Read theirs before you replace them.",
                code="notes_changed",
            )
        study.notes = patch.notes
    db.flush()
    return study
