"""Turns every error into an RFC 9457 problem document with a stable `code`."""

import logging
from collections.abc import Iterable, Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from pydantic import Field
from sqlalchemy.exc import IntegrityError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pmemdash.core.errors import AppError
from pmemdash.core.logs import request_id
from pmemdash.core.outages import is_disk_full
from pmemdash.core.schemas import Output, examples

log = logging.getLogger(__name__)
MEDIA_TYPE = "application/problem+json"
_TOO_LARGE = "The request is too large, so nothing was stored. The limits are 1 MiB of JSON and 5 GiB an upload."
RACED = "Someone changed the same record at the same moment. Try again."
_HTTP_CODES = {400: "bad_request", 404: "not_found", 405: "method_not_allowed", 413: "too_large"}


class Problem(Output):
    type: str = "about:blank"
    title: str
    status: int
    code: str = Field(description="Stable: programs may branch on it.")
    detail: str = Field(description="The subject, the cause and the next step, for people.")
    fields: dict[str, str] = Field(default={}, description="A message for each field at fault, by its dotted path.")
    request_id: str | None = Field(default=None, description="As in `X-Request-ID`. It finds the request in the log.")

    model_config = examples(
        {
            "type": "about:blank",
            "title": "Not Found",
            "status": 404,
            "code": "no_such_study",
            "detail": "There is no study 'nightly'.",
            "fields": {},
            "request_id": "5f0c2a9e7b1d4c38a6e49d03b8f17c52",
        }
    )


def field_messages(errors: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """Pydantic's complaints by dotted path. The input itself is left out, since it may be a secret."""
    messages = {}
    for error in errors:
        path = [str(part) for part in error["loc"]]
        if len(path) > 1 and path[0] in ("body", "query", "path"):
            del path[0]
        if error["type"] == "json_invalid":
            path = ["body"]
        messages[".".join(path)] = str(error["msg"]).removeprefix("Value error, ")
    return messages


def join_messages(fields: Mapping[str, str]) -> str:
    return "; ".join(f"{path}: {message}" if path else message for path, message in fields.items())


def _respond(status: int, code: str, detail: str, fields: Mapping[str, str] | None = None) -> Response:
    def printable(text: str) -> str:
        return text.encode(errors="backslashreplace").decode()

    problem = Problem(
        title=HTTPStatus(status).phrase,
        status=status,
        code=code,
        detail=printable(detail),
        fields={printable(path): printable(message) for path, message in (fields or {}).items()},
        request_id=request_id(),
    )
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return Response(problem.model_dump_json(), status, headers, MEDIA_TYPE)


class _TooLargeAsProblem:
    """Starlette's body limit answers in plain text, past every exception handler."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        replaced = False

        async def replacing(message: Message) -> None:
            nonlocal replaced
            if message.get("status") == 413 and (b"content-type", MEDIA_TYPE.encode()) not in message["headers"]:
                replaced = True
                await _respond(413, "too_large", _TOO_LARGE)(scope, receive, send)
            elif not replaced:
                await send(message)

        await self.app(scope, receive, replacing)


def install_problem_handlers(app: FastAPI) -> None:
    app.add_middleware(_TooLargeAsProblem)

    @app.exception_handler(AppError)
    def refused(request: Request, error: AppError) -> Response:
        response = _respond(error.status, error.code, error.detail, error.fields)
        response.headers.update(error.headers)
        return response

    @app.exception_handler(RequestValidationError)
    def malformed(request: Request, error: RequestValidationError) -> Response:
        fields = field_messages(error.errors())
        return _respond(422, "invalid", join_messages(fields), fields)

    @app.exception_handler(HTTPException)
    def unroutable(request: Request, error: HTTPException) -> Response:
        detail = _TOO_LARGE if error.status_code == 413 else str(error.detail)
        response = _respond(error.status_code, _HTTP_CODES.get(error.status_code, "http_error"), detail)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(IntegrityError)
    def raced(request: Request, error: IntegrityError) -> Response:
        log.warning("Constraint violated: %s", error.orig)
        return _respond(409, "conflict", RACED)

    @app.exception_handler(OperationalError)
    @app.exception_handler(PoolTimeout)
    def unavailable(request: Request, error: Exception) -> Response:
        log.error("Database unavailable: %s", error)
        if is_disk_full(error):
            detail = "The database's disk is full, so nothing was stored. Try again once an admin has made room."
            return _respond(503, "database_unavailable", detail)
        return _respond(503, "database_unavailable", "The database did not answer. Try again shortly.")

    @app.exception_handler(Exception)
    def broken(request: Request, error: Exception) -> Response:
        advice = f"Quote the request id {request_id()} when you report it: the API's log has the details."
        return _respond(500, "internal_error", f"pmemdash hit an error of its own. {advice}")
