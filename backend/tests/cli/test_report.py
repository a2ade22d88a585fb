import pytest

from testing.factories import make_run
from testing.texts import HOSTILE

pytestmark = pytest.mark.slow


def test_a_report_is_saved_under_a_plain_name_and_replaces_a_file_only_when_asked(cli, db):
    make_run(db, study=HOSTILE)
    db.commit()

    saved = cli.json("report", "--study", HOSTILE)

    path = cli.folder / "1-1-b-x-b-script-id.html"
    assert (saved["path"], saved["size_bytes"]) == (path.name, path.stat().st_size)
    report = path.read_bytes()
    assert report.startswith(b"<!doctype html>")

    again = ("report", "--study", HOSTILE, "--format=csv", "--output", path.name)
    assert "file_exists" in str(cli.json(*again, status=2))
    assert path.read_bytes() == report
    cli.json(*again, "--force")
    assert b"run,trial," in path.read_bytes()[:20]
    assert not list(cli.folder.glob(".*.part"))
