"""A definition may hold what members should not see. They find the command among the workloads."""

from fastapi import APIRouter

from pmemdash.accounts.access import ADMIN_ONLY
from pmemdash.commands import service
from pmemdash.commands.schemas import CommandEdit, CommandIn, CommandOut
from pmemdash.core.database import Db

router = APIRouter(tags=["commands"], dependencies=ADMIN_ONLY)


@router.get("/commands")
def list_commands(db: Db) -> list[CommandOut]:
    """The programs that admins defined as workloads."""
    return CommandOut.from_rows(service.all_commands(db))


@router.post("/commands", status_code=201)
def add_command(db: Db, spec: CommandIn) -> CommandOut:
    """Let every member run this program on any target."""
    return CommandOut.model_validate(service.add_command(db, spec))


@router.get("/commands/{command}")
def get_command(db: Db, command: str) -> CommandOut:
    """With its definition."""
    return CommandOut.model_validate(service.get_command(db, command))


@router.put("/commands/{command}")
def replace_command(db: Db, command: str, spec: CommandEdit) -> CommandOut:
    """Runs that are queued already keep the old definition."""
    found = service.get_command(db, command)
    found.definition = spec.definition.model_dump(mode="json")
    return CommandOut.model_validate(found)


@router.delete("/commands/{command}", status_code=204)
def remove_command(db: Db, command: str) -> None:
    """Its runs keep their copy of the definition."""
    db.delete(service.get_command(db, command))
