"""What the comparison engine is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from pmemdash.analysis.documents import LeftOut, LeftOutCode
from pmemdash.metrics.labels import CASE_LABELS, PART_LABELS, Labels
from pmemdash.metrics.records import Finding, Measurement


@dataclass(frozen=True, slots=True)
class Question:
    """A comparison to make. Label values have their one spelling already."""

    metric: str
    by: str
    baseline: str
    across: Sequence[str] = ()
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ignore: Sequence[str] = ()
    source: str | None = None
    overhead_under_percent: float | None = None
    best_of: str | None = None
    measured_apart: bool = False

    @property
    def splits(self) -> frozenset[str]:
        """The labels that it splits on by name."""
        return frozenset((self.by, *self.across, *([self.best_of] if self.best_of else ())))

    @property
    def part_splits(self) -> frozenset[str]:
        return self.splits & PART_LABELS


@dataclass(slots=True, eq=False)
class Trial:
    """A trial that may be compared, with its measurements of the metric in question."""

    id: UUID
    run_id: UUID
    run_number: int
    labels: Labels
    measurements: list[Measurement] = field(default_factory=list)
    case_keys: Sequence[str] = ()
    warnings: Sequence[Finding] = ()
    environment: Mapping[str, str] = field(default_factory=dict)  # in force; trials may share one object
    measured_at: datetime | None = None
    batch: UUID | None = None
    planned: bool = False  # its batch is an execution of a plan
    study_id: UUID | None = None

    def left_out(self, code: LeftOutCode, reason: str) -> LeftOut:
        return LeftOut(self.run_id, self.run_number, self.id, code, reason)


@dataclass(slots=True)
class Evidence:
    """All that a scope holds about one metric. The engine changes none of it."""

    trials: list[Trial]
    barred: list[tuple[Labels, LeftOut]] = field(default_factory=list)  # what may not be compared, with its labels
    other_metrics: Sequence[str] = ()  # needed only when no trial has the metric

    @property
    def case_labels(self) -> frozenset[str]:
        return CASE_LABELS.union(*(trial.case_keys for trial in self.trials))
