"""Trials that do not belong together."""

from collections.abc import Iterator

from pmemdash.analysis.cautions.working import Working, values_of
from pmemdash.analysis.grouping import Group
from pmemdash.analysis.naming import in_order, is_virtual, listing, sorted_values
from pmemdash.metrics.records import Finding


def _mixed(work: Working, label: str, *, between_sides: bool) -> str:
    """The values of a label that meet within a side, or within a cell."""
    sets = [values_of(label, side) for side in work.table.sides.values()]
    if between_sides and label != work.question.by:
        sets += [values_of(label, cell.side, cell.baseline_side) for cell in work.table.cells]
    return listing(sorted_values(label, {value for values in sets if len(values) > 1 for value in values}))


def different_sources(work: Working) -> Iterator[Finding]:
    sources = work.selection.sources
    if len(set(sources.values())) > 1:
        advice = "They are compared, as asked." if "source" in work.grouping.ignored else "To mix them, ignore source."
        tools = listing(f"{side} has {source}" for side, source in sorted(sources.items()))
        message = f"The sides share no source: {tools}. {advice}"
        yield Finding("different_sources", "warning", message)


def _share_a_route(work: Working) -> bool:
    """Migrations between the same two hosts use both machines, whichever they start from."""
    samples = (one.sample for group in work.grouping.groups for one in group.readings)
    routes = {frozenset(map(sample.trial.labels.get, ("from_host", "to_host"))) for sample in samples}
    return len(routes) == 1 and None not in routes.pop()


def mixed_machines(work: Working) -> Iterator[Finding]:
    if (machines := _mixed(work, "machine", between_sides=True)) and not _share_a_route(work):
        message = f"A cell has trials from different machines ({machines})."
        for cell in work.table.cells:
            sides = (cell.side, cell.baseline_side)
            own, other = (values_of("machine", side) for side in sides)
            if is_virtual(cell.side.labels) != is_virtual(cell.baseline_side.labels) and own and other and own != other:
                message = f"Native and virtual ran on different machines ({machines})."
        yield Finding("mixed_machines", "warning", message)


def mixed_builds(work: Working) -> Iterator[Finding]:
    # Two platforms cannot have the same build.
    if builds := _mixed(work, "build", between_sides=work.question.by != "platform"):
        message = f"A cell has trials from different builds ({builds})."
        yield Finding("mixed_builds", "warning", message)


def mixed_databases(work: Working) -> Iterator[Finding]:
    if names := _mixed(work, "existing_database", between_sides=False):
        message = f"Trials on different existing databases ({names}) are averaged together."
        yield Finding("mixed_databases", "warning", message)


def mixed_roles(work: Working) -> Iterator[Finding]:
    def has_roles(*groups: Group) -> set[bool]:
        return {"role" in one.sample.parts[0].labels for group in groups for one in group.readings}

    if any(len(has_roles(*pair)) > 1 for pair in work.table.pairs):
        message = "Some trials count only their devices with a role, while others have no roles and count every disk."
        yield Finding("mixed_roles", "warning", message)


def ignored_labels(work: Working) -> Iterator[Finding]:
    averaged = {label for side in work.table.sides.values() for label in side.varying} & work.grouping.ignored
    if averaged:
        message = f"Trials that differ in {listing(in_order(averaged))} are averaged together, as asked."
        yield Finding("ignored_labels", "warning", message)
    for label in in_order(work.grouping.not_ignored):
        message = f"{label} cannot be ignored, since it tells the figures of one trial apart."
        yield Finding("not_ignored", "info", message)
