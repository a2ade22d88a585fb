import pytest
from sqlalchemy import make_url, text

from pmemdash.core.database import get_engine
from testing import factories
from testing.sshd import free_port
from testing.waiting import ok


@pytest.fixture
def empty_database(database, backing_services):
    with get_engine().connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.execute(text("CREATE DATABASE cli_admin"))
        url = make_url(backing_services["PMEMDASH_DATABASE_URL"]).set(database="cli_admin")
        yield {"PMEMDASH_DATABASE_URL": url.render_as_string(hide_password=False)}
        connection.execute(text("DROP DATABASE cli_admin WITH (FORCE)"))


def test_migrate_needs_only_the_databases_address(offline, empty_database):
    assert offline.json("admin", "setup-link", env=empty_database, status=1)["code"] == "not_migrated"
    assert offline.json("admin", "migrate", env=empty_database) == {"up_to_date": True}
    assert "/setup#token=" in offline.json("admin", "setup-link", env=empty_database)["link"]


def test_the_link_creates_the_first_admin(offline, anonymous, backing_services):
    link = offline("admin", "setup-link", env=backing_services).out.strip()
    spec = {"token": link.partition("#token=")[2], "username": "first", "password": "a long enough password"}
    ok(anonymous.post("/auth/setup", json=spec))


def test_there_is_no_link_once_there_is_an_admin(offline, db, backing_services):
    factories.make_user(db)
    db.commit()
    assert offline.json("admin", "setup-link", env=backing_services, status=2)["code"] == "already_set_up"


def test_says_what_is_wrong_with_the_database(offline):
    assert "PMEMDASH_DATABASE_URL" in offline("admin", "migrate", status=2).err
    silent = {"PMEMDASH_DATABASE_URL": f"postgresql://me:hunter2@127.0.0.1:{free_port()}/none"}
    outcome = offline("admin", "migrate", "--json", env=silent, status=1)
    assert outcome.json["code"] == "database_unavailable"
    assert "hunter2" not in outcome.out + outcome.err
