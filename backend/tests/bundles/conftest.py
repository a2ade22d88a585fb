import pytest

from testing.full_study import store_full_study


@pytest.fixture
def study(client, db):
    return store_full_study(client, db)
