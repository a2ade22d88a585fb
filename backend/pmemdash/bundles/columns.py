"""Copies between rows and the fields of the same name in a bundle's documents."""

from typing import Any, TypeVar

from pydantic import BaseModel

from pmemdash.core.database import Base

Record = TypeVar("Record", bound=BaseModel)


def record_of(kind: type[Record], row: Base, **others: object) -> Record:
    return kind.model_validate({name: getattr(row, name) for name in kind.model_fields if name not in others} | others)


def columns_of(model: type[Base], record: BaseModel, **others: object) -> dict[str, Any]:
    return {name: value for name, value in record if name in model.__table__.c} | others
