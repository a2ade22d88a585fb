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


def for_each_workload(launch, workloads):
    """The document says only that parameters are an object. Each workload has a schema of its own for them."""
    for workload in workloads:
        schema = put({"type": "object"}, ["properties", "body"], {"type": "object"})
        schema = put(schema, ["properties", "body", "properties", "params"], workload["params_schema"])
        body = launch.parts["body"] | {"workload": workload["name"], "params": {}}
        yield Call(replace(launch.operation, schema=schema), {"body": body})
