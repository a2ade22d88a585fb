import uuid
from datetime import datetime
from typing import Literal

from pydantic import Field

from pmemdash.core.schemas import Output

ProcessKind = Literal["worker", "ingest", "scheduler"]


class ProcessOut(Output):
    id: uuid.UUID
    kind: ProcessKind
    machine: str = Field(description="The host name of the machine or container that it runs on.")
    pid: int
    sites: list[str]
    version: str
    concurrency: int = Field(description="A worker's threads, or an ingest worker's processes.")
    started_at: datetime
    seen_at: datetime
    alive: bool = Field(description="False after 20 s without a report. It is then listed for an hour more.")


class QueueStatus(Output):
    name: str = Field(description="`ingest`, or `site.` and the name of a site.")
    site: str | None
    host_count: int = Field(description="The site's hosts and vSphere servers.")
    worker_count: int
    waiting_runs: int = Field(description="Those that are queued, and those whose next step no worker has taken.")
    waiting_jobs: int
    oldest_waiting_run_s: float | None
    overdue_s: float | None = Field(description="How long the oldest step that is due has waited for a worker.")


class StatusProblem(Output):
    code: str = Field(
        description="`redis_away`, `no_worker`, `no_ingest`, `no_scheduler`, `no_notifier`, `queue_behind` or "
        "`mixed_versions`. More may be added."
    )
    severity: Literal["error", "warning"]
    site: str | None = None
    message: str
    advice: str


class StatusOut(Output):
    now: datetime
    version: str = Field(description="Of the API process that answered.")
    problems: list[StatusProblem] = Field(description="Errors first. Empty when all is well.")
    redis_answers: bool
    queues: list[QueueStatus]
    processes: list[ProcessOut]
