import uuid

from fastapi import APIRouter

from pmemdash.accounts.access import READ_ONLY, Caller
from pmemdash.core.database import Db
from pmemdash.plans import schedules
from pmemdash.plans.schedule_schemas import ScheduleIn, ScheduleOut, SchedulePatch, ScheduleTimes, ScheduleTimesIn
from pmemdash.studies.service import get_study

router = APIRouter(tags=["plans"])


@router.get("/studies/{study}/schedules")
def list_schedules(db: Db, study: str) -> list[ScheduleOut]:
    """When the study's plan runs by itself."""
    return schedules.list_schedules(db, get_study(db, study))


@router.post("/studies/{study}/schedules", status_code=201)
def create_schedule(db: Db, caller: Caller, study: str, spec: ScheduleIn) -> ScheduleOut:
    """Apply the study's stored plan at these times. A time at which it is still running is skipped."""
    return schedules.create(db, get_study(db, study), spec, caller)


@router.post("/schedules/preview", dependencies=READ_ONLY)
def preview_schedule(db: Db, spec: ScheduleTimesIn) -> ScheduleTimes:
    """The next times of a cron expression. Nothing is stored."""
    return schedules.preview(db, spec)


@router.patch("/schedules/{schedule_id}")
def edit_schedule(db: Db, caller: Caller, schedule_id: uuid.UUID, patch: SchedulePatch) -> ScheduleOut:
    """Fields that are left out stay as they are."""
    return schedules.edit(db, schedule_id, patch, caller)


@router.delete("/schedules/{schedule_id}", status_code=204)
def delete_schedule(db: Db, schedule_id: uuid.UUID) -> None:
    """What it has started goes on."""
    schedules.delete(db, schedule_id)
