"""What a gate is asked, and what it answers."""

import uuid
from typing import Literal, Self

from pydantic import Field, model_validator

from pmemdash.analysis.documents import Comparison, EnvironmentDifference
from pmemdash.comparisons.schemas import LabelName, LabelNames, LabelValue, LabelValues, MetricName, Percent
from pmemdash.core.schemas import Input, Line, Output, examples
from pmemdash.metrics.labels import MAX_LABELS
from pmemdash.metrics.records import Finding
from pmemdash.plans.schemas import PlanText

CaseVerdict = Literal["pass", "regressed", "undecided"]
CheckVerdict = Literal["pass", "regressed", "undecided", "error"]
ProblemCode = Literal["unfinished", "run_failed", "cancelled", "unreadable_file", "nothing_to_compare"]
Filter = dict[LabelName, LabelValue | LabelValues]
_OF_A_BASELINE = ("metrics", "where", "baseline_where", "across", "ignore", "source", "all_cases")


class CheckRequest(Input):
    """Give one of `against`, `claims` and `plan`."""

    batch: uuid.UUID = Field(description="Of a launch or an upload, or the id of a plan's execution.")
    against: Line | None = Field(None, description="The baseline study. The batch is never part of its own baseline.")
    metrics: list[MetricName] = Field([], max_length=20)
    tolerance_percent: Percent | None = Field(None, description="How much worse than the baseline a case may be.")
    where: Filter = Field({}, max_length=MAX_LABELS, description="Keep only this, on both sides.")
    baseline_where: Filter = Field({}, max_length=MAX_LABELS, description="Keep only these trials of the baseline.")
    across: LabelNames = Field([], description="Labels to split cases on, beside the case labels.")
    ignore: LabelNames = Field([], description="Case labels that may differ.")
    source: Line | None = Field(None, description="The tool whose figures to use, such as fio or iostat.")
    all_cases: bool = Field(False, description="A case of the baseline that the batch lacks is undecided.")
    claims: bool = Field(False, description="Judge the claims of the plan that launched the batch.")
    plan: PlanText | None = Field(None, description="Judge the claims of this plan, in YAML.")

    @model_validator(mode="after")
    def _one_standard(self) -> Self:
        if (self.against is not None) + self.claims + (self.plan is not None) != 1:
            raise ValueError("give one of against, claims and plan")
        has_tolerance = self.tolerance_percent is not None
        if self.against and not (self.metrics and has_tolerance):
            raise ValueError("a baseline study needs a metric and a tolerance")
        if not self.against and (has_tolerance or any(getattr(self, name) for name in _OF_A_BASELINE)):
            raise ValueError("claims state their own metrics, limits and filters")
        return self

    model_config = examples(
        {
            "batch": "0b9f3c1e-6a52-4d7e-9c18-2f4a7d5e8b60",
            "against": "nightly",
            "metrics": ["iops"],
            "tolerance_percent": 5,
        }
    )


class CheckedCase(Output):
    """One metric of one case, or one claim."""

    metric: str | None = Field(None, description="Null for trials that no metric could judge.")
    name: str
    labels: dict[str, str] = {}
    verdict: CaseVerdict
    sentence: str
    more_trials: int | None = Field(None, description="About how many more a side would decide it.")
    ratio: float | None = Field(None, description="The batch's value / the baseline's.")
    low: float | None = None
    high: float | None = None


class CheckProblem(Output):
    """Why the verdict is `error`."""

    code: ProblemCode
    message: str


class CheckResult(Output):
    verdict: CheckVerdict
    exit_status: int = Field(description="That of `pmemdash check`.")
    sentence: str
    batch: uuid.UUID
    against: str | None = Field(description="The baseline study's name. Null when claims are judged.")
    tolerance_percent: float | None
    more_trials: int | None = Field(description="When undecided. Null if more trials alone would not decide it.")
    problems: list[CheckProblem]
    cases: list[CheckedCase] = Field(description="The worst first.")
    not_in_batch: list[str] = Field(description="The baseline's cases that the batch lacks.")
    findings: list[Finding] = Field(description="They do not change the verdict.")
    environment: list[EnvironmentDifference] = Field(description="Where the batch differs from the baseline.")
    comparisons: list[Comparison] = Field(description="One for each metric, with the trials behind each case.")


class GateReport(CheckResult):
    markdown: str
    junit: str = Field(description="JUnit XML.")
