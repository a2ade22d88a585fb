"""What the rules look at."""

from dataclasses import dataclass, field

from pmemdash.analysis.cells import Table
from pmemdash.analysis.documents import LeftOut, Side, SidesDiff
from pmemdash.analysis.grouping import Group, Grouping
from pmemdash.analysis.inputs import Question, Trial
from pmemdash.analysis.naming import listing
from pmemdash.analysis.selection import Selection
from pmemdash.metrics.metric import Metric


@dataclass(frozen=True, slots=True)
class Working:
    """The stages of one comparison."""

    question: Question
    metric: Metric
    selection: Selection
    grouping: Grouping
    table: Table
    diffs: list[SidesDiff] = field(default_factory=list)  # of the environments

    @property
    def left_out(self) -> list[LeftOut]:
        entries = (*self.selection.left_out, *self.grouping.left_out)
        unique = {(entry.run_id, entry.trial_id, entry.code): entry for entry in entries}
        return sorted(unique.values(), key=lambda entry: entry.run_number)


def name_runs(numbers: set[int]) -> str:
    return f"run{'s' if len(numbers) > 1 else ''} {listing(map(str, sorted(numbers)))}"


def values_of(label: str, *sides: Side) -> set[str]:
    return {value for side in sides for value in side.varying.get(label, [side.labels.get(label)]) if value}


def trials_of(*groups: Group) -> list[Trial]:
    return [reading.sample.trial for group in groups for reading in group.readings]
