"""The web application: the REST API, health checks and the built front end."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from pmemdash.accounts import people_router as people
from pmemdash.accounts import router as accounts
from pmemdash.accounts import sso_router as sso
from pmemdash.accounts import token_router as tokens
from pmemdash.accounts.access import authorize
from pmemdash.accounts.needs import publish_needs
from pmemdash.accounts.rates import RateLimit, count_by_address
from pmemdash.accounts.sso_settings import get_sso_settings
from pmemdash.attachments import router as attachments
from pmemdash.audit import router as audit
from pmemdash.audit.recording import record_request, remember_caller
from pmemdash.bin import router as the_bin
from pmemdash.bundles import router as bundles
from pmemdash.checks import router as checks
from pmemdash.commands import router as commands
from pmemdash.comments import router as comments
from pmemdash.comparisons import router as comparisons
from pmemdash.core import health
from pmemdash.core.access_log import AccessLog
from pmemdash.core.errors import NotFound
from pmemdash.core.headers import StandardHeaders
from pmemdash.core.problems import MEDIA_TYPE, Problem, install_problem_handlers
from pmemdash.core.revision_guard import RevisionGuard
from pmemdash.core.secrets import get_cipher
from pmemdash.core.settings import ProcessSettings
from pmemdash.core.storable import check_request
from pmemdash.databases import router as databases
from pmemdash.exports import router as exports
from pmemdash.figures import router as figures
from pmemdash.figures import saved_router as saved_figures
from pmemdash.findings import router as findings
from pmemdash.history import router as history
from pmemdash.hosts import router as hosts
from pmemdash.hosts import target_router as targets
from pmemdash.idempotency.keys import AnsweredBefore, replay
from pmemdash.jobs import router as jobs
from pmemdash.notifications import router as notifications
from pmemdash.plans import router as plans
from pmemdash.plans import schedule_router as schedules
from pmemdash.published import router as published
from pmemdash.reports import router as reports
from pmemdash.results import router as results
from pmemdash.runs import router as runs
from pmemdash.search import router as search
from pmemdash.sharing import router as sharing
from pmemdash.status import router as status
from pmemdash.status.traffic import CountTraffic, Traffic
from pmemdash.studies import router as studies
from pmemdash.uploads import router as uploads
from pmemdash.vms import router as vms
from pmemdash.vsphere import router as vsphere

API = "/api/v1"
FRONT_END = Path(__file__).parent / "web"
_FEATURES = (
    accounts,
    tokens,
    people,
    hosts,
    targets,
    databases,
    commands,
    vms,
    vsphere,
    jobs,
    search,
    runs,
    results,
    uploads,
    attachments,
    studies,
    comparisons,
    checks,
    figures,
    saved_figures,
    exports,
    bundles,
    findings,
    history,
    published,
    reports,
    plans,
    schedules,
    audit,
    sharing,
    notifications,
    the_bin,
    comments,
    status,
)
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "default": {
        "description": "An RFC 9457 problem",
        "model": Problem,
        "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
    }
}


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    get_cipher()  # a missing secret key stops the start, not the first admin who adds a host
    get_sso_settings()
    yield


async def _not_the_api(request: Request) -> None:
    """The front end's fallback would answer a mistyped API path with a page."""
    if request.url.path.startswith("/api/"):
        raise NotFound(f"There is no route {request.url.path}. {API}/openapi.json lists them all.")


class _Application(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """These go around FastAPI's own layers, or a 500 would have neither an id nor the headers."""
        logged = AccessLog(StandardHeaders(super().build_middleware_stack()))
        return cast(ASGIApp, ProxyHeadersMiddleware(cast(Any, logged), ProcessSettings().trusted_proxies))


def create_app() -> FastAPI:
    app = _Application(
        title="pmemdash",
        version=version("pmemdash"),
        openapi_url=f"{API}/openapi.json",
        docs_url=None,  # FastAPI's own pages load scripts from the internet
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        lifespan=_lifespan,
    )
    app.state.watch_session = record_request
    app.state.rate_limit = RateLimit(ProcessSettings().rate_limit)
    install_problem_handlers(app)
    app.add_exception_handler(AnsweredBefore, replay)
    app.add_middleware(GZipMiddleware, compresslevel=4)
    app.state.traffic = Traffic()
    app.add_middleware(CountTraffic, traffic=app.state.traffic)

    storable = Depends(check_request)
    api = APIRouter(responses=_PROBLEMS, max_body_size=2**20)
    api.include_router(accounts.sign_in_router, dependencies=[Depends(count_by_address), storable])
    api.include_router(sso.router, dependencies=[Depends(count_by_address), storable])
    for feature in _FEATURES:
        api.include_router(feature.router, dependencies=[Depends(authorize), Depends(remember_caller), storable])
    # With the prefix here and not on the router, FastAPI does not build every route once more just to check its path.
    app.include_router(api, prefix=API, dependencies=[Depends(RevisionGuard())])
    app.include_router(health.router)
    app.include_router(status.metrics_router, responses=_PROBLEMS, dependencies=[Depends(authorize)])
    publish_needs(app)

    if FRONT_END.is_dir():
        pages = APIRouter(dependencies=[Depends(_not_the_api)])
        pages.frontend("/", directory=FRONT_END, fallback="index.html")
        app.include_router(pages)
    return app
