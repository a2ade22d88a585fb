"""The engine, sessions and the base of every table."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from typing import Annotated, Any, ClassVar, TypeVar

from fastapi import Depends, Request
from sqlalchemy import BigInteger, DateTime, Double, Engine, Identity, MetaData, Text, create_engine, func, make_url
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.orm import DeclarativeBase, Session, aliased, mapped_column

from pmemdash.core.settings import get_settings

Json = dict[str, Any]
UuidKey = Annotated[uuid.UUID, mapped_column(primary_key=True, default=uuid.uuid4)]
SerialKey = Annotated[int, mapped_column(BigInteger, Identity(), primary_key=True)]
CreatedAt = Annotated[datetime, mapped_column(server_default=func.now())]


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        float: Double,
        datetime: DateTime(timezone=True),
        Json: JSONB(none_as_null=True),
        list[Json]: JSONB,
        dict[str, str]: JSONB,
        list[str]: ARRAY(Text),
    }


Model = TypeVar("Model", bound=Base)
_seconds: dict[type[Base], Any] = {}


def second(model: type[Model]) -> type[Model]:
    """For a statement that names a table twice. Making the alias anew would cost more than most queries."""
    alias: type[Model] = _seconds.get(model) or _seconds.setdefault(model, aliased(model))
    return alias


@cache
def get_engine() -> Engine:
    url = make_url(get_settings().database_url.get_secret_value()).set(drivername="postgresql+psycopg")
    return create_engine(
        url,
        pool_size=15,  # one beyond these is closed after each use, and a new one costs more than many queries
        max_overflow=10,
        pool_use_lifo=True,
        pool_pre_ping=True,
        hide_parameters=True,  # they would put credentials and raw files into logs
        connect_args={"connect_timeout": 5, "options": "-c timezone=UTC"},
    )


@contextmanager
def transaction() -> Iterator[Session]:
    """A session that commits when the block ends and rolls back when it raises."""
    with Session(get_engine(), expire_on_commit=False) as db, db.begin():
        yield db


@contextmanager
def snapshot() -> Iterator[Session]:
    """A session whose queries all see one moment."""
    with transaction() as db:
        db.connection(execution_options={"isolation_level": "REPEATABLE READ"})
        yield db


def request_session(request: Request) -> Iterator[Session]:
    with transaction() as db:
        if request.method == "GET":  # all its queries see one moment, whatever the workers commit meanwhile
            db.connection(execution_options={"isolation_level": "REPEATABLE READ"})
        if watch := getattr(request.app.state, "watch_session", None):  # the audit log
            watch(db, request)
        yield db


# The function scope commits before the response is sent, so a client never sees a success that was not stored.
Db = Annotated[Session, Depends(request_session, scope="function")]
