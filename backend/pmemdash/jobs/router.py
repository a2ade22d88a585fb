import uuid

from fastapi import APIRouter

from pmemdash.accounts.access import ADMIN_ONLY
from pmemdash.core.database import Db
from pmemdash.jobs import service
from pmemdash.jobs.schemas import JobOut
from pmemdash.jobs.views import show_job
from pmemdash.status.attendance import Attendance

router = APIRouter(tags=["jobs"])


@router.get("/jobs/{job_id}")
def get_job(db: Db, job_id: uuid.UUID) -> JobOut:
    """Poll a job until its status is `succeeded` or `failed`."""
    return show_job(service.get_job(db, job_id), Attendance(db))


@router.post("/jobs/{job_id}/cancel", status_code=202, dependencies=ADMIN_ONLY)
def cancel_job(db: Db, job_id: uuid.UUID) -> JobOut:
    """A job stops while it is queued or waits for a boot, undoes its work, and fails with the code `cancelled`.

    One that has no such wait ahead of it ends as usual.
    """
    return show_job(service.cancel_job(db, job_id), Attendance(db))
