"""pmemdash's own record of a migration that it launched. The worker fills it in, and it ends as one of the run's files.

Times are seconds since the epoch on the database's clock. None means unknown.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from pmemdash.metrics.migrations import Outcome, Sourced
from pmemdash.metrics.records import LATEST_S

_Seconds = Annotated[float, Field(gt=-LATEST_S, lt=LATEST_S)]


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Poll(_Part):
    """The hypervisor's word at one moment."""

    at: float
    percent: float | None = None
    memory_remaining_bytes: int | None = None
    memory_sent_bytes: int | None = None
    disk_remaining_bytes: int | None = None
    disk_sent_bytes: int | None = None
    transfer_bytes_per_s: float | None = None
    dirty_bytes_per_s: float | None = None
    iteration: int | None = Field(None, description="The pre-copy pass.")
    throttle_percent: float | None = None


class Journal(_Part):
    format: Literal["pmemdash-migration"] = "pmemdash-migration"
    version: Literal[1] = 1
    number: int = Field(description="Its place among the run's migrations, from 1.")
    hypervisor: Literal["vsphere", "qemu"]
    log_id: str | None = Field(None, description="The migration's id in the hosts' logs.")
    vm: str
    source: str
    destination: str
    outcome: Outcome = "running"
    failure: str | None = None
    steady_since: _Seconds | None = Field(None, description="The end of ramp-up, or of recovery from the one before.")
    start: _Seconds | None = None
    end: _Seconds | None = None
    figures: dict[str, Sourced] = Field({}, description="By metric: duration, downtime, what moved, bytes sent.")
    set_up_s: _Seconds | None = None
    polls: list[Poll] = []
