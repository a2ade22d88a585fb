"""What must be the same on both sides of a bundle's journey."""

import json
import re

from testing.waiting import ok

_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_RUNS_IN_PROSE = re.compile(r"\b([Rr]uns?) \d+((, | and )\d+)*")
_OF_A_RUN = (
    *("title", "kind", "status", "failure", "findings", "labels", "headline", "measured_at", "started_at", "params"),
    *("measurements", "events", "migrations", "migration", "targets", "trials", "artifacts", "roles", "window"),
)


def import_bundle(client, content, **fields):
    return client.post("/bundles", data=fields, files={"file": ("s.zip", content)})


def runs_of(client, study):
    """The oldest first."""
    return ok(client.get("/runs", params={"study": study, "limit": 500}))["items"][::-1]


def everything(client, study):
    """Its figures' data, its runs and their raw bytes. Ids and run numbers are replaced by their order."""
    runs = [ok(client.get(f"/runs/{run['id']}")) for run in runs_of(client, study)]
    figures = ok(client.get(f"/studies/{study}/figures"))
    shown = {
        "runs": [{name: run[name] for name in ("id", "batch", *_OF_A_RUN)} for run in runs],
        "figures": {one["title"]: ok(client.post("/figures/data", json=one["request"])) for one in figures},
        "claims": ok(client.get(f"/studies/{study}/claims")),
    }
    ids, places = {}, {str(run["number"]): place for place, run in enumerate(runs)}
    text = _ID.sub(lambda found: f"id {ids.setdefault(found[0], len(ids))}", json.dumps(shown))
    text = re.sub(r'(?<="run_number": )\d+|(?<=")\d+(?=:[^"]*")(?!:\d\d)', lambda n: str(places.get(n[0], n[0])), text)
    text = re.sub(r'(?<="run_numbers": )\[.*?]', lambda n: str([places[str(one)] for one in json.loads(n[0])]), text)
    raw = [client.get(f"/artifacts/{file['id']}/content").content for run in runs for file in run["artifacts"]]
    return json.loads(_RUNS_IN_PROSE.sub(r"\1 N", text)) | {"raw": raw}
