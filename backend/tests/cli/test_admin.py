import pytest

from pmemdash.accounts import throttle
from pmemdash.core.secrets import seal
from testing import factories
from testing.databases import other_database
from testing.sshd import free_port
from testing.waiting import ok


@pytest.fixture
def empty_database(database):
    with other_database() as engine:
        yield {"PMEMDASH_DATABASE_URL": engine.url.render_as_string(hide_password=False)}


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


def test_a_backup_moves_to_an_instance_with_another_key(offline, db, backing_services, empty_database, tmp_path):
    factories.make_run(db, sealed_password=seal({"password": "p"}))
    db.commit()
    taken = offline.json("admin", "backup", "lab.backup", env=backing_services)
    assert offline.json("admin", "verify", "lab.backup") == taken

    key = tmp_path / "key"
    key.write_text("another key, of 32 characters or more")
    there = empty_database | {"PMEMDASH_SECRET_KEY_FILE": str(key)}
    said = offline("admin", "restore", "lab.backup", env=there).words
    assert f"The original's key is {taken['key_fingerprint']}: copy it to {key}.old" in said
    assert offline.json("admin", "rotate-key", env=there, status=1)["unreadable"] == {"run": 1}
    (tmp_path / "key.old").write_text(backing_services["PMEMDASH_SECRET_KEY"])
    assert offline.json("admin", "rotate-key", "--new-key", env=there)["encrypted_again"] == 1


def test_a_way_in_when_the_only_person_left_has_single_sign_on(offline, db, anonymous, backing_services):
    user = factories.make_user(db, "ana", "viewer")
    user.sso_issuer, user.sso_subject, user.active = "https://sso.example", "1", False
    db.commit()
    for _ in range(throttle.PER_NAME_AND_ADDRESS):
        throttle.count_attempt("ana", "unknown")
    login = {"username": "ana", "password": "a long enough password"}
    assert anonymous.post("/auth/sign-in", json=login).status_code == 429

    assert "ana viewer deactivated single sign-on" in offline("admin", "users", env=backing_services).words
    link = offline.json("admin", "reset-link", "ana", "--reactivate", "--make-admin", env=backing_services)["link"]
    ok(anonymous.post("/auth/reset-password", json={"token": link.partition("=")[2], "password": login["password"]}))
    anonymous.cookies.clear()
    assert ok(anonymous.post("/auth/sign-in", json=login))["user"]["role"] == "admin"
