import uuid
from typing import Annotated

from fastapi import APIRouter, Query

from pmemdash.accounts.access import ADMIN_ONLY, Caller
from pmemdash.audit.notes import note
from pmemdash.core.database import Db
from pmemdash.hosts.service import get_host
from pmemdash.sharing import service
from pmemdash.sharing.bars import span
from pmemdash.sharing.queue import show_queue
from pmemdash.sharing.schemas import MaintenanceIn, QueueOut, ReservationIn, ReservationOut

router = APIRouter(tags=["queue"])


@router.get("/queue")
def get_queue(db: Db, host: Annotated[str | None, Query(description="Only this host's machine.")] = None) -> QueueOut:
    """For each machine: who has it and until when, its reservations, and who waits. Runs' times are estimates."""
    return show_queue(db, get_host(db, host) if host else None)


@router.post("/hosts/{host}/reservations", status_code=201)
def reserve_host(db: Db, caller: Caller, host: str, spec: ReservationIn) -> ReservationOut:
    """Keep the host's whole machine for your own runs. A run that has started is not interrupted."""
    found = get_host(db, host)
    made = service.reserve(db, found, spec, caller.user, is_admin=caller.role == "admin")
    note(db, f"reserved {found.name} {span(made.starts_at, made.ends_at)}", subject=found)
    return ReservationOut.model_validate(made)


@router.delete("/reservations/{reservation_id}", status_code=204)
def end_reservation(db: Db, caller: Caller, reservation_id: uuid.UUID) -> None:
    """End your reservation now, or withdraw it if it has not begun. An admin may end anyone's."""
    ended = service.end_reservation(db, reservation_id, caller.user, is_admin=caller.role == "admin")
    note(db, f"ended the reservation of {ended.machine.name} for {ended.user.username}")


@router.put("/hosts/{host}/maintenance", dependencies=ADMIN_ONLY)
def start_maintenance(db: Db, caller: Caller, host: str, spec: MaintenanceIn) -> ReservationOut:
    """Let no run start on the host's machine, or change the reason or the end. Jobs and checks still work."""
    found = get_host(db, host)
    note(db, f"put {found.name} in maintenance", subject=found)
    return ReservationOut.model_validate(service.start_maintenance(db, found, spec, caller.user))


@router.delete("/hosts/{host}/maintenance", status_code=204, dependencies=ADMIN_ONLY)
def end_maintenance(db: Db, host: str) -> None:
    """Let runs start again."""
    found = get_host(db, host)
    service.end_maintenance(db, found)
    note(db, f"ended the maintenance of {found.name}", subject=found)
