from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from pmemdash import bootstrap
from pmemdash.idempotency.keys import KEPT_FOR
from pmemdash.idempotency.models import KeyedRequest
from pmemdash.runs.models import Run
from testing import factories

KEY = {"Idempotency-Key": "build 17"}
LAUNCH = {"workload": "fio", "target": "local", "study": "s", "repeat": 2}
PLAN = {"built_in": "fio-sweep", "bindings": {"target": "local"}, "scale": "quick", "study": "s"}


@pytest.fixture(autouse=True)
def local(database, tmp_path):
    bootstrap.register_local(disk_dir=tmp_path / "disk", ram_dir=tmp_path / "ram", work_dir=tmp_path)


def count_runs(db):
    return db.scalar(select(func.count(Run.id)))


def upload(content):
    return {"data": {"study": "s"}, "files": {"file": ("a.txt", content)}}


@pytest.mark.parametrize(
    ("path", "asked"),
    [("/runs", {"json": LAUNCH}), ("/executions", {"json": PLAN}), ("/quick-start", {}), ("/uploads", upload(b"a"))],
)
def test_a_repeat_gets_the_first_answer_and_does_nothing(client, db, path, asked):
    first = client.post(path, headers=KEY, **asked)
    assert first.is_success, first.text
    before = count_runs(db)
    again = client.post(path, headers=KEY, **asked)
    assert (again.status_code, again.json()) == (first.status_code, first.json())
    assert (first.headers.get("Idempotent-Replayed"), again.headers["Idempotent-Replayed"]) == (None, "true")
    assert count_runs(db) == before


def test_repeats_at_one_moment_launch_once(client, db):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: client.post("/runs", headers=KEY, json=LAUNCH), range(4)))
    assert len({answer.json()["batch"] for answer in answers}) == 1
    assert count_runs(db) == 2


@pytest.mark.parametrize(
    ("path", "first", "other"),
    [("/runs", {"json": LAUNCH}, {"json": LAUNCH | {"repeat": 3}}), ("/uploads", upload(b"a"), upload(b"b"))],
)
def test_another_request_with_the_key_is_refused(client, path, first, other):
    assert client.post(path, headers=KEY, **first).is_success
    assert client.post(path, headers=KEY, **other).json()["code"] == "idempotency_key_reused"


def test_a_refused_request_does_not_use_up_its_key(client):
    assert client.post("/runs", headers=KEY, json=LAUNCH | {"target": "nowhere"}).is_client_error
    assert client.post("/runs", headers=KEY, json=LAUNCH).status_code == 202


def test_a_key_is_its_senders_own_and_lapses(client, db):
    other = {"Authorization": f"Bearer {factories.make_token(db, factories.make_user(db, 'other'))}"}
    db.commit()
    client.post("/runs", headers=KEY, json=LAUNCH)
    client.post("/runs", headers=KEY | other, json=LAUNCH)
    assert count_runs(db) == 4
    db.execute(update(KeyedRequest).values(created_at=func.now() - KEPT_FOR - timedelta(seconds=1)))
    db.commit()
    client.post("/runs", headers=KEY, json=LAUNCH)
    assert count_runs(db) == 6
