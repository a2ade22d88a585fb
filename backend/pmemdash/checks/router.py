from fastapi import APIRouter

from pmemdash.accounts.access import READ_ONLY
from pmemdash.checks import service
from pmemdash.checks.schemas import CheckRequest, GateReport
from pmemdash.core.database import Db

router = APIRouter(tags=["checks"])


@router.post("/checks", dependencies=READ_ONLY)
def check_batch(db: Db, request: CheckRequest) -> GateReport:
    """Hold one batch against a baseline study, or against a plan's claims. Nothing is stored.

    Every verdict is answered with 200, so read `verdict`.
    """
    return service.check(db, request)
