"""Counts and times the requests that this process answers."""

import time
from http import HTTPMethod

from fastapi.routing import APIRoute
from prometheus_client import CollectorRegistry, Counter, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_BUCKETS_S = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
_OTHER = "other"


class Traffic:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self.requests = Counter(
            "pmemdash_http_requests", "Requests answered.", ("method", "route", "status"), registry=self.registry
        )
        self.durations = Histogram(
            "pmemdash_http_request_duration_seconds",
            "From a request's arrival to the end of its answer.",
            ("method", "route"),
            buckets=_BUCKETS_S,
            registry=self.registry,
        )


def _labels(scope: Scope) -> tuple[str, str]:
    """Neither holds what a caller typed, so there is a bounded number of them."""
    route = scope.get("route")
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else _OTHER
    return method, route.path_format if isinstance(route, APIRoute) else _OTHER


class CountTraffic:
    def __init__(self, app: ASGIApp, traffic: Traffic) -> None:
        self.app, self.traffic = app, traffic

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        began, status = time.perf_counter(), 500  # an exception is answered further out

        async def noting_status(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
            await send(message)

        try:
            await self.app(scope, receive, noting_status)
        finally:
            labels = _labels(scope)
            self.traffic.requests.labels(*labels, status).inc()
            self.traffic.durations.labels(*labels).observe(time.perf_counter() - began)
