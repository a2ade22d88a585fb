from sqlalchemy import ColumnElement, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pmemdash.core.binned import in_bin
from pmemdash.core.edits import refuse_overtaken
from pmemdash.core.errors import Conflict, NotFound
from pmemdash.core.schemas import as_uuid
from pmemdash.studies.models import Study
from pmemdash.studies.schemas import StudyIn, StudyPatch


def study_named(name_or_id: str) -> ColumnElement[bool]:
    study_id = as_uuid(name_or_id)
    return Study.id == study_id if study_id else Study.name == name_or_id.strip()


def _in_the_bin(name: str) -> NotFound:
    return NotFound(f"The study {name} is in the bin. Restore it first.", code="study_in_bin")


def find_study(db: Session, name_or_id: str) -> Study | None:
    return db.scalar(select(Study).where(study_named(name_or_id)))


def get_study(db: Session, name_or_id: str) -> Study:
    study = find_study(db, name_or_id)
    if study is None:
        if name := db.scalar(in_bin(Study, Study.name, study_named(name_or_id))):
            raise _in_the_bin(name)
        raise NotFound(f"There is no study {name_or_id!r}.", code="no_such_study")
    return study


def get_or_create_study(db: Session, name_or_id: str) -> Study:
    """A study is created on first use, also when two requests use it first at once. It cannot be deleted meanwhile."""
    if not as_uuid(name_or_id):
        db.execute(insert(Study).values(name=name_or_id.strip()).on_conflict_do_nothing())
    kept = db.scalar(select(Study).where(study_named(name_or_id)).with_for_update(read=True, key_share=True))
    return require_measured(kept or get_study(db, name_or_id))


def require_live(study: Study) -> Study:
    """It may have been deleted during the wait for its lock."""
    if study.deleted_at is not None:
        raise _in_the_bin(study.name)
    return study


def require_measured(study: Study) -> Study:
    if study.citation is not None:
        raise Conflict(f"{study.name} is a published study, and read-only. Use one of your own.", code="published")
    return study


def lock_for_change(db: Session, study: Study) -> Study:
    """Changes to a study and its figures take turns. Runs can be added meanwhile."""
    db.refresh(require_measured(study), with_for_update={"key_share": True})
    return require_live(study)


def require_free(db: Session, name: str) -> None:
    if db.scalar(select(Study.id).where(Study.name == name, Study.deleted_at.is_(None))):
        message = f"There is already a study {name!r}. Choose another name."
        raise Conflict(message, code="name_taken", fields={"name": message})


def create_study(db: Session, spec: StudyIn) -> Study:
    require_free(db, spec.name)
    study = Study(name=spec.name, notes=spec.notes)
    db.add(study)
    db.flush()
    return study


def edit_study(db: Session, name_or_id: str, patch: StudyPatch) -> Study:
    study = lock_for_change(db, get_study(db, name_or_id))
    refuse_overtaken("name", "the study's name", stored=study.name, previous=patch.previous_name, wanted=patch.name)
    notes = f"the notes of {study.name}"
    refuse_overtaken("notes", notes, stored=study.notes, previous=patch.previous_notes, wanted=patch.notes)
    if patch.name is not None and patch.name != study.name:
        require_free(db, patch.name)
        study.name = patch.name
    if patch.notes is not None:
        study.notes = patch.notes
    db.flush()
    return study
