"""Sets and removes labels on many runs, through the code that edits one."""

import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.analysis.naming import listing
from pmemdash.audit.notes import note
from pmemdash.core.bulk import one_of
from pmemdash.core.errors import Invalid
from pmemdash.figures.models import Figure
from pmemdash.metrics.labels import MAX_LABELS, Labels
from pmemdash.results.models import Trial
from pmemdash.runs.labels import refuse_part_labels
from pmemdash.runs.models import Run
from pmemdash.runs.service import relabel
from pmemdash.search.schemas import BulkOut, RelabelIn
from pmemdash.search.selection import named, select_runs


def bulk_relabel(db: Session, spec: RelabelIn, *, apply: bool) -> BulkOut:
    refuse_part_labels(spec.set)
    runs = select_runs(db, spec, lock=apply)
    trials = defaultdict(list)
    of_runs = select(Trial).where(one_of(Trial.run_id, [run.id for run in runs]))
    for trial in db.scalars(of_runs.order_by(Trial.position)):
        trials[trial.run_id].append(trial)

    changes = {run: labels for run in runs if (labels := _labels_after(run, spec)) != run.user_labels}
    notes = [*_notes(spec, runs, trials), *_figure_notes(db, spec, runs)]
    answer = BulkOut(run_count=len(runs), changed_count=len(changes), notes=notes)
    if apply:
        for run, labels in changes.items():
            run.user_labels = labels
            relabel(db, run, trials[run.id])
        _record(db, spec, list(changes))
    return answer


def _record(db: Session, spec: RelabelIn, runs: Sequence[Run]) -> None:
    numbers = [run.number for run in runs]
    edits = {"set": [f"{key}={value}" for key, value in spec.set.items()], "removed": spec.remove}
    told = "; ".join(f"{verb} {listing(labels)}" for verb, labels in edits.items() if labels)
    details = {name: ", ".join(items) for name, items in (edits | {"runs": list(map(str, numbers))}).items() if items}
    summary = f"relabelled {named(numbers) if numbers else 'no run'}: {told}"
    note(db, summary, details=details, concerns=[run.id for run in runs])


def _labels_after(run: Run, spec: RelabelIn) -> Labels:
    labels = {key: value for key, value in (run.user_labels | spec.set).items() if key not in spec.remove}
    if len(labels) > MAX_LABELS:
        raise Invalid(f"Run {run.number} would have {len(labels)} labels, and the limit is {MAX_LABELS}. Remove some.")
    return labels


def _figure_notes(db: Session, spec: RelabelIn, runs: Sequence[Run]) -> Iterator[str]:
    for key in spec.remove:
        studies = {run.study_id: run.study.name for run in runs if key in run.user_labels}
        of_studies = select(Figure).where(one_of(Figure.study_id, list(studies)))
        for figure in db.scalars(of_studies.order_by(Figure.study_id, Figure.position)):
            asked, name = figure.spec, f'The figure "{figure.title}" of {studies[figure.study_id]}'
            used = [asked.get(field) for field in ("best_of", "x", "y")]
            used += (label for field in ("where", "across", "ignore") for label in asked.get(field) or ())
            if asked.get("by") == key:
                yield f"{name} compares by {key}, so a trial without it is on no side."
            elif key in used:
                yield f"{name} uses {key}, so it may change."


def _notes(spec: RelabelIn, runs: Sequence[Run], trials: Mapping[uuid.UUID, list[Trial]]) -> Iterator[str]:
    def recorded(run: Run, key: str) -> set[str]:
        sets = [trial.parsed_labels | run.launch_labels for trial in trials[run.id]] or [run.launch_labels]
        return {labels[key] for labels in sets if key in labels}

    for key, value in spec.set.items():
        if others := [run.number for run in runs if recorded(run, key) - {value}]:
            yield f"{key}={value} overrides what the files or the launch say, in {named(others)}."
    for key in spec.remove:
        if keeping := [run.number for run in runs if recorded(run, key)]:
            yield f"The files or the launch give {key}, so their value stays in {named(keeping)}."
    for key in (*spec.set, *spec.remove):
        own = [
            run.number
            for run in runs
            if any(key in one.user_labels and one.user_labels[key] != spec.set.get(key) for one in trials[run.id])
        ]
        if own:
            yield f"A trial with a label {key} of its own keeps it, in {named(own)}."
