from pathlib import Path

import pytest

from pmemdash.core.database import transaction
from pmemdash.published.loading import load_published
from testing.waiting import ok


@pytest.fixture
def samples():
    folder = Path(__file__).resolve().parents[4] / "shared" / "samples" / "published"
    if not folder.is_dir():
        pytest.skip("the published samples are not beside this checkout")
    return folder


@pytest.fixture
def studies(client):
    """The published studies, by the year in their names."""
    with transaction() as db:
        load_published(db)
    listed = ok(client.get("/studies"))["items"]
    return {study["name"].rpartition("(")[2].rstrip(")"): study for study in listed if study["citation"]}


@pytest.fixture
def figures(client, studies):
    """Every figure, by year and key."""
    return {
        (year, figure["key"]): figure
        for year, study in studies.items()
        for figure in ok(client.get(f"/studies/{study['id']}/published-figures"))
    }
