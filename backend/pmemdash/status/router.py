from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from pmemdash.core.database import Db
from pmemdash.status import service
from pmemdash.status.gauges import Gauges
from pmemdash.status.schemas import StatusOut

router = APIRouter(tags=["status"])
metrics_router = APIRouter(tags=["status"])  # at the root, where Prometheus looks


@router.get("/status")
def get_status(db: Db) -> StatusOut:
    """Workers, schedulers, Redis and the queues, and what to do about any problem. It answers without Redis."""
    return service.report(db)


@metrics_router.get("/metrics", response_class=PlainTextResponse)
def get_prometheus_metrics(db: Db, request: Request) -> PlainTextResponse:
    """The service's own metrics, for Prometheus. Those of requests cover only the process that answers."""
    text = generate_latest(Gauges(db)) + generate_latest(request.app.state.traffic.registry)
    return PlainTextResponse(text, media_type=CONTENT_TYPE_PLAIN_0_0_4, headers={"Cache-Control": "no-store"})
