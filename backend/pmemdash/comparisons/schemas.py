"""Requests for comparisons. The answers are the engine's own records, in `analysis.documents`."""

import uuid
from typing import Annotated, Self

from pydantic import AfterValidator, Field, StringConstraints, TypeAdapter, model_validator

from pmemdash.core.schemas import Input, Line, examples
from pmemdash.metrics.labels import MAX_LABELS, MAX_VALUE_LENGTH

LabelName = Annotated[Line, AfterValidator(str.lower)]
LabelNames = Annotated[list[LabelName], Field(max_length=MAX_LABELS)]
LabelValue = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_VALUE_LENGTH)]
LabelValues = Annotated[list[LabelValue], Field(min_length=1, max_length=1000)]
MetricName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
_BY = "The label whose values are the sides, such as platform or storage."
_BASELINE = "The value of `by` that the others are divided by."
Percent = Annotated[float, Field(ge=0, lt=100)]
_PAIR = TypeAdapter(tuple[LabelName, LabelValue])


def _key_and_value(pair: str) -> str:
    key, _, value = pair.partition("=")
    if not key.strip() or not value.strip():
        raise ValueError("use the form KEY=VALUE")
    _PAIR.validate_python((key.strip().lower(), value))
    return pair


class Scope(Input):
    """The runs to look at. Give at least one field; a run must match all that are given."""

    study: Line | None = Field(None, description="A study's name or id.")
    runs: list[uuid.UUID] = Field([], max_length=10_000, description="Run ids, from any studies.")
    batch: uuid.UUID | None = None

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not (self.study or self.runs or self.batch):
            raise ValueError("name a study, runs or a batch")
        return self

    model_config = examples({"study": "nightly"})


class Claim(Input):
    overhead_under_percent: Percent = Field(description="The claim that no side is this much worse than the baseline.")


class _Details(Input):
    across: LabelNames = Field([], description="Labels to split cells on, beside the case labels that vary.")
    ignore: LabelNames = Field([], description="Case labels that may differ within a cell and between its sides.")
    source: Line | None = Field(None, description="The tool whose figures to use, such as fio or iostat.")
    best_of: LabelName | None = Field(None, description="Take the baseline at its own best value of this label.")
    measured_apart: bool = Field(False, description="The sides are meant to be measured at different times.")


class Asked(_Details):
    """A question, of which a figure may leave any part open."""

    metric: MetricName | None = None
    by: LabelName | None = Field(None, description=_BY)
    baseline: LabelValue | None = Field(None, description=_BASELINE)
    where: dict[LabelName, LabelValue | LabelValues] = Field(
        {}, max_length=MAX_LABELS, description="Keep only what has this value, or one of these values, of each label."
    )
    claim: Claim | None = None


class ComparisonRequest(Asked, Scope):
    metric: MetricName
    by: LabelName = Field(description=_BY)
    baseline: LabelValue = Field(description=_BASELINE)

    model_config = examples({"study": "nightly", "metric": "iops", "by": "platform", "baseline": "native"})


WherePairs = list[Annotated[str, AfterValidator(_key_and_value)]]


def where_of(pairs: WherePairs) -> dict[str, list[str]]:
    where: dict[str, list[str]] = {}
    for pair in pairs:
        key, _, value = pair.partition("=")
        where.setdefault(key.strip().lower(), []).append(value)
    return where


class ComparisonQuery(_Details, Scope):
    """A `ComparisonRequest` as query parameters."""

    metric: MetricName
    by: LabelName = Field(description=_BY)
    baseline: LabelValue = Field(description=_BASELINE)
    where: WherePairs = Field([], description="KEY=VALUE. Repeat a key to allow several values.")
    overhead_under_percent: Percent | None = Field(None, description="A claim to judge.")

    def as_request(self) -> ComparisonRequest:
        where = where_of(self.where)
        percent = self.overhead_under_percent
        return ComparisonRequest.model_validate(
            self.model_dump(exclude={"overhead_under_percent"})
            | {"where": where, "claim": None if percent is None else {"overhead_under_percent": percent}}
        )
