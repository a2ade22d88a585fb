import uuid
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field, StringConstraints

from pmemdash.analysis.documents import EnvironmentDiff, LeftOut, TrialPoint
from pmemdash.analysis.history.documents import EnvironmentMark, HistoryLine, HistoryPoint
from pmemdash.core.schemas import Input, Moment, Output, examples
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Bound

Decision = Literal["confirmed", "dismissed", "accepted"]
ChangeStatus = Literal["open", "confirmed", "dismissed", "accepted"]
Remark = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000, pattern=r"^[^\x00]*$")]


@dataclass(frozen=True)
class HistoryFilter:
    q: Annotated[str | None, Query(max_length=200, description="Words, each in the name, a label or the machine.")] = (
        None
    )
    label: Annotated[
        list[str] | None,
        Query(max_length=100, description="KEY=VALUE, of a case label or `machine`. Repeat a key for either value."),
    ] = None
    metric: Annotated[str | None, Query(description="Only cases that have it, with their figures of it.")] = None
    study: Annotated[str | None, Query(description="A name or an id. Each history still spans all studies.")] = None
    run: Annotated[str | None, Query(description="A number or an id: the cases of its trials.")] = None
    trial: uuid.UUID | None = None
    open: Annotated[bool, Query(description="Only cases with an open change point in a main metric.")] = False


class HistoryQuery(Input):
    metric: str | None = Field(None, description="By default the case's main metric.")
    source: str | None = Field(None, description="By default the workload's own tool.")
    part: list[str] = Field([], description="`KEY=VALUE` of one of `lines`.")


class HistorySummary(Output):
    case_id: uuid.UUID
    name: str
    labels: Labels = Field(description="Its case labels.")
    machine: str | None
    metric: Metric
    source: str
    part: Labels
    point_count: int
    last_value: float | None
    last_bound: Bound | None
    last_at: datetime | None
    open_changes: int = Field(description="Of the metric that was asked for, or else of the case's main metrics.")


class ChangePointOut(Output):
    id: uuid.UUID
    case_id: uuid.UUID
    comment_count: int
    name: str = Field(description="Of its case.")
    machine: str | None
    metric: Metric
    source: str
    part: Labels
    sentence: str
    at: datetime = Field(description="The first point at the new level.")
    previous_at: datetime = Field(description="The last point at the old level.")
    before: float
    after: float
    ratio: float | None = Field(description="after / before.")
    low: float | None = Field(description="The lower limit of the ratio's 95% interval.")
    high: float | None
    effect: Literal["better", "worse", "neither"]
    environment: EnvironmentDiff = Field(description="After the change, against before it.")
    detected: bool = Field(description="False once the data no longer shows it. Only a decided one is then listed.")
    status: ChangeStatus = Field(description="`accepted`: the level after it is the baseline.")
    decided_by: str | None
    decided_at: datetime | None
    reason: str | None
    found_at: datetime


class DecisionIn(Input):
    status: Decision
    reason: Remark | None = None

    model_config = examples({"status": "accepted", "reason": "The new kernel is slower, and stays."})


class HistoryNoteIn(Input):
    at: Moment = Field(description="Where it stands on the time axis.")
    text: Remark

    model_config = examples({"at": "2026-03-14T09:00:00Z", "text": "New firmware"})


class HistoryNotePatch(Input):
    at: Moment | None = None
    text: Remark | None = None

    model_config = examples({"text": "New drive firmware"})


class HistoryNoteOut(Output):
    id: uuid.UUID
    case_id: uuid.UUID
    at: datetime
    text: str
    created_by: str | None
    created_at: datetime
    edited_at: datetime | None


class HistoryOut(Output):
    sentence: str = Field(description="The answer in words.")
    native_sentence: str | None = Field(description="The latest ratio to native and its age. Null for a native case.")
    case_id: uuid.UUID
    name: str
    labels: Labels
    machine: str | None
    metric: Metric
    source: str | None = Field(description="Null when no trial gives a figure.")
    part: Labels
    metrics: list[Metric] = Field(description="All that the case has, the most telling first.")
    lines: list[HistoryLine] = Field(description="All of this metric, with the one shown.")
    baseline: float | None = Field(description="The first level, or the one after the last accepted change.")
    points: list[HistoryPoint] = Field(description="The oldest first.")
    marks: list[EnvironmentMark]
    changes: list[ChangePointOut]
    notes: list[HistoryNoteOut] = Field(description="Of the case, whatever the metric.")
    undated: list[TrialPoint] = Field(description="No file says when they were measured, so they are not plotted.")
    left_out: list[LeftOut]
