"""The scripts that Chromium really fetches for a page, with an empty cache."""

import json
import subprocess
import sys
from pathlib import Path

from backend.benchmarks.history import STUDY
from backend.benchmarks.rows import Row, size, under
from testing.browser import sign_in

_PROJECT = Path(__file__).parents[2]


def page(bench):
    instance = bench.large
    sign_in(instance.folder, bench.folder)
    study_id = instance.value("SELECT id FROM study WHERE name = %s", STUDY)
    urls = [f"{instance.url}/", f"{instance.url}/studies/{study_id}"]
    command = [sys.executable, _PROJECT / "scripts/npm.py", "run", "--silent", "weigh", bench.folder / "state.json"]
    first, study = json.loads(subprocess.check_output([*command, *urls], cwd=_PROJECT / "frontend"))
    yield under(250_000, "The first page's gzipped script, before Plotly", first, size)
    yield Row("That of a study's page, opened first", size(study))
