"""Request ids, access lines, and the ids on every line."""

import io
import json
import logging
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from pmemdash import bootstrap
from pmemdash.core.logs import JsonLines, TextLines, fields, in_this_context, working_on
from pmemdash.core.queue import LOCAL_SITE, site_queue
from pmemdash.runs.models import Run
from pmemdash.studies import router as studies
from pmemdash_workers.runs import machine
from testing.waiting import ok

log = logging.getLogger("pmemdash.test")


@pytest.fixture
def written(caplog):
    """`written(formatter)` starts to record, and gives a function for the lines so far."""
    caplog.set_level(logging.INFO, "pmemdash")
    handler = logging.StreamHandler(stream := io.StringIO())

    def start(formatter):
        handler.setFormatter(formatter)
        logging.getLogger("pmemdash").addHandler(handler)
        return lambda: stream.getvalue().splitlines()

    yield start
    logging.getLogger("pmemdash").removeHandler(handler)


@pytest.fixture
def entries(written):
    lines = written(JsonLines())
    return lambda logger: [one for one in map(json.loads, lines()) if one["logger"] == f"pmemdash.{logger}"]


def test_a_request_has_one_line_and_its_problem_has_the_same_id(client, entries):
    response = client.get("/runs/7")

    [line] = entries("access")
    assert line["request_id"] == response.headers["X-Request-ID"] == response.json()["request_id"]
    assert (line["message"], line["route"], line["status"]) == ("GET /api/v1/runs/7", "get_run", 404)
    assert (line["user"], line["duration_ms"] > 0) == ("admin", True)


@pytest.mark.parametrize(("given", "kept"), [("ci-42.a", True), ('a" user=root', False), ("a" * 129, False)])
def test_only_a_sane_incoming_id_is_kept(anonymous, given, kept):
    answered = anonymous.get("/runs", headers={"X-Request-ID": given}).headers["X-Request-ID"]

    assert (answered == given) is kept


def test_a_query_is_never_logged(anonymous, entries):
    anonymous.get("/auth/sso/callback?code=hush&state=hush", follow_redirects=False)

    [line] = entries("access")
    assert (line["status"], "hush" in str(line)) == (303, False)


def test_a_500_asks_for_its_id_to_be_quoted(client, app, entries, monkeypatch):
    monkeypatch.delattr(studies, "service")

    response = TestClient(app, headers=client.headers, raise_server_exceptions=False).get("/api/v1/studies/s")

    assert f"Quote the request id {response.headers['X-Request-ID']}" in response.json()["detail"]
    assert [line["status"] for line in entries("access")] == [500]
    assert response.headers["X-Content-Type-Options"] == "nosniff"


def test_a_launch_has_both_ids_and_each_committed_change_is_logged(client, db, entries, tmp_path):
    bootstrap.register_local(disk_dir=tmp_path, ram_dir=None, work_dir=tmp_path / "work")
    response = client.post("/runs", json={"workload": "fio", "target": "local", "study": "s"})
    run_id = uuid.UUID(ok(response, 202)["runs"][0]["id"])
    db.get(Run, run_id).status = "failed"
    db.flush()
    db.rollback()
    db.commit()
    machine.advance(run_id, site_queue(LOCAL_SITE))

    lines = [line for line in entries("state") if line.get("run_id") == str(run_id)]
    assert [line["step"] for line in lines] == ["wait", "check"]
    assert (lines[0]["message"], lines[0]["request_id"]) == ("Run queued", response.headers["X-Request-ID"])


def test_ids_follow_work_into_a_pool_and_do_not_stay_there(entries):
    with ThreadPoolExecutor(1) as pool:
        with working_on(run_id="r"):
            pool.submit(in_this_context(lambda: log.info("during"))).result()
        pool.submit(log.info, "after").result()

    assert [line.get("run_id") for line in entries("test")] == ["r", None]


def test_an_error_keeps_the_ids_of_the_block_that_it_left(entries):
    with pytest.raises(KeyError) as raised, working_on(job_id="j"):
        raise KeyError("lost")
    log.error("It failed", exc_info=raised.value)

    [line] = entries("test")
    assert (line["job_id"], line["traceback"].endswith("KeyError: 'lost'")) == ("j", True)


@pytest.mark.parametrize("formatter", [JsonLines(), TextLines()])
def test_text_cannot_forge_a_line(written, formatter):
    lines = written(formatter)
    text = "a\n2030-01-01 INFO forged\r\x1b[2K\u2028b\x85c"

    log.info("%s", text, extra=fields(user=text), exc_info=ValueError(text))

    assert len([line for line in lines() if not line.startswith("    ")]) == 1
    assert all(line.isprintable() for line in lines())
