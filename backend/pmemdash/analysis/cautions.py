"""Findings on a comparison: what a reader should know before trusting its figures."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pmemdash.analysis.cells import Table
from pmemdash.analysis.documents import LeftOut, LeftOutCode, Side
from pmemdash.analysis.grouping import Group, Grouping
from pmemdash.analysis.inputs import Question, Trial
from pmemdash.analysis.naming import count, in_order, listing, sorted_values
from pmemdash.analysis.reduce import one_for_each_target
from pmemdash.analysis.selection import Selection
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Finding


@dataclass(frozen=True, slots=True)
class Working:
    """The stages of one comparison."""

    question: Question
    metric: Metric
    selection: Selection
    grouping: Grouping
    table: Table

    @property
    def left_out(self) -> list[LeftOut]:
        entries = (*self.selection.left_out, *self.grouping.left_out)
        unique = {(entry.run_id, entry.trial_id, entry.code): entry for entry in entries}
        return sorted(unique.values(), key=lambda entry: entry.run_number)


def _values(label: str, *sides: Side) -> set[str]:
    return {value for side in sides for value in side.varying.get(label, [side.labels.get(label)]) if value}


def _mixed(work: Working, label: str, *, between_sides: bool) -> str:
    """The values of a label that meet within a side, or within a cell."""
    sets = [_values(label, side) for side in work.table.sides.values()]
    if between_sides and label != work.question.by:
        sets += [_values(label, cell.side, cell.baseline_side) for cell in work.table.cells]
    return listing(sorted_values(label, {value for values in sets if len(values) > 1 for value in values}))


def _runs(numbers: set[int]) -> str:
    return f"run{'s' if len(numbers) > 1 else ''} {listing(map(str, sorted(numbers)))}"


def _different_sources(work: Working) -> Iterator[Finding]:
    sources = work.selection.sources
    if len(set(sources.values())) > 1:
        advice = "They are compared, as asked." if "source" in work.grouping.ignored else "To mix them, ignore source."
        tools = listing(f"{side} has {source}" for side, source in sorted(sources.items()))
        message = f"The sides share no source: {tools}. Tools do not count alike. {advice}"
        yield Finding("different_sources", "warning", message)


def _share_a_route(work: Working) -> bool:
    """Migrations between the same two hosts use both machines, whichever they start from."""
    samples = (one.sample for group in work.grouping.groups for one in group.readings)
    routes = {frozenset(map(sample.trial.labels.get, ("from_host", "to_host"))) for sample in samples}
    return len(routes) == 1 and None not in routes.pop()


def _mixed_machines(work: Working) -> Iterator[Finding]:
    if (machines := _mixed(work, "machine", between_sides=True)) and not _share_a_route(work):
        message = (
            f"A cell has trials from different machines ({machines}), so the hardware may explain a difference. "
            "Filter on machine, or compare across it."
        )
        yield Finding("mixed_machines", "warning", message)


def _mixed_builds(work: Working) -> Iterator[Finding]:
    # Two platforms cannot have the same build.
    if builds := _mixed(work, "build", between_sides=work.question.by != "platform"):
        message = f"A cell has trials from different builds ({builds}). Filter on build, or compare across it."
        yield Finding("mixed_builds", "warning", message)


def _mixed_databases(work: Working) -> Iterator[Finding]:
    if names := _mixed(work, "existing_database", between_sides=False):
        message = (
            f"Trials on different existing databases ({names}) are averaged together. "
            "Filter on existing_database, or compare across it."
        )
        yield Finding("mixed_databases", "warning", message)


def _trial_warnings(work: Working) -> Iterator[Finding]:
    """What is said of a trial is said of every figure that it is in."""
    warned: dict[str, dict[Trial, str]] = {}
    for sample in (one.sample for group in work.grouping.groups for one in group.readings):
        for warning in sample.trial.warnings:
            if warning.source in (None, sample.labels.get("source")):
                warned.setdefault(warning.code, {}).setdefault(sample.trial, warning.message)
    for code, messages in warned.items():
        runs = _runs({trial.run_number for trial in messages})
        such_as = ", such as" if len(set(messages.values())) > 1 else ""
        message = f"The figures include {count(len(messages), 'trial')} with a warning, in {runs}{such_as}: "
        yield Finding(code, "warning", message + next(iter(messages.values())))


def _percentiles_omit_submission(work: Working) -> Iterator[Finding]:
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


def _overlap_unknown(work: Working) -> Iterator[Finding]:
    runs: dict[str, set[int]] = {}
    for sample in work.selection.samples:
        for doubt in sample.doubts:
            runs.setdefault(doubt, set()).add(sample.trial.run_number)
    for doubt, numbers in runs.items():
        message = f"In {_runs(numbers)}, {doubt}. Name only devices that do not overlap, in roles and in filters."
        yield Finding("overlap_unknown", "warning", message)


def _mixed_roles(work: Working) -> Iterator[Finding]:
    def has_roles(*groups: Group) -> set[bool]:
        return {"role" in one.sample.parts[0].labels for group in groups for one in group.readings}

    if any(len(has_roles(*pair)) > 1 for pair in work.table.pairs):
        message = (
            "Some trials count only their devices with a role, while others have no roles and count every disk. "
            "Give all the runs roles."
        )
        yield Finding("mixed_roles", "warning", message)


def _ignored_labels(work: Working) -> Iterator[Finding]:
    averaged = {label for side in work.table.sides.values() for label in side.varying} & work.grouping.ignored
    if averaged:
        message = f"Trials that differ in {listing(in_order(averaged))} are averaged together, as asked."
        yield Finding("ignored_labels", "warning", message)
    for label in in_order(work.grouping.not_ignored):
        message = f"{label} cannot be ignored, since it tells the figures of one trial apart. Filter on it instead."
        yield Finding("not_ignored", "info", message)


def _best_baseline(work: Working) -> Iterator[Finding]:
    if (label := work.question.best_of) and work.table.cells:
        own = [side for group, side in work.table.sides.items() if group.side == work.question.baseline]
        tried = sorted_values(label, _values(label, *own))
        message = f"The baseline has no two values of {label} to choose from."
        if len(tried) > 1:
            chosen = listing(sorted_values(label, _values(label, *(cell.baseline_side for cell in work.table.cells))))
            message = f"The baseline is taken at its best {label}: {chosen}, of {listing(tried, most=12)}."
        yield Finding("best_baseline", "info", message)


def _parts_stay_split(work: Working) -> Iterator[Finding]:
    if labels := work.grouping.stayed_split:
        why = (
            "Percentiles merge only through histograms (fio's json+)"
            if work.metric.combine == "percentile"
            else f"The parts of {work.metric.name} cannot be combined"
        )
        yield Finding("parts_stay_split", "info", f"{why}, so cells stay split on {listing(in_order(labels))}.")


def _worst_vm(work: Working) -> Iterator[Finding]:
    readings = (one for group in work.grouping.groups for one in group.readings)
    if work.metric.percentile and any(one.figure.bound and one_for_each_target(one.sample.parts) for one in readings):
        message = (
            "The percentiles of VMs that ran together merge only through histograms. Where there are none, the figure "
            "is the worst VM's, as an upper bound. Compare across target to see each."
        )
        yield Finding("worst_vm", "info", message)


def _unknown_labels(work: Working) -> Iterator[Finding]:
    sides = work.table.sides.values()
    for label in work.question.across if sides else ():
        if not any(label in side.labels for side in sides):
            yield Finding("unknown_label", "warning", f"No figure has the label {label}, so it splits nothing.")


def _trials_left_out(work: Working) -> Iterator[Finding]:
    """Trials that have the metric and that nobody excluded, and that are still missing from the figures."""
    causes: dict[LeftOutCode, str] = {
        "no_source": "the metric comes from another source",
        "no_label": f"the label {work.question.by} is missing",
        "cannot_combine": "the figures cannot be combined",
    }
    left_out = work.left_out
    for code, cause in causes.items():
        if entries := [entry for entry in left_out if entry.code == code]:
            runs = _runs({entry.run_number for entry in entries})
            message = f"The figures leave out {count(len(entries), 'trial')}, in {runs}: {cause}."
            yield Finding("trials_left_out", "warning", message)


_RULES: tuple[Callable[[Working], Iterator[Finding]], ...] = (
    _different_sources,
    _overlap_unknown,
    _mixed_roles,
    _mixed_machines,
    _mixed_builds,
    _mixed_databases,
    _trial_warnings,
    _percentiles_omit_submission,
    _trials_left_out,
    _ignored_labels,
    _best_baseline,
    _unknown_labels,
    _parts_stay_split,
    _worst_vm,
)


def find_cautions(work: Working) -> list[Finding]:
    return [finding for rule in _RULES for finding in rule(work)]
