"""Finding what is in the bin. Callers look inside `seeing_bin`."""

from collections.abc import Sequence

from sqlalchemy import BigInteger, ColumnElement, any_, func, literal, select
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Session

from pmemdash.bin.schemas import Binned, BinnedRun, BinnedStudy
from pmemdash.core.bulk import one_of
from pmemdash.core.errors import Conflict, NotFound
from pmemdash.core.schemas import as_uuid
from pmemdash.runs.models import Run
from pmemdash.runs.queries import run_number
from pmemdash.studies.models import Study
from pmemdash.studies.service import study_named


def restorable(model: type[Run] | type[Study]) -> ColumnElement[bool]:
    return model.purge_at > func.clock_timestamp()


def named_runs(db: Session, names: Sequence[str | int], *, binned: bool, lock: bool = True) -> Sequence[Run]:
    """Each must be on the side of the bin that is asked for. Their studies are locked first, as by an upload."""
    keys = {str(name): run_number(str(name).removeprefix("#")) or as_uuid(str(name)) for name in names}
    numbers = [key for key in keys.values() if isinstance(key, int)]
    ids = [key for key in keys.values() if key and not isinstance(key, int)]
    named = (Run.number == any_(literal(numbers, ARRAY(BigInteger)))) | one_of(Run.id, ids)
    query = select(Run).where(named, Run.deleted_at.is_(None) | restorable(Run)).order_by(Run.number)
    if lock:
        studies = select(Study.id).where(Study.id.in_(select(Run.study_id).where(named))).order_by(Study.id)
        db.execute(studies.with_for_update(key_share=True))
        query = query.with_for_update(of=Run, key_share=True).execution_options(populate_existing=True)
    runs = db.scalars(query).all()
    found = {key for run in runs for key in (run.id, run.number)}
    if missing := [name for name, key in keys.items() if key not in found]:
        raise NotFound(f"There is no run {missing[0]}{' in the bin' if binned else ''}.", code="no_such_run")
    for run in runs:
        if binned and run.deleted_at is None:
            raise NotFound(f"Run {run.number} is not in the bin.", code="not_in_bin")
        if not binned and run.deleted_at is not None:
            raise Conflict(f"Run {run.number} is in the bin already.", code="run_in_bin")
    return runs


def binned_study(db: Session, name_or_id: str, *, lock: bool = True) -> Study:
    query = select(Study).where(study_named(name_or_id), restorable(Study)).order_by(Study.deleted_at.desc())
    studies = db.scalars(query.with_for_update() if lock else query).all()
    if not studies:
        raise NotFound(f"There is no study {name_or_id!r} in the bin.", code="not_in_bin")
    if len(studies) > 1:
        ids = ", ".join(str(study.id) for study in studies)
        raise Conflict(f"The bin has several studies {name_or_id!r}. Give an id, newest first: {ids}", code="ambiguous")
    return studies[0]


def _binned(row: Run | Study) -> dict[str, object]:
    return {name: getattr(row, name) for name in Binned.model_fields}


def show_runs(runs: Sequence[Run]) -> list[BinnedRun]:
    return BinnedRun.from_rows(
        _binned(run)
        | {
            "number": run.number,
            "title": run.title,
            "study_id": run.study_id,
            "study_name": run.study.name,
            "study_in_bin": run.study.deleted_at is not None,
            "deleted_with_study": run.deleted_with_study,
        }
        for run in runs
    )


def show_studies(db: Session, studies: Sequence[Study]) -> list[BinnedStudy]:
    theirs = Run.deleted_with_study, one_of(Run.study_id, [study.id for study in studies])
    counts = dict(db.execute(select(Run.study_id, func.count()).where(*theirs).group_by(Run.study_id)).all())
    names = [study.name for study in studies]
    taken = set(db.scalars(select(Study.name).where(Study.deleted_at.is_(None), Study.name.in_(names))))
    return BinnedStudy.from_rows(
        _binned(study) | {"name": study.name, "run_count": counts.get(study.id, 0), "name_taken": study.name in taken}
        for study in studies
    )
