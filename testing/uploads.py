"""Uploads that are parsed in the test's own process."""

import uuid

from pmemdash_workers.runs.machine import advance
from testing.waiting import ok


def ingested(client, run):
    advance(uuid.UUID(run["id"]), "ingest")
    return ok(client.get(f"/runs/{run['id']}"))


def upload(client, files, **fields):
    parts = [("file", (name, content)) for name, content in files.items()]
    runs = ok(client.post("/uploads", data={"study": "s"} | fields, files=parts))["runs"]
    return [ingested(client, run) for run in runs]
