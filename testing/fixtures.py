"""Fixtures on real PostgreSQL, Redis, Celery workers and sshd. Requests really commit; each test starts empty."""

import os
import secrets

import pytest
from fastapi.testclient import TestClient
from psycopg.errors import DeadlockDetected, LockNotAvailable
from redis import Redis
from sqlalchemy import text
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from pmemdash import bootstrap
from pmemdash.app import create_app
from pmemdash.core.database import get_engine, transaction
from pmemdash.core.queue import get_celery
from pmemdash.status.presence import Introduction, report_in, withdraw
from pmemdash.tables import metadata
from testing import factories
from testing.services import services
from testing.sshd import Sshd
from testing.waiting import eventually
from testing.workers import Workers


@pytest.fixture(scope="session")
def backing_services():
    with services() as started, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PMEMDASH_DATABASE_URL", started.database_url)
        patch.setenv("PMEMDASH_REDIS_URL", started.redis_url)
        patch.setenv("PMEMDASH_SECRET_KEY", secrets.token_urlsafe(32))
        bootstrap.migrate()
        settings = {name: value for name, value in os.environ.items() if name.startswith("PMEMDASH_")}
        patch.undo()
        yield settings
        get_engine().dispose()


def _empty_the_tables():
    """A worker may still be busy with the last test's rows. This gives way to it, before either meets a deadlock.

    Workers outlive a test, so their reports stay.
    """
    names = [f'"{table.name}"' for table in reversed(metadata.sorted_tables) if table.name != "process"]
    locking = f"SET LOCAL lock_timeout = '200ms'; LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE"
    try:
        with transaction() as db:
            db.execute(text("; ".join([locking, *(f"DELETE FROM {name}" for name in names)])))
    except OperationalError as error:
        if not isinstance(error.orig, LockNotAvailable | DeadlockDetected):
            raise
        return False
    return True


def start_empty(backing_services, monkeypatch):
    for name, value in backing_services.items():
        monkeypatch.setenv(name, value)
    eventually(_empty_the_tables, what="a moment at which no worker writes")
    with get_celery().connection_for_write() as connection:
        broker: Redis = connection.default_channel.client
        broker.delete("ingest", *broker.keys("site.*"))


@pytest.fixture
def database(backing_services, monkeypatch):
    """An empty, migrated database and an empty queue, named in the environment."""
    start_empty(backing_services, monkeypatch)


@pytest.fixture
def db(database):
    """Commit what the API or a worker should see."""
    with Session(get_engine(), expire_on_commit=False) as session:
        yield session


@pytest.fixture(scope="session")
def app():
    return create_app()


@pytest.fixture
def limit_rate(app):
    """Gives the application another RateLimit for one test."""
    usual = app.state.rate_limit
    yield lambda limit: setattr(app.state, "rate_limit", limit)
    app.state.rate_limit = usual


@pytest.fixture
def anonymous(database, app):
    return TestClient(app, base_url="http://testserver/api/v1")


def admin_client(app):
    with transaction() as db:
        token = factories.make_token(db, factories.make_user(db))
    return TestClient(app, base_url="http://testserver/api/v1", headers={"Authorization": f"Bearer {token}"})


@pytest.fixture
def client(database, app):
    """An admin with a token. Paths start below /api/v1."""
    return admin_client(app)


@pytest.fixture(scope="module")
def workers(backing_services, tmp_path_factory):
    """A site worker, an ingest worker and the scheduler, as processes, for the rest of the module."""
    with Workers(backing_services, tmp_path_factory.mktemp("workers")) as started:
        yield started


@pytest.fixture
def list_process(database):
    """`list_process("worker", "default")` lists a process as alive for the rest of the test, though none runs."""
    listed = []

    def add(kind, *sites, **fields):
        listed.append(Introduction(kind, list(sites), **fields))
        with transaction() as db:
            report_in(db, listed[-1])
        return listed[-1]

    yield add
    with transaction() as db:
        for who in listed:
            withdraw(db, who)


@pytest.fixture
def sshd(tmp_path):
    with Sshd(tmp_path / "sshd") as server:
        yield server
