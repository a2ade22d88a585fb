"""Nothing here is timed. Each benchmark checks that it does the work that it names, and here it does so once."""

import subprocess
import sys

import pytest

from backend.benchmarks import scaling
from backend.benchmarks.bench import Bench
from backend.benchmarks.rows import at_most, faster, under


def test_a_row_says_when_its_target_is_missed():
    rows = [
        at_most(2, "a", 2.1, "b", 1),
        faster(6, "a", 1, "b", 5.9),
        under(5, "a", 5, str),
        at_most(2, "a", 2, "b", 1),
    ]

    assert ["missed" in str(row) for row in rows] == [True, True, True, False]


def test_every_format_has_a_file_that_grows(tmp_path):
    assert "parsers on 0.1 MB" in next(scaling.parsers(Bench(tmp_path, tiny=True))).work


@pytest.mark.slow
def test_the_history_is_built_and_read(pytestconfig):
    command = [sys.executable, "-m", "backend.benchmarks", "--tiny", "compare", "chart", "upload", "browse"]

    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert "has 18 runs, 360 measurements and 36,000 samples" in done.stderr
    assert "| 20 of 20 |" in done.stdout
    assert "| Their errors | 0 in " in done.stdout
