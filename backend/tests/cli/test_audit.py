import pytest

from testing.texts import HOSTILE
from testing.waiting import ok

pytestmark = pytest.mark.slow


def test_entries_of_a_study_with_their_values(cli, client):
    for name in ("s", "other"):
        ok(client.post("/studies", json={"name": name}), 201)
    ok(client.patch("/studies/s", json={"notes": HOSTILE}))

    listed = cli.json("audit", "--study", "s")
    assert [entry["summary"] for entry in listed] == ["edited study s", "created study s"]
    assert HOSTILE in cli("audit", "--limit", "1", "--changes").words
