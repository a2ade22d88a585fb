"""What a row is called, which page shows it, and what it belongs to. Any table gets a name without being listed."""

import uuid
from collections.abc import Mapping
from functools import cache
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.audit.schemas import AuditSubject
from pmemdash.core.database import Base
from pmemdash.core.schemas import as_uuid

_KINDS = {
    "account": "person",
    "api_token": "token",
    "artifact": "file",
    "custom_command": "command",
    "history_case": "history",
    "history_note": "note",
    "notification_channel": "channel",
    "ssh_endpoint": "login",
    "study_plan": "plan",
}
_PAGES = {
    "channel": "/settings/notifications",
    "command": "/settings/commands",
    "execution": "/executions/{id}",
    "figure": "/figures/{id}",
    "history": "/history/{id}",
    "host": "/hosts/{id}",
    "invitation": "/settings/people",
    "person": "/settings/people",
    "run": "/runs/{id}",
    "study": "/studies/{id}",
    "target": "/targets/{id}",
    "vsphere_server": "/vsphere/{id}",
}
# The columns that name a row's owner, the nearest first.
OWNERS = {
    "run_id": "run",
    "figure_id": "figure",
    "change_point_id": "change_point",
    "study_id": "study",
    "case_id": "history",
    "target_id": "target",
    "host_id": "host",
    "machine_id": "machine",
}
_KNOWN_ALONE = {"run", "host", "target"}
_NAMES = ("name", "title", "username", "code", "cron", "metric")
_PATH_KINDS = {
    "case": "history",
    "change": "change_point",
    "filter": "saved_filter",
    "server": "vsphere_server",
    "user": "person",
}


def kind_of(model: type[Base]) -> str:
    return _KINDS.get(model.__tablename__, model.__tablename__)


@cache
def _models() -> dict[str, type[Any]]:
    return {kind_of(mapper.class_): mapper.class_ for mapper in Base.registry.mappers}


def id_of(row: Base) -> uuid.UUID | None:
    key = getattr(row, "id", None)
    return key if isinstance(key, uuid.UUID) else None


def owner_by(db: Session, column: str, key: object) -> Base | None:
    return db.get(_models()[OWNERS[column]], key) if isinstance(key, uuid.UUID) else None


def owner_of(db: Session, row: Base) -> Base | None:
    column = next((column for column in OWNERS if getattr(row, column, None)), None)
    return owner_by(db, column, getattr(row, column)) if column else None


def lineage(db: Session, row: Base | None) -> set[uuid.UUID]:
    """Its id and those of all that it belongs to."""
    return {key for key in [id_of(row)] if key} | lineage(db, owner_of(db, row)) if row else set()


def _own_name(row: Any) -> str:
    kind = kind_of(type(row))
    if kind == "run":
        return f"run {row.number}"
    if kind == "trial":
        return f"trial {row.position + 1}"
    if kind == "login":
        return f"login {row.username}@{row.address}"
    if kind == "invitation":
        return f"an invitation as {row.role}"
    words = kind.replace("_", " ").replace("vsphere", "vSphere")
    name = next((getattr(row, column) for column in _NAMES if getattr(row, column, None)), None)
    return f"{words} {name}" if name else f"{'an' if words[0] in 'aeiou' else 'a'} {words}"


def describe(db: Session, row: Base) -> AuditSubject:
    kind, name = kind_of(type(row)), _own_name(row)
    page = _PAGES[kind].format(id=id_of(row)) if kind in _PAGES else None
    if kind not in _KNOWN_ALONE and (owner := owner_of(db, row)):
        theirs = describe(db, owner)
        name, page = f"{name} of {theirs.name}", page or theirs.page
    return AuditSubject(kind=kind, id=id_of(row), name=name, page=page)


def path_kind(parameter: str) -> str:
    name = parameter.removesuffix("_id")
    return _PATH_KINDS.get(name, name)


def named_by(db: Session, path: Mapping[str, str]) -> Base | None:
    """The innermost row that a route's path names, by id, number or unique name."""
    for parameter, text in reversed(list(path.items())):
        model = _models().get(path_kind(parameter))
        if model is None or not text.isprintable():
            continue
        columns = model.__table__.columns
        by_key = True
        number = text.removeprefix("#")
        name = columns.get("name", columns.get("username"))
        if (key := as_uuid(text)) and "id" in columns and columns["id"].type.python_type is uuid.UUID:
            which = columns["id"] == key
        elif name is not None and "target_id" not in columns:  # a volume's name is unique only on its target
            which, by_key = name == text, False
        elif "number" in columns and number.isascii() and number.isdigit() and len(number) < 19:
            which = columns["number"] == int(number)
        else:
            continue
        if row := db.scalar(select(model).where(which).execution_options(see_bin=by_key)):
            found: Base = row
            return found
    return None
