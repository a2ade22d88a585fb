import pytest

from testing.factories import make_run
from testing.texts import HOSTILE

pytestmark = pytest.mark.slow


def test_a_run_is_discussed_deleted_restored_and_purged_with_its_study(cli, db):
    run = make_run(db, title=HOSTILE).number
    db.commit()
    assert HOSTILE in cli("comment", "add", "--run", run, "-", input=HOSTILE).out
    assert "Moved 1 run to the bin" in cli("delete", run).words
    assert "$(id)" in cli("bin", "list").out
    assert cli.json("bin", "restore", run)["run_count"] == 1
    assert "s is in the bin with 1 run" in cli("study", "delete", "s").words
    assert "not_confirmed" in str(cli.json("bin", "purge", "--study=s", status=2))
    assert cli.json("bin", "purge", "--study=s", "--yes")["name"] == "s"
