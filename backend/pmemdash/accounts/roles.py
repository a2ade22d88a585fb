"""Roles and token scopes, from the weakest to the strongest."""

from typing import Literal

Role = Literal["viewer", "member", "admin"]
TokenScope = Literal["read", "write", "admin"]

ROLES: tuple[str, ...] = ("viewer", "member", "admin")
SCOPES: tuple[str, ...] = ("read", "write", "admin")


def at_least(role: str, needed: str) -> bool:
    return ROLES.index(role) >= ROLES.index(needed)


def scope_of(role: str) -> str:
    """The weakest scope that can do all that this role can."""
    return SCOPES[ROLES.index(role)]


def within(role: str, scope: str) -> str:
    """What is left of a role under a token's scope."""
    return ROLES[min(ROLES.index(role), SCOPES.index(scope))]
