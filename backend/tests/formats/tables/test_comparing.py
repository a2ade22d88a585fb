"""From a table to a ratio, through the command line, a real server and the database."""

import pytest

from backend.tests.cli.conftest import cli, offline, server, token  # noqa: F401
from backend.tests.formats.tables.test_text import PUBLISHED


@pytest.mark.slow
@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the folder of third-party samples is not beside the repo")
def test_the_published_table_gives_its_ratio(cli, workers):  # noqa: F811
    cli.json("upload", str(PUBLISHED / "emulated-nvdimm.csv"), "--study=lab", "--wait")
    answer = cli.json("compare", "--study=lab", "--metric=iops", "--by=storage", "--baseline=nvme")
    ratios = [cell["ratio"] for cell in answer["cells"] if "4k random read" in str(cell) and "nvdimm" in str(cell)]
    assert ratios == [pytest.approx(2.2083, abs=1e-4)]
