"""Applies a study's plan at the times of a cron expression."""

import uuid
from datetime import UTC, datetime
from itertools import islice
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError
from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.accounts.access import Identity
from pmemdash.audit.schedules import record_firing
from pmemdash.core import leases
from pmemdash.core.errors import AppError, Conflict, Invalid, NotFound
from pmemdash.core.leases import now_of
from pmemdash.core.queue import INGEST_QUEUE
from pmemdash.plans import owners
from pmemdash.plans.applying import start
from pmemdash.plans.layout import Layout, lay_out
from pmemdash.plans.models import Schedule, StudyPlan
from pmemdash.plans.schedule_schemas import ScheduleIn, ScheduleOut, SchedulePatch, ScheduleTimes, ScheduleTimesIn
from pmemdash.plans.schemas import PlanChoice
from pmemdash.studies.models import Study
from pmemdash.studies.service import get_study

_SHOWN = 5


def times_after(moment: datetime, cron: str, zone: str) -> ScheduleTimes:
    """As in Debian's cron, a fixed time that daylight saving skips or repeats comes once."""
    try:
        local = moment.astimezone(ZoneInfo(zone))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        cause = f"There is no time zone {zone!r}. Use an IANA name, such as Europe/Berlin or UTC."
        raise Invalid(cause, code="bad_zone", fields={"zone": cause}) from None
    try:
        if len(cron.split()) != 5:
            raise CronSimError("Wrong number of fields")
        times = CronSim(cron, local)
        # In the second pass of a repeated hour, cronsim still offers times of the first.
        later = list(islice((each for each in times if each.astimezone(UTC) > moment), _SHOWN))
        if not later:
            raise CronSimError("That day never comes")
    except CronSimError as error:
        cause = (
            f"{cron!r} is no schedule: {str(error).lower()}. Give minute, hour, day, month and weekday: 0 2 * * 1-5."
        )
        raise Invalid(cause, code="bad_cron", fields={"cron": cause}) from None
    return ScheduleTimes(in_words=times.explain(), next_times=later)


def preview(db: Session, spec: ScheduleTimesIn) -> ScheduleTimes:
    return times_after(now_of(db), spec.cron, spec.zone)


def _show(db: Session, schedule: Schedule) -> ScheduleOut:
    times = times_after(now_of(db), schedule.cron, schedule.zone)
    own = {name: getattr(schedule, name) for name in ScheduleOut.model_fields.keys() - ScheduleTimes.model_fields}
    return ScheduleOut(in_words=times.in_words, next_times=times.next_times if schedule.enabled else [], **own)


def list_schedules(db: Session, study: Study) -> list[ScheduleOut]:
    theirs = select(Schedule).where(Schedule.study_id == study.id).order_by(Schedule.created_at)
    return [_show(db, each) for each in db.scalars(theirs)]


def _unattended(db: Session, schedule: Schedule) -> tuple[StudyPlan, PlanChoice, Layout]:
    stored = db.get(StudyPlan, schedule.study_id)
    if stored is None:
        raise Conflict("The study has no plan to schedule. Save or apply one first.", code="no_plan")
    choice = PlanChoice(text=stored.text, bindings=stored.bindings, scale=schedule.scale or stored.scale)
    layout = lay_out(db, choice)
    layout.require_cases()
    if steps := layout.manual_steps:
        raise Conflict(f"A plan with a manual step cannot be scheduled. This one asks: {steps[0]}", code="manual_steps")
    if not stored.saved_by_admin and owners.needs_admin(layout.cases):
        cause = "The plan names a program by its path, and a member saved it last. An admin has to read and save it."
        raise Conflict(cause, code="program_needs_admin")
    return stored, choice, layout


def _set_next(db: Session, schedule: Schedule) -> None:
    """No message waits in Redis for days: the scheduler wakes a schedule when it is due."""
    following = times_after(now_of(db), schedule.cron, schedule.zone).next_times[0]
    leases.release(db, schedule, again_in_s=None)
    schedule.due_at, schedule.resent_at = following if schedule.enabled else None, None


def create(db: Session, study: Study, spec: ScheduleIn, caller: Identity) -> ScheduleOut:
    schedule = Schedule(study_id=study.id, created_by_id=caller.user.id, queue=INGEST_QUEUE, **spec.model_dump())
    _set_next(db, schedule)
    owners.require_may_launch(_unattended(db, schedule)[2].cases, caller.role)
    db.add(schedule)
    db.flush()
    return _show(db, schedule)


def _find(db: Session, schedule_id: uuid.UUID) -> Schedule:
    schedule = db.get(Schedule, schedule_id, with_for_update={"key_share": True})
    if schedule is None:
        raise NotFound(f"There is no schedule {schedule_id}.", code="no_such_schedule")
    get_study(db, str(schedule.study_id))  # refuses one that is in the bin
    return schedule


def edit(db: Session, schedule_id: uuid.UUID, patch: SchedulePatch, caller: Identity) -> ScheduleOut:
    schedule = _find(db, schedule_id)
    for name, value in patch.model_dump(exclude_unset=True).items():
        if value is not None or name == "scale":
            setattr(schedule, name, value)
    _set_next(db, schedule)
    if schedule.enabled:
        owners.take_over(db, schedule, _unattended(db, schedule)[2].cases, caller)
    return _show(db, schedule)


def delete(db: Session, schedule_id: uuid.UUID) -> None:
    db.delete(_find(db, schedule_id))


def fire(db: Session, schedule: Schedule) -> None:
    """The schedule must be locked and due. Its next time counts from now, so the times that were missed run once."""
    try:
        with db.begin_nested():
            stored, choice, layout = _unattended(db, schedule)
            if reason := owners.objection(db, schedule, layout.cases):
                raise Conflict(f"{reason} Whoever saves the schedule takes it over.")
            execution = start(db, db.get_one(Study, schedule.study_id), choice, layout)
            execution.schedule_id, execution.created_by_id = schedule.id, schedule.created_by_id
            execution.built_in = stored.built_in
        record_firing(db, schedule, execution)
        record(db, schedule, "Started.")
    except AppError as error:
        record(db, schedule, f"Skipped. {error.detail}")


def record(db: Session, schedule: Schedule, result: str) -> None:
    schedule.last_at, schedule.last_result = now_of(db), result
    _set_next(db, schedule)
