"""The actions that an entry can have, so that a mistyped one does not look like an empty log."""

import difflib

from fastapi import FastAPI
from fastapi.routing import iter_route_contexts
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from pmemdash.audit.models import AuditEntry
from pmemdash.audit.recording import changes_something
from pmemdash.core.errors import Invalid

_OF_NO_CHANGING_ROUTE = {"exclude_trial", "include_trial", "fire_schedule", "sign_in_by_sso"}


def require_known(db: Session, app: FastAPI, action: str) -> None:
    if db.scalar(select(exists().where(AuditEntry.action == action))):  # its route may be gone
        return
    known = _OF_NO_CHANGING_ROUTE | {
        route.name
        for route in iter_route_contexts(app.routes)
        if route.name and any(changes_something(method, route.route) for method in route.methods or ())
    }
    if action not in known:
        word = action.lower()
        near = sorted(name for name in known if word in name)[:5] or difflib.get_close_matches(word, known)
        advice = f"Did you mean {' or '.join(near)}?" if near else "An action is a route's operation id."
        raise Invalid(f"There is no action {action!r}. {advice}", code="no_such_action")
