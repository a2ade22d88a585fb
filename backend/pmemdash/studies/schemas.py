import uuid
from datetime import datetime

from pmemdash.core.schemas import Output


class StudyOut(Output):
    id: uuid.UUID
    name: str
    notes: str
    created_at: datetime
    run_count: int
    last_run_at: datetime | None
