"""Plans as the API takes and shows them: their text, their outline and their preview."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from pmemdash.core.edits import began_from
from pmemdash.core.schemas import Input, Line, Name, Output, Slug, examples
from pmemdash.metrics.records import Finding
from pmemdash.planning.document import FULL
from pmemdash.runs.launch_schemas import FootprintOut, QueueTimeout

PlanText = Annotated[str, StringConstraints(max_length=200_000)]
Bindings = Annotated[
    dict[Line, Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=5000)]],
    Field(max_length=500, description="SLOT: NAME, a list as NAME,NAME. SLOT.STORAGE: VOLUME picks a volume."),
]

_EXAMPLE = """version: 1
title: Block sizes
slots: {target: {}}
experiments:
  - {name: reads, workload: fio, target: target, matrix: {bs: [4k, 64k]}}
"""


class PlanTextIn(Input):
    text: PlanText

    model_config = examples({"text": _EXAMPLE})


class StudyPlanIn(PlanTextIn):
    bindings: Bindings = {}
    scale: Slug = FULL
    previous_text: str | None = began_from("text")

    model_config = examples({"text": _EXAMPLE, "bindings": {"target": "local"}})


class PlanChoice(Input):
    text: PlanText | None = Field(None, description="The plan's YAML.")
    built_in: Slug | None = Field(None, description="The name of a built-in plan, in place of `text`.")
    bindings: Bindings = {}
    scale: Slug = FULL

    @model_validator(mode="after")
    def _one_plan(self) -> Self:
        if (self.text is None) == (self.built_in is None):
            raise ValueError("give either text or built_in")
        return self


class PlanPreviewIn(PlanChoice):
    study: Name | None = None

    model_config = examples({"built_in": "fio-sweep", "bindings": {"target": "local"}, "scale": "quick"})


class ApplyIn(PlanChoice):
    study: Name = Field(description="A name or an id. A new name creates the study.")
    queue_timeout_s: QueueTimeout = None
    previous_text: str | None = began_from("text")

    model_config = examples(
        {"built_in": "fio-sweep", "bindings": {"target": "local"}, "scale": "quick", "study": "sweep"}
    )


class ProblemInPlan(Output):
    line: int | None = Field(description="From 1.")
    column: int | None
    path: str
    message: str


class SlotOut(Output):
    name: str
    kind: str = Field(description="target, targets, host or database.")
    description: str
    optional: bool


class ScaleOut(Output):
    name: str
    description: str


class PlanOutline(Output):
    title: str
    description: str
    slots: list[SlotOut]
    scales: list[ScaleOut] = Field(description="`full` comes first.")
    experiments: list[str]
    workloads: list[str]
    figures: list[str]
    claims: list[str]


class BuiltInPlan(PlanOutline):
    name: str


class BuiltInPlanText(BuiltInPlan):
    text: str


class PlanValidation(Output):
    problems: list[ProblemInPlan]
    plan: PlanOutline | None = Field(description="Null while there are problems.")


class StudyPlanOut(Output):
    text: str
    built_in: str | None = Field(description="Its name, while the text is unchanged.")
    bindings: dict[str, str]
    scale: str
    updated_at: datetime


class CasePreview(Output):
    experiment: str
    name: str = Field(description="Its matrix values, for display. May be empty.")
    workload: str
    targets: list[str]
    labels: dict[str, str]
    params: dict[str, object]
    trials: int
    most_trials: int = Field(description="More than `trials` with `until`.")
    run_s: float = Field(description="An estimate for one trial.")
    at_knee_of: str | None = Field(description="The experiment whose knee gives some of its parameters.")


class Omission(Output):
    """A case, a figure or a claim that these hosts cannot supply."""

    name: str
    reason: str


class PlanPreview(Output):
    """What applying a plan would do, going by the hosts' last checks."""

    title: str
    scale: str
    cases: list[CasePreview]
    runs: int
    most_runs: int = Field(description="More than `runs` with `until`.")
    expected_s: float = Field(description="With preparation and each run's overhead. Without manual steps.")
    longest_s: float = Field(description="If every case with `until` reaches its cap.")
    footprint: list[FootprintOut] = Field(description="On the hosts.")
    creates: list[str] = Field(description="In pmemdash: the study and its figures. Sentences.")
    manual_steps: list[str] = Field(description="In order. The plan waits at each.")
    left_out: list[Omission]
    missing_figures: list[Omission]
    missing_claims: list[Omission]
    findings: list[Finding]
    obstacle: str | None = Field(description="Why it cannot be applied now.")
