"""What each release stored opens whole. If this fails, mend the migration or the code: the dumps never change."""

import json
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from pydantic import SecretStr
from sqlalchemy import func, select, table

from backend.tests.compatibility import readings
from backend.tests.compatibility.documents import losses
from pmemdash.backups.restoring import restore
from pmemdash.core.database import get_engine
from pmemdash.core.revisions import HEAD, stored_revision
from pmemdash.core.settings import get_settings
from testing.waiting import ok

DUMPS = sorted(Path(__file__).parent.glob("dumps/*.backup"))
NOT_COUNTED = {"hold", "data_set", "published_figure", "published_value"}  # a restore ends or replaces them


def test_the_first_releases_dump_is_there():
    assert DUMPS[0].name == "schema-0012.backup"


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_a_dump_restores_and_answers_as_its_release_did(dump, db, app, anonymous, monkeypatch):
    expected = json.loads(dump.with_suffix(".json").read_text(encoding="utf-8"))
    monkeypatch.setattr(get_settings(), "secret_key", SecretStr(expected["secret_key"]))

    with dump.open("rb") as source:
        tables = restore(get_engine(), source).manifest.tables

    assert stored_revision(db) == HEAD
    counts = {name: db.scalar(select(func.count()).select_from(table(name))) for name in tables.keys() - NOT_COUNTED}
    assert {name: count for name, count in counts.items() if count < tables[name].rows} == {}
    assert losses(expected["credentials"], readings.credentials(db)) == []
    client = TestClient(app, base_url=str(anonymous.base_url), headers={"Authorization": expected["authorization"]})
    assert losses(expected["answers"], {one: readings.answer(client, one) for one in expected["answers"]}) == []
    ok(anonymous.post("/auth/sign-in", json=expected["sign_in"]))


def test_only_a_new_field_is_no_loss():
    old = {"cells": [{"ratio": 0.905, "valid": True}], "unit": "s"}

    assert losses(old, {"cells": [{"ratio": 0.905, "valid": True, "low": 0.9}], "unit": "s", "more": 1}) == []
    assert losses(old, old | {"cells": []}) == [".cells has 0 items, not 1"]
    assert losses(old, {"cells": [{"ratio": 0.905001, "valid": 1}]}) == [
        ".unit is gone",
        ".cells[0].ratio is 0.905001, not 0.905",
        ".cells[0].valid is 1, not True",
    ]
