from fastapi import APIRouter
from sqlalchemy import select

from pmemdash.core.database import Db
from pmemdash.core.paging import Page, Paging, paginate
from pmemdash.studies import service
from pmemdash.studies.models import Study
from pmemdash.studies.schemas import StudyOut
from pmemdash.studies.views import show_studies

router = APIRouter(tags=["studies"])


@router.get("/studies")
def list_studies(db: Db, page: Paging) -> Page[StudyOut]:
    return paginate(db, select(Study), Study.name, page, lambda rows: show_studies(db, rows))


@router.get("/studies/{study}")
def get_study(db: Db, study: str) -> StudyOut:
    """By id, or by a name that has no slash in it."""
    return show_studies(db, [service.get_study(db, study)])[0]
