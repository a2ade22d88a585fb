"""From a provider's claims to a person and a role."""

import logging
import re
from collections.abc import Mapping
from typing import Any, Literal

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from pmemdash.accounts.models import User
from pmemdash.accounts.sso_settings import SsoSettings
from pmemdash.sharing.service import end_reservations_of

log = logging.getLogger(__name__)
Refusal = Literal["off", "unreachable", "expired", "denied", "bad_answer", "no_group", "deactivated", "name_taken"]


class SsoRefused(Exception):
    """The sign-in page has the words for each code, so that a link cannot put its own there."""

    def __init__(self, code: Refusal) -> None:
        super().__init__(code)
        self.code = code


def claim(claims: Mapping[str, Any], name: str) -> Any:
    """A name may hold dots itself, as a URL does."""
    if name in claims:
        return claims[name]
    outer, _, inner = name.partition(".")
    return claim(claims[outer], inner) if inner and isinstance(claims.get(outer), dict) else None


def _role(settings: SsoSettings, claims: Mapping[str, Any]) -> str:
    given = claim(claims, settings.groups_claim)
    theirs = {group for group in (given if isinstance(given, list) else [given]) if isinstance(group, str)}
    role = next((role for role, groups in settings.groups.items() if groups & theirs), None)
    if role is None:
        log.warning("Single sign-on: no role for %r, whose groups are %r", claims["sub"], sorted(theirs))
        raise SsoRefused("no_group")
    return role


def _username(settings: SsoSettings, claims: Mapping[str, Any]) -> str:
    names = (claim(claims, name) for name in (settings.username_claim or "preferred_username", "email", "sub"))
    return re.sub(r"[^\w.@+-]+", "-", str(next(filter(None, names))).strip().lower())[:200]


def _known_person(db: Session, claims: Mapping[str, Any]) -> User | None:
    """By issuer and subject alone: a name is whatever its owner told the provider."""
    db.execute(select(func.pg_advisory_xact_lock(func.hashtext(f"sso {claims['sub']}"))))
    return db.scalar(select(User).where(User.sso_issuer == claims["iss"], User.sso_subject == str(claims["sub"])))


def admit(db: Session, settings: SsoSettings, claims: Mapping[str, Any]) -> User:
    role = _role(settings, claims)
    user = _known_person(db, claims)
    if user is None:
        name = _username(settings, claims)
        if db.scalar(select(exists().where(User.username == name))):
            log.warning("Single sign-on: %r is refused, since the name %r is taken", claims["sub"], name)
            raise SsoRefused("name_taken")
        user = User(username=name, sso_issuer=claims["iss"], sso_subject=str(claims["sub"]), active=True)
        db.add(user)
    if not user.active:
        raise SsoRefused("deactivated")
    user.role = role
    if role == "viewer":
        end_reservations_of(db, user)
    db.flush()
    return user
