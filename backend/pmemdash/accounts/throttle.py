"""Slows down the guessing of passwords. The counts are in the database, since there may be many API processes.

A browser that has signed in under a name is counted apart from all others, so an outsider cannot lock it out.
"""

import ipaddress
import math
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session

from pmemdash.accounts.models import PasswordAttempt as Attempt
from pmemdash.core.database import transaction
from pmemdash.core.errors import Conflict, TooManyRequests
from pmemdash.core.leases import now_of
from pmemdash.core.secrets import hash_token, seal, unseal

WINDOW = timedelta(minutes=5)
PER_NAME_AND_ADDRESS = 5
PER_NAME = 20
PER_ADDRESS = 50
TRUSTED = "trusted"  # in place of an address
_LOCK = func.hashtext("password attempts")


def browser_mark(username: str) -> str:
    """For a cookie, which shows that this browser has signed in under the name."""
    return seal({"signed_in_as": username}).decode()


def source_of(username: str, address: str, mark: str | None) -> str:
    try:
        if mark and unseal(mark.encode(errors="replace")).get("signed_in_as") == username:
            return TRUSTED
    except Conflict:
        pass
    return network_of(address)


def network_of(address: str) -> str:
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv6Address):  # one subscriber has a whole /64
        return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
    return str(parsed)


def count_attempt(username: str, source: str) -> None:
    """Before the password is checked, and in a transaction of its own: it counts although the request fails, and
    guesses that come all at once count too. An attempt that is refused here does not lengthen the wait."""
    name_hash = hash_token(username)
    name, address = Attempt.name_hash == name_hash, Attempt.address == source
    limits: list[tuple[ColumnElement[bool], int]] = [(name & address, PER_NAME_AND_ADDRESS)]
    if source != TRUSTED:
        limits += [(name & (Attempt.address != TRUSTED), PER_NAME), (address, PER_ADDRESS)]
    with transaction() as db:
        db.execute(select(func.pg_advisory_xact_lock(_LOCK)))
        now = now_of(db)
        db.execute(delete(Attempt).where(Attempt.created_at <= now - WINDOW))
        if full_since := [moment for which, most in limits if (moment := _nth_latest(db, which, most))]:
            wait_s = math.ceil((max(full_since) + WINDOW - now).total_seconds())
            wait = f"{wait_s} s" if wait_s < 120 else f"{math.ceil(wait_s / 60)} minutes"
            raise TooManyRequests(f"Too many wrong passwords were tried. Try again in {wait}.", wait_s)
        db.add(Attempt(name_hash=name_hash, address=source, created_at=now))


def _nth_latest(db: Session, which: ColumnElement[bool], n: int) -> datetime | None:
    return db.scalar(select(Attempt.created_at).where(which).order_by(Attempt.created_at.desc()).offset(n - 1).limit(1))


def forgive(db: Session, username: str, source: str) -> None:
    db.execute(delete(Attempt).where(Attempt.name_hash == hash_token(username), Attempt.address == source))
