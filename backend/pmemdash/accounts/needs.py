"""Publishes in the OpenAPI document what each operation needs."""

from functools import cache
from typing import Any

from fastapi import FastAPI
from fastapi.routing import APIRoute, iter_route_contexts

from pmemdash.accounts.access import authorize, need_of


def publish_needs(app: FastAPI) -> None:
    describe = app.openapi

    @cache
    def with_needs() -> dict[str, Any]:
        document = describe()
        _add_needs(app, document)
        return document

    app.openapi = with_needs  # type: ignore[method-assign]


def _add_needs(app: FastAPI, document: dict[str, Any]) -> None:
    for route in iter_route_contexts(app.routes):
        if not isinstance(route.original_route, APIRoute) or not route.include_in_schema:
            continue
        guarded = any(each.dependency is authorize for each in route.dependencies)
        for method in route.methods or ():
            role, scope = need_of(method, route.dependencies)
            needs = {"x-role": role, "x-token-scope": scope} if guarded else {"x-role": "anyone"}
            document["paths"][route.path_format][method.lower()].update(needs)
