"""Rows in the bin are hidden from every statement that names their model, unless it asks to see them.

The listener is on the engine, since the largest reads go past the session.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    CompoundSelect,
    Connection,
    Delete,
    Engine,
    Executable,
    Select,
    SQLColumnExpression,
    Update,
    event,
    func,
    select,
)
from sqlalchemy.orm import Mapped, Session, with_loader_criteria


class Binnable:
    """Columns for a table whose rows are deleted into the bin."""

    deleted_at: Mapped[datetime | None]
    deleted_by: Mapped[str | None]  # a name, which outlives the account
    purge_at: Mapped[datetime | None]  # from then on it cannot be restored, and the scheduler removes it


_CRITERIA: list[Any] = []


@event.listens_for(Binnable, "after_mapper_constructed", propagate=True)
def _hide_rows_of(_: object, model: type[Binnable]) -> None:
    def live(entity: Any) -> Any:  # a plain condition would name the table where an alias is joined
        return entity.deleted_at.is_(None)

    _CRITERIA.append(with_loader_criteria(model, live, include_aliases=True, propagate_to_loaders=False))
    _hiding.cache_clear()


@lru_cache(maxsize=32)  # so that a statement that runs every second keeps its cache key
def _hiding(statement: Executable) -> Executable:
    return statement.options(*_CRITERIA)


@event.listens_for(Engine, "before_execute", retval=True)
def _hide(
    _: Connection, statement: Executable, many: object, one: object, options: Mapping[str, Any]
) -> tuple[Executable, object, object]:
    if isinstance(statement, Select | CompoundSelect | Update | Delete) and not options.get("see_bin"):
        statement = _hiding(statement)
    return statement, many, one


def in_bin(model: type[Binnable], column: SQLColumnExpression[Any], which: ColumnElement[bool]) -> Select[Any]:
    """Asks for a row that was not found, so that the refusal can say where it is."""
    return select(column).where(which, model.purge_at > func.now()).limit(1).execution_options(see_bin=True)


@contextmanager
def seeing_bin(db: Session) -> Iterator[None]:
    """For a block. One statement says `.execution_options(see_bin=True)` instead."""
    connection = db.connection()
    before = connection.get_execution_options().get("see_bin", False)
    connection.execution_options(see_bin=True)
    try:
        yield
    finally:
        connection.execution_options(see_bin=before)
