"""Logs each change of a row's status or step, whoever makes it, once it is committed."""

import logging
from typing import Any

from sqlalchemy import event, inspect
from sqlalchemy.orm import Session

from pmemdash.core.logs import fields

log = logging.getLogger("pmemdash.state")
_WATCHED = ("status", "step")


def log_transitions(base: type) -> None:
    """Of every table that derives from `base`."""
    for moment in ("after_insert", "after_update"):
        event.listen(base, moment, _hold, propagate=True)


def _hold(mapper: object, connection: object, row: Any) -> None:
    state = inspect(row)
    if any(state.attrs[name].history.added for name in _WATCHED if name in state.attrs):
        kind, loaded = type(row).__name__, state.dict  # a flush is no time to load anything
        about = {name: loaded.get(name) for name in ("number", *_WATCHED)}
        about |= {"failure": (loaded.get("failure") or {}).get("code"), f"{kind.lower()}_id": str(row.id)}
        state.session.info.setdefault("transitions", []).append((f"{kind} {loaded.get('status', 'changed')}", about))


@event.listens_for(Session, "after_commit")
def _write_held(db: Session) -> None:
    if not db.in_nested_transaction():
        for message, about in db.info.pop("transitions", ()):
            log.info(message, extra=fields(**about))


@event.listens_for(Session, "after_rollback")
def _drop_held(db: Session) -> None:
    if not db.in_nested_transaction():
        db.info.pop("transitions", None)
