"""Cursor paging, the same for every list."""

import base64
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import Field
from sqlalchemy import Select
from sqlalchemy.orm import InstrumentedAttribute, Session

from pmemdash.core.errors import Invalid
from pmemdash.core.schemas import Output
from pmemdash.core.storable import objection_to

Row = TypeVar("Row")
Item = TypeVar("Item")


class Page(Output, Generic[Item]):
    items: list[Item]
    next_cursor: str | None = Field(description="Pass as `cursor` for the next page. Null on the last one.")


@dataclass(frozen=True)
class PageRequest:
    cursor: Annotated[str | None, Query(max_length=2000)] = None
    limit: Annotated[int, Query(ge=1, le=500)] = 50


Paging = Annotated[PageRequest, Depends()]


def paginate(
    db: Session,
    query: Select[Row],
    key: InstrumentedAttribute[Any],
    page: PageRequest,
    present: Callable[[Sequence[Row]], list[Item]],
    *,
    descending: bool = False,
) -> Page[Item]:
    """One page of `query`, in the order of the unique column `key`. `present` sees the whole page at once."""
    if page.cursor:
        last = _decode(page.cursor, key.type.python_type)
        query = query.where(key < last if descending else key > last)
    rows = db.scalars(query.order_by(key.desc() if descending else key).limit(page.limit + 1)).all()
    shown = rows[: page.limit]
    cursor = None
    if len(rows) > len(shown):
        cursor = base64.urlsafe_b64encode(json.dumps(getattr(shown[-1], key.key)).encode()).decode()
    return Page(items=present(shown), next_cursor=cursor)


def _decode(cursor: str, kind: type) -> object:
    try:
        value = json.loads(base64.urlsafe_b64decode(cursor))
    except (ValueError, RecursionError):
        value = None
    if type(value) is not kind or objection_to(value):
        raise Invalid("The cursor is not one that this list gave out. Start again without it.", code="bad_cursor")
    return value
