"""No route may come to ask the database once for each of its rows."""

import json
import uuid

import pytest

from backend.benchmarks.files import fio_report
from pmemdash.metrics.records import Measurement
from pmemdash_workers.runs.machine import advance
from testing.factories import make_run, make_trial, make_user
from testing.statements import statements
from testing.waiting import ok

QUESTION = "metric=iops&by=storage&baseline=nvme"
ROUTES = [
    "/runs",
    "/runs?study=s&label=storage%3Dpmem&q=test",
    "/runs/{run}",
    "/batches/{batch}",
    "/studies",
    "/facets",
    "/search?q=s",
    "/histories",
    f"/comparisons?study=s&{QUESTION}",
    f"/comparisons?batch={{batch}}&{QUESTION}&across=direction",
]


def sent(deed):
    with statements() as seen:
        deed()
    return len(seen)


def grow(db, first, count):
    """More of all that a route could loop over: studies, people, runs, and the trials and files of the first run."""
    for _ in range(count):
        name = uuid.uuid4().hex[:8]
        runs = [make_run(db, study, batch=first.batch, created_by=make_user(db, study + name)) for study in ("s", name)]
        for run, storage in ((first, "nvme"), (runs[0], "pmem"), (runs[1], name)):
            run.label_index = [f"storage={storage}"]
            rows = [Measurement("iops", 1, {"source": "fio", "direction": way}) for way in ("read", "write")]
            make_trial(db, run, {"storage": storage}, rows)
    db.commit()


def test_reading_takes_a_fixed_number(client, db):
    first = make_run(db)
    paths = {route: route.format(run=first.id, batch=first.batch) for route in ROUTES}
    counts = []
    for count in (1, 12):
        grow(db, first, count)
        ok(client.get("/change-points"))  # it does the search that a worker would
        counts.append({route: sent(lambda path=path: ok(client.get(path))) for route, path in paths.items()})

    assert [route for route in ROUTES if counts[1][route] > counts[0][route]] == [], counts
    assert all(1 < count <= 20 for count in counts[0].values()), counts[0]


@pytest.mark.parametrize("each", [False, True])
def test_an_upload_and_its_parsing_take_no_more_for_more_files(client, each):
    def counts(study, count):
        files = [("file", (f"{n}.json", json.dumps(fio_report(1e3 + n, 4096, 1, 10**9, 60)))) for n in range(count)]
        answers = []
        storing = sent(
            lambda: answers.append(client.post("/uploads", data={"study": study, "each": each}, files=files))
        )
        batch = ok(answers[0])
        parsing = sent(lambda: advance(uuid.UUID(batch["runs"][0]["id"]), "ingest"))
        assert sum(run["trial_count"] for run in ok(client.get(f"/batches/{batch['batch']}"))["runs"]) == count
        return storing, parsing

    counts("a token's first use is recorded", 1)
    assert counts("many", 30) == counts("few", 2)
