from fastapi import APIRouter

from pmemdash.accounts.access import ADMIN_ONLY
from pmemdash.core.database import Db
from pmemdash.databases import service
from pmemdash.databases.schemas import DatabaseIn, DatabaseOut, DatabasePatch
from pmemdash.hosts import usage
from pmemdash.hosts.service import get_target

router = APIRouter(tags=["hosts"])


@router.get("/targets/{target}/databases")
def list_databases(db: Db, target: str) -> list[DatabaseOut]:
    """The existing database servers that workloads may use. Passwords are never returned."""
    return DatabaseOut.from_rows(service.databases_of(db, get_target(db, target).id))


@router.post("/targets/{target}/databases", status_code=201, dependencies=ADMIN_ONLY)
def add_database(db: Db, target: str, spec: DatabaseIn) -> DatabaseOut:
    """Allow benchmarks to create and drop their tables in a database server that runs on the target."""
    found = get_target(db, target)
    usage.lock(db, found)
    return DatabaseOut.model_validate(service.add_database(db, found, spec))


@router.patch("/targets/{target}/databases/{database}", dependencies=ADMIN_ONLY)
def edit_database(db: Db, target: str, database: str, patch: DatabasePatch) -> DatabaseOut:
    """Fields that are left out stay as they are."""
    return DatabaseOut.model_validate(service.edit_database(db, get_target(db, target), database, patch))


@router.delete("/targets/{target}/databases/{database}", status_code=204, dependencies=ADMIN_ONLY)
def remove_database(db: Db, target: str, database: str) -> None:
    """Withdraw the permission and forget the passwords. Nothing on the server is touched."""
    db.delete(service.get_database(db, get_target(db, target).id, database))
