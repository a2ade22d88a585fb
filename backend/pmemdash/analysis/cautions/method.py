"""How the figures were worked out, and what they leave out."""

from collections.abc import Iterator

from pmemdash.analysis.cautions.working import Working, name_runs, values_of
from pmemdash.analysis.documents import LeftOutCode
from pmemdash.analysis.naming import count, in_order, listing, sorted_values
from pmemdash.analysis.reduce import one_for_each_target
from pmemdash.metrics.records import Finding


def percentiles_omit_submission(work: Working) -> Iterator[Finding]:
    """On memory, an asynchronous engine does the whole request while it submits it."""
    if not work.metric.name.startswith("latency_p"):
        return
    for labels in (sample.labels for sample in work.selection.samples):
        if labels.get("engine") in ("libaio", "io_uring") and labels.get("storage") in ("pmem", "ram", "cxl"):
            message = (
                f"fio's percentiles are of completion latency. With {labels['engine']} on memory, most of the time is "
                f"spent in submission, which they leave out. Compare total_{work.metric.name} instead."
            )
            yield Finding("percentiles_omit_submission", "warning", message)
            return


def overlap_unknown(work: Working) -> Iterator[Finding]:
    runs: dict[str, set[int]] = {}
    for sample in work.selection.samples:
        for doubt in sample.doubts:
            runs.setdefault(doubt, set()).add(sample.trial.run_number)
    for doubt, numbers in runs.items():
        message = f"In {name_runs(numbers)}, {doubt}."
        yield Finding("overlap_unknown", "warning", message)


def best_baseline(work: Working) -> Iterator[Finding]:
    if (label := work.question.best_of) and work.table.cells:
        own = [side for group, side in work.table.sides.items() if group.side == work.question.baseline]
        tried = sorted_values(label, values_of(label, *own))
        message = f"The baseline has no two values of {label} to choose from."
        if len(tried) > 1:
            chosen = listing(sorted_values(label, values_of(label, *(cell.baseline_side for cell in work.table.cells))))
            message = f"The baseline is taken at its best {label}: {chosen}, of {listing(tried, most=12)}."
        yield Finding("best_baseline", "info", message)


def parts_stay_split(work: Working) -> Iterator[Finding]:
    if labels := work.grouping.stayed_split:
        why = (
            "Percentiles merge only through histograms (fio's json+)"
            if work.metric.combine == "percentile"
            else f"The parts of {work.metric.name} cannot be combined"
        )
        yield Finding("parts_stay_split", "info", f"{why}, so cells stay split on {listing(in_order(labels))}.")


def worst_vm(work: Working) -> Iterator[Finding]:
    readings = (one for group in work.grouping.groups for one in group.readings)
    if work.metric.percentile and any(one.figure.bound and one_for_each_target(one.sample.parts) for one in readings):
        message = (
            "The percentiles of VMs that ran together merge only through histograms. Where there are none, the figure "
            "is the worst VM's, as an upper bound."
        )
        yield Finding("worst_vm", "info", message)


def unknown_labels(work: Working) -> Iterator[Finding]:
    sides = work.table.sides.values()
    for label in work.question.across if sides else ():
        if not any(label in side.labels for side in sides):
            yield Finding("unknown_label", "warning", f"No figure has the label {label}, so it splits nothing.")


def trials_left_out(work: Working) -> Iterator[Finding]:
    """Trials that have the metric and that nobody excluded, and that are still missing from the figures."""
    causes: dict[LeftOutCode, str] = {
        "no_source": "the metric comes from another source",
        "no_label": f"the label {work.question.by} is missing",
        "cannot_combine": "the figures cannot be combined",
    }
    left_out = work.left_out
    for code, cause in causes.items():
        if entries := [entry for entry in left_out if entry.code == code]:
            runs = name_runs({entry.run_number for entry in entries})
            message = f"The figures leave out {count(len(entries), 'trial')}, in {runs}: {cause}."
            yield Finding("trials_left_out", "warning", message)
