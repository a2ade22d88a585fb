import uuid
from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from pmemdash.core.schemas import Failure, Output

JobKind = Literal["fetch_host_key", "check_host"]


class JobOut(Output):
    id: uuid.UUID
    kind: JobKind
    host_id: uuid.UUID
    status: Literal["queued", "running", "succeeded", "failed"]
    result: dict[str, Any] | None = Field(description="An OfferedKey or a CheckReport. The host shows it too.")
    failure: Failure | None
    created_at: datetime
    finished_at: datetime | None
