import uuid
from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from pmemdash.core.schemas import Failure, Output

LookKind = Literal["fetch_host_key", "check_host", "check_target", "fetch_certificate", "check_vsphere"]
ChangeKind = Literal[
    "create_vm",
    "add_storage",
    "remove_storage",
    "set_power",
    "restore_vm",
    "remove_target",
    "remove_leftover",
    "discard_data_set",
]
JobKind = Literal[LookKind, ChangeKind]
CANCELLED = "cancelled"  # the code of a cancelled job's failure


class JobOut(Output):
    id: uuid.UUID
    kind: JobKind
    host_id: uuid.UUID | None
    target_id: uuid.UUID | None = Field(description="Null again once the target has been removed.")
    vsphere_id: uuid.UUID | None
    status: Literal["queued", "running", "succeeded", "failed"]
    cancel_requested: bool
    doing: str | None = Field(description="What it is doing or waiting for, for people to watch.")
    result: dict[str, Any] | None = Field(description="What it found. Its host, target or server shows that too.")
    failure: Failure | None
    created_at: datetime
    finished_at: datetime | None
