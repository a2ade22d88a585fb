import pytest

from pmemdash.databases import service
from pmemdash.databases.models import Database
from pmemdash.hosts.models import Host, Machine, Target, Volume
from testing import factories
from testing.waiting import ok

URL = "/targets/db/databases"
SPEC = {"name": "main", "dbms": "postgresql", "username": "bench", "password": "s3cret'$", "admin_password": "t0p"}


@pytest.fixture
def target(db):
    volume = Volume(name="fast", kind="directory", path="/mnt", storage="nvme", is_default=True)
    host = Host(name="db", kind="native", site="default", machine=Machine(name="m"))
    db.add(target := Target(name="db", host=host, volumes=[volume]))
    db.commit()
    return target


def test_passwords_are_sealed_never_returned_and_changed_one_at_a_time(client, db, target):
    added = client.post(URL, json=SPEC | {"volumes": {"data": "fast"}, "config": "ssd"})
    edited = client.patch(f"{URL}/main", json={"admin_password": "n3w", "database": "tpcc"})

    assert (added.status_code, edited.status_code) == (201, 200)
    assert "s3cret" not in added.text + edited.text + client.get(URL).text
    assert b"s3cret" not in db.query(Database).one().sealed_credentials
    assert service.passwords_of(db, target.id, "main") == ("s3cret'$", "n3w")
    use, volumes, config = service.use_of(db, target, "main", "db.example")
    assert (use.address, use.port, use.username, use.database) == ("db.example", 5432, "bench", "tpcc")
    assert (volumes, config) == ({"data": "fast"}, "ssd")
    assert client.post(URL, json=SPEC).json()["code"] == "name_taken"
    assert client.delete(f"{URL}/main").status_code == 204
    assert client.delete(f"{URL}/main").json()["code"] == "no_such_database"


def test_what_a_tool_would_misread_is_refused(client, target):
    for wrong in (
        {"username": "-x"},
        {"database": "host=other dbname=x"},
        {"address": "a b"},
        {"password": "s3cret\n"},
    ):
        refused = client.post(URL, json=SPEC | wrong)
        assert refused.status_code == 422
        assert "s3cret" not in refused.text
    assert client.post(URL, json=SPEC | {"volumes": {"log": "slow"}}).json()["code"] == "no_such_volume"


def test_members_may_only_list(client, db, target):
    ok(client.post(URL, json=SPEC))
    token = factories.make_token(db, factories.make_user(db, "member", "member"))
    db.commit()
    client.headers["Authorization"] = f"Bearer {token}"

    assert [one["name"] for one in ok(client.get(URL))] == ["main"]
    tries = (client.post(URL, json=SPEC), client.patch(f"{URL}/main", json={}), client.delete(f"{URL}/main"))
    assert {response.status_code for response in (*tries, client.get("/commands"), client.post("/commands"))} == {403}


def test_a_database_on_no_known_volume_does_not_borrow_the_default_ones_storage(client, db, target):
    target.host.site = "local"
    db.commit()
    ok(client.post(URL, json=SPEC))
    launch = {"workload": "pgbench", "target": "db", "database": "main"}

    assert "storage" not in ok(client.post("/runs/preview", json=launch))["labels"]
    assert ok(client.post("/runs/preview", json=launch | {"volumes": {"data": "fast"}}))["labels"]["storage"] == "nvme"
    assert client.post("/runs/preview", json=launch | {"volumes": {"log": "fast"}}).json()["code"] == "no_data_volume"
