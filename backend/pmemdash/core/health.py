from fastapi import APIRouter, Response
from sqlalchemy.exc import SQLAlchemyError

from pmemdash.core.database import transaction
from pmemdash.core.queue import BROKER_ERRORS, a_worker_answers
from pmemdash.core.revisions import OtherSchema, require_current
from pmemdash.core.schemas import Output

router = APIRouter(tags=["health"])


class Health(Output):
    alive: bool


class Readiness(Output):
    database: bool
    queue: bool
    worker: bool


@router.get("/healthz")
async def get_health() -> Health:
    """The process is alive."""
    return Health(alive=True)


@router.get("/readyz", responses={503: {"model": Readiness}})
def get_readiness(response: Response) -> Readiness:
    """200 once the database, the queue and a worker all answer."""
    ready = Readiness(database=True, queue=True, worker=False)
    try:
        with transaction() as db:
            require_current(db)
    except (SQLAlchemyError, OtherSchema):
        ready.database = False
    try:
        ready.worker = a_worker_answers()
    except BROKER_ERRORS:
        ready.queue = False
    response.status_code = 200 if ready.database and ready.worker else 503
    return ready
