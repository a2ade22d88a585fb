from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from pmemdash.core.database import Db
from pmemdash.core.downloads import disposition
from pmemdash.reports import page, service
from pmemdash.reports.addresses import Addresses
from pmemdash.studies.service import get_study

router = APIRouter(tags=["reports"])


@router.get("/studies/{study}/report", response_class=HTMLResponse)
def export_report(db: Db, study: str) -> HTMLResponse:
    """The study as one HTML file that works offline and prints to a PDF. Hosts' addresses are left out."""
    report = Addresses.of(db).hide_in(service.gather(db, get_study(db, study)).model_dump(mode="json"))
    return HTMLResponse(page.render(report), headers=disposition(report["study"]["name"], ".html"))
