"""Errors, readiness and the queue."""

import uuid
from contextlib import suppress
from dataclasses import replace

import pytest

from pmemdash.core.database import transaction
from pmemdash.core.queue import WakeUp, enqueue_after_commit, get_celery, keeping
from testing.waiting import eventually, ok


def waiting_messages(queue):
    with get_celery().connection_for_write() as connection:
        return connection.default_channel.client.llen(queue)


def test_a_message_leaves_on_commit_and_not_on_rollback(database):
    wake_up = WakeUp("runs.advance", "site.nobody", uuid.uuid4())
    with suppress(KeyError), transaction() as db:
        db.connection()
        enqueue_after_commit(db, wake_up)
        raise KeyError
    with transaction() as db:
        enqueue_after_commit(db, wake_up)
        assert waiting_messages("site.nobody") == 0

    assert waiting_messages("site.nobody") == 1


def test_only_the_very_wake_up_that_a_task_keeps_is_not_sent(database):
    own = WakeUp("runs.advance", "site.kept", uuid.uuid4())
    with keeping(own) as came:
        with transaction() as db:
            for other in (replace(own, delay_s=5), replace(own, id=uuid.uuid4())):
                enqueue_after_commit(db, other)
        assert not came.is_set()
        with transaction() as db:
            enqueue_after_commit(db, own)
        assert came.is_set()

    assert waiting_messages("site.kept") == 2


@pytest.mark.parametrize(
    ("path", "status", "code"),
    [
        ("/no/such/route", 404, "not_found"),
        ("/runs/99999999999999999999999", 404, "no_such_run"),
        ("/runs?cursor=nonsense", 422, "bad_cursor"),
        ("/runs?lable=a=b", 422, "invalid"),
        ("/runs?limit=0", 422, "invalid"),
        ("/runs?q=a%00b", 422, "invalid"),
        ("/runs?study=absent", 404, "no_such_study"),
    ],
)
def test_errors_are_problem_documents(client, path, status, code):
    response = client.get(path, headers={"Accept": "text/html,*/*"})

    assert response.headers["content-type"] == "application/problem+json"
    assert (response.status_code, response.json()["code"]) == (status, code)


def test_a_huge_json_body_is_refused(client):
    response = client.post("/runs", json={"study": "x" * 2**21})

    assert (response.status_code, response.json()["code"]) == (413, "too_large")


@pytest.mark.slow
def test_ready_only_once_a_worker_answers(anonymous, request):
    ok(anonymous.get("http://testserver/healthz"))
    response = anonymous.get("http://testserver/readyz")
    assert (response.status_code, response.json()) == (503, {"database": True, "queue": True, "worker": False})

    request.getfixturevalue("workers")

    eventually(lambda: anonymous.get("http://testserver/readyz").status_code == 200)
