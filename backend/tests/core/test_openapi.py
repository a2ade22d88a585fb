"""The OpenAPI document explains every route, with examples that the API would take."""

import pytest
from fastapi.routing import iter_route_contexts
from pydantic import TypeAdapter


@pytest.fixture(scope="module")
def operations(app):
    return [operation for path in app.openapi()["paths"].values() for operation in path.values()]


def test_every_route_is_described(operations):
    assert [operation["operationId"] for operation in operations if not operation.get("description")] == []


def test_every_json_body_has_an_example_that_is_valid(app, operations):
    with_json = {
        operation["operationId"]
        for operation in operations
        if "application/json" in operation.get("requestBody", {}).get("content", {})
    }
    routes = [route for route in iter_route_contexts(app.routes) if route.name in with_json]
    assert len(routes) == len(with_json) > 40
    lacking = []
    for route in routes:
        body = TypeAdapter(route.body_field.field_info.annotation)
        schema = body.json_schema()
        examples = [e for part in (schema, *schema.get("$defs", {}).values()) for e in part.get("examples", [])]
        own = schema.get("examples") or (examples[:1] if "anyOf" in schema else [])
        lacking += [] if own else [route.name]
        for example in own:
            body.validate_python(example)
    assert lacking == []


def test_the_example_of_a_plan_is_one(app, client):
    [example] = app.openapi()["components"]["schemas"]["PlanTextIn"]["examples"]
    assert client.post("/plans/validate", json=example).json()["problems"] == []
