import uuid

from fastapi import APIRouter

from pmemdash.core.database import Db
from pmemdash.jobs import service
from pmemdash.jobs.schemas import JobOut

router = APIRouter(tags=["jobs"])


@router.get("/jobs/{job_id}")
def get_job(db: Db, job_id: uuid.UUID) -> JobOut:
    """Poll a job until its status is `succeeded` or `failed`."""
    return JobOut.model_validate(service.get_job(db, job_id))
