"""An execution's progress, and the verdicts on a plan's claims."""

import uuid
from datetime import datetime
from typing import Literal

from pydantic import Field

from pmemdash.analysis.documents import Verdict
from pmemdash.comparisons.schemas import ComparisonRequest
from pmemdash.core.schemas import Failure, Output
from pmemdash.metrics.records import Finding
from pmemdash.plans.schemas import Omission
from pmemdash.runs.schemas import RunSummary, StudyRef

ExecutionStatus = Literal["running", "waiting", "paused", "cancelling", "finished", "cancelled"]


class RunCounts(Output):
    """A failed run that was run again counts once, as its last attempt."""

    total: int = Field(description="It grows with `until`.")
    succeeded: int
    failed: int = Field(description="With those that were refused, or cancelled one by one.")
    skipped: int = Field(description="Because the execution was cancelled.")
    left: int


class ExecutionSummary(Output):
    id: uuid.UUID
    batch: uuid.UUID = Field(description="Of its runs. The same as `id`.")
    study: StudyRef
    title: str
    built_in: str | None
    scale: str
    status: ExecutionStatus = Field(description="`waiting` is for a manual step. `finished` may have failed runs.")
    counts: RunCounts
    scheduled: bool
    created_at: datetime
    finished_at: datetime | None


class ManualStep(Output):
    text: str = Field(description="What a person has to do. Then resume.")
    problem: str | None = Field(description="Why the hosts' check did not let the block start.")


class TrialProgress(Output):
    status: Literal["pending", "running", "succeeded", "failed", "skipped"]
    run_number: int | None


class CaseProgress(Output):
    experiment: str
    name: str
    counts: RunCounts
    trials: list[TrialProgress] = Field(description="In order, each at its last attempt.")
    until: str | None = Field(description="How narrow its interval is, and why it goes on or has stopped.")


class FailedRun(Output):
    experiment: str
    name: str
    run_id: uuid.UUID | None = Field(description="Null if it was refused before it was queued.")
    run_number: int | None
    failure: Failure


class ExecutionOut(ExecutionSummary):
    bindings: dict[str, str]
    seed: int
    doing: str = Field(description="A sentence for people to watch.")
    manual_step: ManualStep | None = Field(description="While it is `waiting`.")
    manual_steps_left: int
    left_s: float | None = Field(description="From what its runs really took. Without manual steps. Null once ended.")
    longest_left_s: float | None = Field(description="If every open case with `until` reaches its cap.")
    current: list[RunSummary] = Field(description="The run at work, and the one queued behind it.")
    upcoming: list[str] = Field(description="The next few runs and steps.")
    cases: list[CaseProgress]
    failures: list[FailedRun]
    left_out: list[Omission]
    notes: list[str] = Field(description="What it found or decided: a knee, a block's check.")


class ClaimOut(Output):
    text: str
    verdict: Verdict
    sentence: str
    more_trials: int | None = Field(description="About how many more a side would decide it.")
    findings: list[Finding] = []
    comparison: ComparisonRequest | None = Field(description="A comparison that shows it.")
