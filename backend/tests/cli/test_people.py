from testing.factories import make_user
from testing.texts import HOSTILE


def test_people_and_tokens(cli, db, anonymous, backing_services):
    make_user(db, "tester", "member")
    db.commit()
    assert "/join#token=" in cli("user", "invite", "--role", "viewer", "--note", HOSTILE).out
    assert HOSTILE in cli("user", "invitations").out
    assert cli("user", "deactivate", "tester").words == "tester: member, deactivated."
    assert "tester member deactivated" in cli("user", "list").words

    link = cli.json("admin", "reset-link", "tester", "--reactivate", env=backing_services)["link"]
    assert anonymous.post("/auth/inspect-link", json={"token": link.partition("=")[2]}).json()["username"] == "tester"

    token = cli("token", "create", HOSTILE, "--scope", "read", "--expires-in-days", "1").out.strip()
    assert f"{HOSTILE} admin read" in cli("token", "list", env={"PMEMDASH_TOKEN": token}).words
