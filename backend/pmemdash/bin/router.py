from fastapi import APIRouter
from sqlalchemy import select

from pmemdash.accounts.access import ADMIN_ONLY, CurrentUser
from pmemdash.audit.notes import note
from pmemdash.bin import queries, service
from pmemdash.bin.schemas import BinnedRun, BinnedStudy, PurgeRunsIn, PurgeStudyIn, RestoreStudyIn, RunsChanged, RunsIn
from pmemdash.core.binned import seeing_bin
from pmemdash.core.database import Db
from pmemdash.core.paging import Page, Paging, paginate
from pmemdash.runs.models import Run
from pmemdash.studies.models import Study
from pmemdash.studies.schemas import StudyOut
from pmemdash.studies.service import get_study
from pmemdash.studies.views import show_studies

router = APIRouter(tags=["bin"])


@router.delete("/runs/{run}")
def delete_run(db: Db, user: CurrentUser, run: str) -> RunsChanged:
    """Move a finished run to the bin for 30 days. There it counts nowhere."""
    with seeing_bin(db):
        return service.delete_runs(db, queries.named_runs(db, [run], binned=False), user)


@router.post("/runs/delete")
def delete_runs(db: Db, user: CurrentUser, wanted: RunsIn) -> RunsChanged:
    """Move several finished runs to the bin for 30 days."""
    with seeing_bin(db):
        return service.delete_runs(db, queries.named_runs(db, wanted.runs, binned=False), user)


@router.delete("/studies/{study}")
def delete_study(db: Db, user: CurrentUser, study: str) -> BinnedStudy:
    """Move a study to the bin for 30 days, with its runs and figures. Its name is free, and its schedules stop."""
    found = get_study(db, study)
    with seeing_bin(db):
        service.delete_study(db, found, user)
        note(db, subject=found)
        return queries.show_studies(db, [found])[0]


@router.get("/bin/runs")
def list_binned_runs(db: Db, page: Paging) -> Page[BinnedRun]:
    """The highest number first. Those that went with their study are counted there, and not listed."""
    with seeing_bin(db):
        query = select(Run).where(queries.restorable(Run), Run.purge_at.is_not(None), ~Run.deleted_with_study)
        return paginate(db, query, Run.number, page, queries.show_runs, descending=True)


@router.get("/bin/runs/{run}")
def get_binned_run(db: Db, run: str) -> BinnedRun:
    """Who deleted a run, and when it goes."""
    with seeing_bin(db):
        return queries.show_runs(queries.named_runs(db, [run], binned=True, lock=False))[0]


@router.post("/bin/runs/restore")
def restore_runs(db: Db, wanted: RunsIn) -> RunsChanged:
    """Refused while a run's study is in the bin, or if its file has been uploaded to the study again."""
    with seeing_bin(db):
        return service.restore_runs(db, queries.named_runs(db, wanted.runs, binned=True))


@router.post("/bin/runs/purge", status_code=202, dependencies=ADMIN_ONLY)
def purge_runs(db: Db, wanted: PurgeRunsIn) -> RunsChanged:
    """They leave the bin at once, and the scheduler removes their data."""
    with seeing_bin(db):
        return service.purge_runs(db, queries.named_runs(db, wanted.runs, binned=True), confirmed=wanted.confirm)


@router.get("/bin/studies")
def list_binned_studies(db: Db) -> list[BinnedStudy]:
    """All of them, the last deleted first."""
    with seeing_bin(db):
        studies = db.scalars(select(Study).where(queries.restorable(Study)).order_by(Study.deleted_at.desc()))
        return queries.show_studies(db, studies.all())


@router.get("/bin/studies/{study}")
def get_binned_study(db: Db, study: str) -> BinnedStudy:
    """By id, or by a name that only one study in the bin has."""
    with seeing_bin(db):
        return queries.show_studies(db, [queries.binned_study(db, study, lock=False)])[0]


@router.post("/bin/studies/{study}/restore")
def restore_study(db: Db, study: str, wanted: RestoreStudyIn | None = None) -> StudyOut:
    """With the runs that were deleted with it, not those deleted before. Its schedules stay off."""
    with seeing_bin(db):
        found = queries.binned_study(db, study)
        service.restore_study(db, found, wanted.name if wanted else None)
    note(db, subject=found)
    return show_studies(db, [found])[0]


@router.post("/bin/studies/{study}/purge", status_code=202, dependencies=ADMIN_ONLY)
def purge_study(db: Db, study: str, wanted: PurgeStudyIn) -> BinnedStudy:
    """It leaves the bin at once with every run that it had, and the scheduler removes their data."""
    with seeing_bin(db):
        found = queries.binned_study(db, study)
        service.purge_study(db, found, confirmed=wanted.confirm)
        note(db, subject=found)
        return queries.show_studies(db, [found])[0]
