"""Turns the trials of one case into lines of points. The comparison engine gives every value."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from uuid import UUID

from pmemdash.analysis.cells import tabulate
from pmemdash.analysis.documents import LeftOut, Side, TrialPoint
from pmemdash.analysis.environments import diff, merged
from pmemdash.analysis.grouping import Group, group_samples
from pmemdash.analysis.history.documents import HistoryLine, HistoryPoint
from pmemdash.analysis.history.marks import MARKED
from pmemdash.analysis.inputs import Evidence, Question, Trial
from pmemdash.analysis.naming import case_name
from pmemdash.analysis.reduce import Key
from pmemdash.analysis.selection import metric_in, select
from pmemdash.analysis.sources import rank_sources
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.metric import Metric

# One upload may hold a year of nights.
_LONGEST_SITTING = timedelta(hours=6)


@dataclass(frozen=True, slots=True)
class Occasion:
    """When and with which others a trial was measured."""

    at: datetime | None
    batch: UUID
    study: str
    uploaded: bool
    in_progress: bool


@dataclass(slots=True)
class Line:
    source: str
    part: Labels
    points: list[HistoryPoint] = field(default_factory=list)
    undated: list[TrialPoint] = field(default_factory=list)

    @property
    def settled(self) -> list[HistoryPoint]:
        """The points that the band and the changes rest on."""
        return [point for point in self.points if not (point.bound or point.in_progress)]

    def describe(self) -> HistoryLine:
        name = ", ".join(filter(None, (self.source, case_name(self.part, self.part, virtual=False))))
        return HistoryLine(self.source, self.part, name, len(self.points))


@dataclass(slots=True)
class Lines:
    """All that a case has of one metric."""

    metric: Metric
    lines: list[Line]  # the most telling first
    left_out: list[LeftOut]


def question_for(metric: str) -> Question:
    """Each source is a side, so that no two are ever averaged."""
    return Question(metric, by="source", baseline="")


def draw_lines(evidence: Evidence, occasions: Mapping[UUID, Occasion], metric_name: str) -> Lines:
    metric, question = metric_in(evidence, metric_name), question_for(metric_name)
    lines: dict[tuple[str, Key], Line] = {}
    left_out = [entry for _, entry in evidence.barred]
    for at, trials in _sittings(evidence.trials, occasions):
        selection = select(Evidence(trials), question, metric)
        grouping = group_samples(selection, question, metric, frozenset())
        left_out += selection.left_out + grouping.left_out
        for group, side in tabulate(grouping, question, metric).sides.items():
            line = lines.setdefault((group.side, group.case), Line(group.side, dict(sorted(group.case))))
            if at is None:
                line.undated += side.trials
            else:
                line.points.append(_point(at, group, side, occasions))
    return Lines(metric, _ranked(list(lines.values())), left_out)


def _sittings(
    trials: Sequence[Trial], occasions: Mapping[UUID, Occasion]
) -> Iterator[tuple[datetime | None, list[Trial]]]:
    """The trials of each point, in order of time. Each undated trial stands alone."""
    dated = [(at, trial) for trial in trials if (at := occasions[trial.id].at)]
    sittings: list[tuple[datetime, list[Trial]]] = []
    latest: dict[UUID, tuple[datetime, list[Trial]]] = {}
    for at, trial in sorted(dated, key=lambda pair: pair[0]):
        own = occasions[trial.id]
        sitting = latest.get(own.batch)
        if sitting is None or _differ(trial, sitting[1][-1]) or (own.uploaded and at - sitting[0] > _LONGEST_SITTING):
            sitting = latest[own.batch] = (at, [])
            sittings.append(sitting)
        sitting[1].append(trial)
    yield from sittings
    yield from ((None, [trial]) for trial in trials if occasions[trial.id].at is None)


def _differ(one: Trial, other: Trial) -> bool:
    return any(entry.key in MARKED for entry in diff(one.environment, other.environment).differences)


def _point(at: datetime, group: Group, side: Side, occasions: Mapping[UUID, Occasion]) -> HistoryPoint:
    trials = [reading.sample.trial for reading in group.readings]
    first = occasions[trials[0].id]
    return HistoryPoint(
        at=at,
        batch=first.batch,
        study=first.study,
        value=side.value,
        bound=side.bound,
        in_progress=first.in_progress,
        side=side,
        warnings=list({warning.code: warning for trial in trials for warning in trial.warnings}.values()),
        environment=merged(trial.environment for trial in trials),
    )


def _ranked(lines: list[Line]) -> list[Line]:
    """A tool that is no longer used gives way to the one that is."""
    ends = [line.points[-1].at if line.points else None for line in lines]
    last = max(filter(None, ends), default=None)
    sources = rank_sources({line.source: len(line.points) for line in lines})

    def place(pair: tuple[datetime | None, Line]) -> tuple[bool, int, int, list[tuple[str, str]]]:
        end, line = pair
        return end != last, sources.index(line.source), len(line.part), list(line.part.items())

    return [line for _, line in sorted(zip(ends, lines, strict=True), key=place)]
