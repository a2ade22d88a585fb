"""Database servers that run on a target already."""

import uuid

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.core.errors import Conflict, NotFound
from pmemdash.core.secrets import seal, unseal
from pmemdash.databases.models import Database
from pmemdash.databases.schemas import DatabaseIn, DatabasePatch
from pmemdash.hosts.models import Target
from pmemdash.hosts.volumes import find_volume
from pmemdash.workloads.facts import DatabaseUse

_PORTS = {"mysql": 3306, "mariadb": 3306, "postgresql": 5432, "oracle": 1521, "sqlserver": 1433}
_SECRETS = {"password", "admin_password"}


def databases_of(db: Session, target_id: uuid.UUID) -> list[Database]:
    return list(db.scalars(select(Database).where(Database.target_id == target_id).order_by(Database.name)))


def get_database(db: Session, target_id: uuid.UUID, name: str) -> Database:
    known = {database.name: database for database in databases_of(db, target_id)}
    if name not in known:
        advice = (
            f"It has: {', '.join(known)}." if known else "An admin can add one with `pmemdash target add-database`."
        )
        target = db.get(Target, target_id)
        owner = target.name if target else "The target"
        raise NotFound(f"{owner} has no database {name!r}. {advice}", code="no_such_database")
    return known[name]


def use_of(
    db: Session, target: Target, name: str, reached_at: str = "127.0.0.1"
) -> tuple[DatabaseUse, dict[str, str], str | None]:
    """With the name of the volume that holds each role, and the label of its set-up.

    `reached_at` is the target's address as the load client sees it, for a database with none of its own.
    """
    found = get_database(db, target.id, name)
    fields = {field: getattr(found, field) for field in DatabaseUse.model_fields}
    return DatabaseUse(**fields | {"address": found.address or reached_at}), dict(found.volumes), found.config


def passwords_of(db: Session, target_id: uuid.UUID, name: str) -> tuple[str, str]:
    """The user's and the administrator's. One that was never given is empty."""
    stored = unseal(get_database(db, target_id, name).sealed_credentials)
    return stored.get("password", ""), stored.get("admin_password", "")


def add_database(db: Session, target: Target, spec: DatabaseIn) -> Database:
    if any(other.name == spec.name for other in databases_of(db, target.id)):
        cause = f"{target.name} already has a database {spec.name}."
        raise Conflict(cause, code="name_taken", fields={"name": cause})
    _require_volumes(target, spec.volumes)
    settings = spec.model_dump(exclude=_SECRETS) | {"port": spec.port or _PORTS[spec.dbms]}
    database = Database(target_id=target.id, sealed_credentials=seal(_passwords_in(spec)), **settings)
    db.add(database)
    db.flush()
    return database


def edit_database(db: Session, target: Target, name: str, patch: DatabasePatch) -> Database:
    database = get_database(db, target.id, name)
    _require_volumes(target, patch.volumes)
    for field, value in patch.model_dump(exclude=_SECRETS, exclude_unset=True).items():
        setattr(database, field, value)
    database.port = database.port or _PORTS[database.dbms]
    if sent := patch.model_fields_set & _SECRETS:
        database.sealed_credentials = seal(_passwords_but(database, sent) | _passwords_in(patch))
    return database


def _passwords_in(spec: DatabaseIn | DatabasePatch) -> dict[str, str]:
    return {name: secret.get_secret_value() for name in _SECRETS if (secret := getattr(spec, name))}


def _passwords_but(database: Database, replaced: set[str]) -> dict[str, str]:
    """Giving both needs no look at the old ones, so it works after the secret key was lost."""
    stored = {} if replaced == _SECRETS else unseal(database.sealed_credentials)
    return {name: password for name, password in stored.items() if name not in replaced}


def _require_volumes(target: Target, volumes: dict[str, str]) -> None:
    for name in volumes.values():
        find_volume(target, name)
