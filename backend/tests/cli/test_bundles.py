import uuid
from pathlib import Path

import pytest

from pmemdash_workers.runs.machine import advance
from testing.waiting import eventually, ok

pytestmark = pytest.mark.slow
BUNDLE = Path(__file__).parents[1] / "bundles" / "version-1.zip"


def test_import_waits_until_the_files_are_parsed(cli, client):
    process = cli.start("study", "import", str(BUNDLE), "--name=copy", "--wait")
    runs = eventually(lambda: ok(client.get("/runs"))["items"], what="the import")
    assert process.poll() is None
    for run in runs:
        advance(uuid.UUID(run["id"]), "ingest")

    out, _ = process.communicate(timeout=60)

    assert process.returncode == 0  # one run had failed before it was exported
    assert "Imported copy: 6 runs, 12 files, 3 figures." in out
    assert "Its files are parsed." in out
