"""An assembled trial to the subject of the rules."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pmemdash.analysis.validity.subject import Subject
from pmemdash.formats.alignment import RunFile, align
from pmemdash.formats.assembly import AssembledTrial, target_label
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Series, TimeAxis, Window
from pmemdash.metrics.windows import select


def subject_of(trial: AssembledTrial, run: Sequence[RunFile], with_role: Callable[[Labels], Labels] = dict) -> Subject:
    """What the files say. A launch, and what people entered, add to it."""
    series = [
        replace(one, labels=with_role(target_label(file, run) | one.labels))
        for file in trial.files
        for one in _within(file, trial.window, run)
    ]
    return Subject(
        labels=trial.details | trial.case,
        measurements=[replace(one, labels=with_role(one.labels)) for _, one in trial.measurements],
        series=series,
        window=trial.window,
        findings=list(trial.findings),
        facts={key: value for file in reversed(trial.files) for key, value in file.parsed.facts.items()},
        has_benchmark=any(file.parsed.results for file in trial.files),
    )


def _within(file: RunFile, window: Window | None, run: Sequence[RunFile]) -> Iterator[Series]:
    """A file whose clock cannot be lined up stays whole, as it does in the means."""
    alignment = align(file, window, run) if window else None
    if alignment is None:
        yield from file.parsed.series
        return
    kept = {axis: select(axis, alignment.window).samples for axis in {one.axis for one in file.parsed.series}}
    axes = {axis: TimeAxis(axis.seconds[samples], axis.clock) for axis, samples in kept.items()}
    for one in file.parsed.series:
        if kept[one.axis].any():
            yield replace(one, axis=axes[one.axis], values=one.values[kept[one.axis]])
