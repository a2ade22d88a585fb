"""For each operation, requests that should succeed: the document's example, with real records in it."""

import json
from dataclasses import replace

from testing.api_fuzz.calls import Call, File, put
from testing.filled import FIXTURES, PLAN, QUESTION


def _changes(values):
    """Where the example alone would not do. Each is one more request to try."""
    run, binned = values["run"][0], str(values["run"][-1])
    fio = {"file": [File("kvm/fio.json", values["fio"])]}
    pcm = File("night.csv", (FIXTURES.parent / "memory/fixtures/written-pcm-cascade-lake.csv").read_bytes())
    finding = {"code": values["code"], "message": values["message"]}
    invitation, reset = values["token"]
    bodies = {
        "accept_invitation": {"token": invitation},
        "acknowledge_run_finding": finding,
        "acknowledge_study_finding": finding,
        "add_database": {"name": "more"},
        "add_command": {"name": "more"},
        "add_target": {"vm": "win"},
        "attach_recording": {"file": [pcm], "study": "launched", "hint": ["zone=UTC"]},
        "check_batch": {"batch": values["batch"][0], "against": "s"},
        "confirm_host_key": {"fingerprint": values["fingerprint"]},
        "confirm_target_key": {"fingerprint": values["fingerprint"]},
        "create_channel": {"name": "more"},
        "create_study": {"name": "more"},
        "create_vm": {"template": "base"},
        "delete_runs": {"runs": [run]},
        "import_bundle": {"file": [File("study.zip", values["bundle"])], "name": "imported"},
        "inspect_files": fio,
        "inspect_link": {"token": invitation},
        "move_runs": {"filter": {"study": ["uploaded"]}, "to": "s"},
        "order_study_figures": {"figures": [values["figure_id"]]},
        "preview_move": {"filter": {"study": ["uploaded"]}, "to": "s"},
        "preview_relabel": {"runs": [run]},
        "purge_runs": {"runs": [binned]},
        "relabel_runs": {"runs": [run]},
        "remove_leftover": {"id": "id-orphan"},
        "reserve_host": {"ends_at": values["ends_at"]},
        "reset_password": {"token": reset},
        "restore_runs": {"runs": [binned]},
        "upload_files": fio | {"study": "more"},
    }
    plan = {"text": PLAN, "built_in": None, "scale": "full"}
    queries = {"compare_by_query": QUESTION | {"study": "s"}}
    return bodies | dict.fromkeys(("apply_plan", "preview_plan"), plan), queries


def candidates(operation, shapes, values):
    bodies, queries = _changes(values)
    call = Call(operation, json.loads(json.dumps(shapes.good(operation.schema)).replace('"nightly"', '"s"')))
    for part, changes in (("body", bodies), ("query", queries)):
        if operation.name in changes:
            call = call.having([part], call.parts[part] | changes[operation.name])
    return list(shapes.with_records(call))


def with_workload(launch, workload):
    """The document says only that parameters are an object. Each workload has a schema of its own for them."""
    return _about(launch.having(["body", "workload"], workload["name"]), "params", workload["params_schema"], {})


def with_plan_as_data(call, schema):
    """To the document, a plan is only text."""
    experiment = {"name": "reads", "workload": "fio", "target": "target", "params": {"runtime": 1}}
    plan = {"version": 1, "title": "Reads", "slots": {"target": {}}}
    return _about(call, "text", schema, plan | {"experiments": [experiment | {"matrix": {"bs": ["4k"]}}]})


def with_plan_as_text(call):
    """JSON is YAML, but for these words."""
    body = call.parts.get("body")
    if not isinstance(body, dict) or "text" not in body:  # the whole body is what is nasty
        return call
    text = json.dumps(body["text"]).replace("NaN", ".nan").replace("Infinity", ".inf")
    return call.having(["body", "text"], text)


def _about(call, field, schema, value):
    """The call, as one of an operation whose only places are within `field`."""
    only = {"properties": {"body": {"properties": {field: schema}}}}
    return Call(replace(call.operation, schema=only), put(call.parts, ["body", field], value))
