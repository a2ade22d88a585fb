"""Finds a scope's migrations, and picks one to stand for each side and case."""

import math
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.analysis import inputs
from pmemdash.analysis.migration.documents import MigrationChoice, MigrationReport, TimelineSide
from pmemdash.analysis.migration.tracks import Track
from pmemdash.analysis.naming import case_name, in_order, is_virtual, value_order
from pmemdash.analysis.pairing import varying_labels
from pmemdash.core.bulk import one_of
from pmemdash.metrics.labels import FOLLOWS_STORAGE, Labels
from pmemdash.results.models import Trial
from pmemdash.runs.models import Run
from pmemdash.runs.steps import UNFINISHED
from pmemdash.timelines.live import WAITING, live_migrations
from pmemdash.timelines.models import Timeline
from pmemdash.timelines.storage import load_tracks, report_of

Case = frozenset[tuple[str, str]]


@dataclass(eq=False)
class Candidate:
    run: Run
    labels: Labels
    report: MigrationReport
    tracks: Callable[[], list[Track]]
    is_comparable: bool = False
    is_live: bool = False

    @property
    def choice(self) -> MigrationChoice:
        run, report = self.run, self.report
        duration = report.value_of("migration_duration")
        return MigrationChoice(f"{run.number}:{report.id}", run.id, run.number, report.id, report.outcome, duration)


@dataclass(eq=False)
class Picked:
    side: TimelineSide
    candidate: Candidate
    case: Case  # what it shares with its baseline


def find_candidates(
    db: Session, evidence: inputs.Evidence, question: inputs.Question, *, all_: bool
) -> list[Candidate]:
    """Those that take part in no comparison are offered with `all_`, or when there is nothing else."""
    run_ids = list({trial.run_id for trial in evidence.trials} | {entry.run_id for _, entry in evidence.barred})
    comparable = {trial.id for trial in evidence.trials}
    rows = db.execute(
        select(Timeline, Run, Trial.labels)
        .join(Run, Run.id == Timeline.run_id)
        .outerjoin(Trial, Trial.id == Timeline.trial_id)
        .where(one_of(Timeline.run_id, run_ids))
        .order_by(Run.number, Timeline.id)
    )
    found = [
        Candidate(
            run, labels or run.labels, report_of(row), partial(load_tracks, db, row.id), row.trial_id in comparable
        )
        for row, run, labels in rows
    ]
    found += _live(db, list(set(run_ids) - {one.run.id for one in found}))
    found = [one for one in found if all(one.labels.get(key) in values for key, values in question.where.items())]
    if len(run_ids) > 1:
        found = [one for one in found if one.report.id != WAITING]
    return found if all_ else [one for one in found if one.is_comparable or one.is_live] or found


def _live(db: Session, run_ids: list[uuid.UUID]) -> list[Candidate]:
    going = select(Run).where(one_of(Run.id, run_ids), Run.status.in_(UNFINISHED)).order_by(Run.number)
    runs = [run for run in db.scalars(going) if run.migration]
    return [
        Candidate(run, run.launch_labels | run.user_labels, told.report, told.tracks.copy, is_live=True)
        for run in [run for run in runs if run.status != "queued"] or runs[:1]
        for told in live_migrations(db, run)
    ]


def pick_sides(
    candidates: Sequence[Candidate], question: inputs.Question, case_labels: frozenset[str], picks: Sequence[str]
) -> list[Picked]:
    by = question.by
    telling = (case_labels - set(question.ignore) - {"migration"}) | question.splits
    groups: dict[tuple[Case, int], list[Candidate]] = {}
    for one in candidates:
        case = frozenset(item for item in one.labels.items() if item[0] in telling)
        groups.setdefault((case, one.run.number if one.is_live else 0), []).append(one)

    finished = [case for case, live in groups if not live] or [case for case, _ in groups]
    sides = {dict(case).get(by) for case in finished}
    within = {label for side in sides for label in varying_labels(c for c in finished if dict(c).get(by) == side)}
    following = FOLLOWS_STORAGE - within if by == "storage" else frozenset()
    varying = (varying_labels(finished) - following) | {by}

    picked = []
    for (case, live), group in groups.items():
        one = next((one for one in group if one.choice.key in picks), None) or (group[-1] if live else _median(group))
        name = case_name(one.labels, varying & one.labels.keys(), virtual=is_virtual(one.labels))
        name = f"{name}, run {live}" if name and live and len(groups) > 1 else name or f"Run {one.run.number}"
        is_baseline = one.labels.get(by, "") == question.baseline
        choices = [other.choice for other in group]
        side = TimelineSide(
            name, one.labels, is_baseline, one.choice.key, one.run.id, one.run.number, one.report, choices
        )
        shared = frozenset(item for item in case if item[0] in varying - {by})
        picked.append(Picked(side, one, shared))
    order = [*in_order(varying - {by}), by]
    return sorted(
        picked,
        key=lambda one: (not one.side.is_baseline, [value_order(key, one.side.labels.get(key)) for key in order]),
    )


def _median(group: list[Candidate]) -> Candidate:
    """By duration. An average of several would smear the stall."""
    best = [one for one in group if one.is_comparable] or [one for one in group if one.report.throughput] or group
    timed = [one for one in best if one.choice.duration_s is not None] or best
    return sorted(timed, key=lambda one: one.choice.duration_s or math.inf)[(len(timed) - 1) // 2]
