"""What an instance shows of its records, as requests and their answers. A later release is asked the same."""

import hashlib
import json

from sqlalchemy import select

from pmemdash.backups.rotation import sealed_columns
from pmemdash.core.secrets import unseal
from testing.waiting import FINAL, ok

# Wording and advice may improve.
_PROSE = {"message", "sentence", "native_sentence", "advice", "explanation"}
# A restore ends what was under way and moves the bin's dates, and asking counts as using a token.
_PASSING = {"job", "checking", "hold", "reservations", "purge_at", "last_used_at", "last_result", "waiting_count"}
_LISTS = ("users", "tokens", "invitations", "hosts", "vsphere-servers", "targets/lab/databases", "commands", "channels")
_MORE_LISTS = ("saved-filters", "bin/runs", "bin/studies", "studies/s/plan", "studies/s/claims")


def _without(keys, value):
    if isinstance(value, dict):
        return {key: _without(keys, item) for key, item in value.items() if key not in keys}
    return [_without(keys, item) for item in value] if isinstance(value, list) else value


def answer(client, request):
    """A request is a path to GET, or a path and the JSON to POST to it."""
    path, _, body = request.partition(" ")
    response = client.post(path, json=json.loads(body)) if body else client.get(path)
    if path.endswith("/content"):
        assert response.is_success, response.text
        return hashlib.sha256(response.content).hexdigest()
    return ok(response)


def record(client):
    answers = {}

    def ask(request, *left_out):
        found = answer(client, request)
        answers[request] = _without({*_PROSE, *_PASSING, *left_out}, found)
        return found

    for path in (*_LISTS, *_MORE_LISTS):
        ask(f"/{path}")
    for study in ok(client.get("/studies"))["items"]:
        if not study["citation"]:  # the published ones are the release's own
            _record_study(ask, f"/studies/{study['id']}")
    for run in ok(client.get("/runs?limit=500"))["items"]:
        if run["status"] in FINAL:
            _record_run(ask, f"/runs/{run['id']}")
    for history in ok(client.get("/histories?limit=500"))["items"]:
        ask(f"/histories/{history['case_id']}")
    for change in ask("/change-points")["items"]:
        ask(f"/change-points/{change['id']}/comments")
    return answers


def _record_study(ask, path):
    ask(path)
    ask(f"{path}/acknowledgements")
    for figure in ask(f"{path}/figures"):
        ask(f"/figures/data {json.dumps(figure['request'])}", "findings")  # a later release may find more
        ask(f"/figures/{figure['id']}/comments")


def _record_run(ask, path):
    run = ask(path)
    ask(f"{path}/comments")
    for file in run["artifacts"]:
        if file["size_bytes"]:
            ask(f"/artifacts/{file['id']}/content")
    for series in run["series"][:2]:
        ask(f"/series?id={series['id']}")


def credentials(db):
    found = {}
    for column in sealed_columns():
        stored = db.connection().scalars(select(column).where(column.is_not(None)))
        found[str(column)] = sorted(map(unseal, stored), key=json.dumps)
    return found
