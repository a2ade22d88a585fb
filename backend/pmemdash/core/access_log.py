"""Gives each request an id, and writes one line about it."""

import logging
import re
import time
import uuid

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pmemdash.core.logs import fields, working_on

log = logging.getLogger("pmemdash.access")
HEADER = "X-Request-ID"
_SANE_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._:=-]{0,127}")
_LONGEST_PATH = 500


class AccessLog:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        given = Headers(scope=scope).get(HEADER, "")
        request_id = given if _SANE_ID.fullmatch(given) else uuid.uuid4().hex
        state = scope.setdefault("state", {})
        status, began = None, time.perf_counter()

        async def with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message)[HEADER] = request_id
            await send(message)

        with working_on(request_id=request_id):
            try:
                await self.app(scope, receive, with_id)
            finally:
                about = fields(
                    status=status,
                    route=getattr(scope.get("route"), "name", None),
                    duration_ms=round((time.perf_counter() - began) * 1000, 1),
                    user=state.get("username"),
                    address=scope["client"][0] if scope.get("client") else None,
                )
                # Never the query: that of single sign-on holds a code.
                log.info("%s %s", scope["method"], scope["path"][:_LONGEST_PATH], extra=about)
