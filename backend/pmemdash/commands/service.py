"""Commands that admins defined. A run keeps a copy of its definition, so a change here leaves it alone."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pmemdash.audit.notes import note
from pmemdash.commands.models import CustomCommand
from pmemdash.commands.schemas import CommandIn
from pmemdash.core.database import Json
from pmemdash.core.errors import Conflict, Invalid, NotFound
from pmemdash.workloads.base import Workload
from pmemdash.workloads.registry import WORKLOADS, workload_of


def all_commands(db: Session) -> list[CustomCommand]:
    return list(db.scalars(select(CustomCommand).order_by(CustomCommand.name)))


def custom_workloads(db: Session) -> list[Workload[Any]]:
    return [workload_of(command.name, command.definition) for command in all_commands(db)]


def workload_named(db: Session, name: str) -> tuple[Workload[Any], Json | None]:
    """With its definition, if it is an admin's command. That wins, so a new built-in name never takes its place."""
    defined = {command.name: command.definition for command in all_commands(db)}
    if name not in defined and name not in WORKLOADS:
        known = ", ".join([*WORKLOADS, *defined])
        raise Invalid(f"There is no workload {name!r}. Pick from: {known}.", code="no_such_workload")
    return workload_of(name, defined.get(name)), defined.get(name)


def get_command(db: Session, name: str) -> CustomCommand:
    known = {command.name: command for command in all_commands(db)}
    if name not in known:
        advice = f"There are: {', '.join(known)}." if known else "An admin can add one with `pmemdash command add`."
        raise NotFound(f"There is no command {name!r}. {advice}", code="no_such_command")
    return known[name]


def add_command(db: Session, spec: CommandIn) -> CustomCommand:
    row = insert(CustomCommand).values(name=spec.name, definition=spec.definition.model_dump(mode="json"))
    command: CustomCommand | None = (
        None if spec.name in WORKLOADS else db.scalar(row.on_conflict_do_nothing().returning(CustomCommand))
    )
    if command is None:
        cause = f"There is a workload {spec.name} already. Pick another name."
        raise Conflict(cause, code="name_taken", fields={"name": cause})
    note(db, subject=command, details={"definition": command.definition})
    return command
