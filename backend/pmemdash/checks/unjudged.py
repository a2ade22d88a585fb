"""Trials of a batch that are in no figure. A case must not pass by vanishing."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from pmemdash.analysis.documents import LeftOut, Side
from pmemdash.analysis.inputs import Evidence
from pmemdash.checks.schemas import CheckedCase


def unjudged_trials(
    batch: Evidence, left_out: Iterable[LeftOut], sides: Sequence[Side], ignored: Collection[str]
) -> Iterator[CheckedCase]:
    """`sides` are the batch's own, over all the metrics."""
    labels = {entry.trial_id: own for own, entry in batch.barred} | {one.id: one.labels for one in batch.trials}
    counted = {point.trial_id for side in sides for point in side.trials}
    case_labels = batch.case_labels - set(ignored)

    def matters(entry: LeftOut) -> bool:
        if entry.code in ("invalid", "cannot_combine") or entry.trial_id is None:
            return entry.code != "run_not_succeeded"  # which is an error already
        case = {item for item in labels[entry.trial_id].items() if item[0] in case_labels}
        return entry.trial_id not in counted and not any(case <= side.labels.items() for side in sides)

    return as_undecided(filter(matters, left_out))


def as_undecided(left_out: Iterable[LeftOut]) -> Iterator[CheckedCase]:
    reasons: dict[int, dict[str, None]] = {}
    for entry in left_out:
        reasons.setdefault(entry.run_number, {})[entry.reason] = None
    for number, own in reasons.items():
        sentence = f"Not all of run {number} could be judged. {' '.join(own)}"
        yield CheckedCase(name=f"run {number}", verdict="undecided", sentence=sentence)
