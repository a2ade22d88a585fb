"""Executions and schedules launch in a person's name, so they may launch only what that person may launch now."""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from pmemdash.accounts.access import Identity
from pmemdash.accounts.models import User
from pmemdash.core.errors import Forbidden
from pmemdash.plans.layout import StoredCase
from pmemdash.plans.models import Execution, Schedule
from pmemdash.runs.programs import require_admin_for_programs


def require_may_launch(cases: Iterable[StoredCase], role: str) -> None:
    for stored in cases:
        require_admin_for_programs(stored.case.spec, role)


def needs_admin(cases: Iterable[StoredCase]) -> bool:
    try:
        require_may_launch(cases, "member")
    except Forbidden:
        return True
    return False


def objection(db: Session, owned: Execution | Schedule, cases: Iterable[StoredCase]) -> str | None:
    """Why its owner can no longer launch these cases."""
    owner = db.get(User, owned.created_by_id, populate_existing=True) if owned.created_by_id else None
    if owner is None:
        return None
    whose = f"It launches as {owner.username}, who"
    if not owner.active:
        return f"{whose} is deactivated."
    if owner.role == "viewer":
        return f"{whose} is now a viewer."
    if owner.role != "admin" and needs_admin(cases):
        return f"{whose} is not an admin, and only admins may name a program by its path."
    return None


def take_over(db: Session, owned: Execution | Schedule, cases: list[StoredCase], caller: Identity) -> None:
    """If its owner can no longer launch it, it goes on in the caller's name."""
    if objection(db, owned, cases):
        require_may_launch(cases, caller.role)
        owned.created_by_id = caller.user.id
