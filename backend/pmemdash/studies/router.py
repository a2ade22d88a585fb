from fastapi import APIRouter
from sqlalchemy import select

from pmemdash.core.database import Db
from pmemdash.core.paging import Page, Paging, paginate
from pmemdash.studies import service
from pmemdash.studies.environment import describe_test_bed
from pmemdash.studies.models import Study
from pmemdash.studies.schemas import StudyIn, StudyOut, StudyPatch, StudyTestBed
from pmemdash.studies.views import show_studies

router = APIRouter(tags=["studies"])


@router.get("/studies")
def list_studies(db: Db, page: Paging) -> Page[StudyOut]:
    """In the order of their names."""
    return paginate(db, select(Study), Study.name, page, lambda rows: show_studies(db, rows))


@router.get("/studies/{study}")
def get_study(db: Db, study: str) -> StudyOut:
    """By id, or by a name that has no slash in it."""
    return show_studies(db, [service.get_study(db, study)])[0]


@router.post("/studies", status_code=201)
def create_study(db: Db, spec: StudyIn) -> StudyOut:
    """A launch or an upload also creates the study that it names."""
    return show_studies(db, [service.create_study(db, spec)])[0]


@router.patch("/studies/{study}")
def edit_study(db: Db, study: str, patch: StudyPatch) -> StudyOut:
    """Its id outlives a new name. Scripts that use the old name would start a new study."""
    return show_studies(db, [service.edit_study(db, study, patch)])[0]


@router.get("/studies/{study}/test-bed")
def get_test_bed(db: Db, study: str) -> StudyTestBed:
    """The machines, systems and tools that its runs were measured on."""
    return describe_test_bed(db, service.get_study(db, study))
