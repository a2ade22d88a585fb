import pytest

from testing.histories import Nights


@pytest.fixture
def nights(db, client):
    return Nights(db, client)
