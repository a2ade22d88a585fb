from pmemdash.jobs.models import Job
from pmemdash.jobs.schemas import JobOut
from pmemdash.status.attendance import Attendance


def show_job(job: Job, attendance: Attendance) -> JobOut:
    return JobOut.model_validate(job).model_copy(update={"doing": attendance.lack_for(job) or job.doing})
