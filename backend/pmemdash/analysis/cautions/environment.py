"""Trials that differ in something other than what is compared."""

from collections.abc import Container, Iterator

from pmemdash.analysis.cautions.working import Working, trials_of
from pmemdash.analysis.documents import Cell, EnvironmentDifference, SidesDiff
from pmemdash.analysis.environments import HARDWARE, diff, expected_with, merged, title_of, values_by_key
from pmemdash.analysis.grouping import Group
from pmemdash.analysis.naming import is_virtual, listing
from pmemdash.metrics.records import Finding

_MOST_NAMED = 12


def diffs_of(work: Working) -> list[SidesDiff]:
    """One for each side, and more where its cases differ from the baseline in different ways."""
    found: dict[str, SidesDiff] = {}
    for cell, between in _diffs(work):
        if between.differences or between.expected or between.equal_count:
            said = repr((between.side, between.baseline, between.differences, between.expected))
            cases = found.setdefault(said, between).cases
            if cell.name not in cases:
                cases.append(cell.name)
    for between in found.values():
        if set(between.cases) == {cell.name for cell in work.table.cells if cell.side.name == between.side}:
            between.cases = []
    return list(found.values())


def _diffs(work: Working) -> Iterator[tuple[Cell, SidesDiff]]:
    for cell, pair in zip(work.table.cells, work.table.pairs, strict=True):
        own, other = (merged([trial.environment for trial in trials_of(group)]) for group in pair)
        let_differ = [one.label for one in cell.differences if one.kind in ("follows", "ignored")]
        # Job parameters are case labels, so the sides of a cell differ in one only when it is ignored.
        apart = work.grouping.ignored - {"source", *cell.side.varying, *cell.baseline_side.varying}
        for one in cell.differences:
            if one.label in apart and one.value and one.other_value:
                own, other = own | {one.label: one.value}, other | {one.label: one.other_value}
        between = diff(own, other, _Following(work, let_differ))
        yield cell, SidesDiff(**vars(between), side=cell.side.name, baseline=cell.baseline_side.name, cases=[])


class _Following:
    """What follows from the labels that differ, but not an ignored label itself."""

    def __init__(self, work: Working, labels: list[str]) -> None:
        self._expected, self._ignored = expected_with(work.question.by, *labels), work.grouping.ignored

    def __contains__(self, key: object) -> bool:
        return key in self._expected and key not in self._ignored


def _said_elsewhere(keys: Container[str]) -> frozenset[str]:
    """mixed_machines and mixed_builds are the findings for these, and for what comes with another machine."""
    following = (HARDWARE if "machine" in keys else frozenset()) | {"machine", "hypervisor_build"}
    return following | {"vulnerabilities"} if "mitigations" in keys else following


def environment_differs(work: Working) -> Iterator[Finding]:
    by_sides: dict[tuple[str, str], dict[str, None]] = {}
    for between in work.diffs:
        covered = _said_elsewhere({one.key for one in between.differences})
        for one in between.differences:
            if one.key not in covered and not _overlap(one):
                words = f"{one.title} ({one.value} against {one.other_value})"
                by_sides.setdefault((between.side, between.baseline), {})[words] = None
    for (side, baseline), phrases in by_sides.items():
        message = f"Besides what is compared, {side} differs from {baseline} in {listing(phrases, _MOST_NAMED)}."
        yield Finding("environment_differs", "warning", message)


def _overlap(one: EnvironmentDifference) -> bool:
    """Then it is a side that is mixed, which `environment_varies` says."""
    own, other = set(one.value.split(" / ")), set(one.other_value.split(" / "))
    return own <= other or other <= own


def environment_varies(work: Working) -> Iterator[Finding]:
    ignored = expected_with(*work.grouping.ignored)
    phrases: dict[str, None] = {}
    for group in work.grouping.groups:
        varying = {key: values for key, values in _values(group).items() if len(values) > 1}
        for key in varying.keys() - _said_elsewhere(varying):
            if key not in ignored:
                phrases[f"{title_of(key)} ({listing(varying[key])})"] = None
    if phrases:
        message = f"Trials that are averaged together differ in {listing(sorted(phrases), _MOST_NAMED)}."
        yield Finding("environment_varies", "warning", message)


def _values(group: Group) -> dict[str, list[str]]:
    return values_by_key(trial.environment for trial in trials_of(group))


def native_is_virtual(work: Working) -> Iterator[Finding]:
    """Only beside a virtual side: comparing two volumes inside one VM is fair."""
    found = {
        trial.environment.get("virtualization", "none")
        for cell, pair in zip(work.table.cells, work.table.pairs, strict=True)
        if is_virtual(cell.side.labels) != is_virtual(cell.baseline_side.labels)
        for trial in trials_of(*pair)
        if trial.labels.get("platform") == "native"
    }
    if hypervisors := sorted(found - {"none"}):
        message = f"The native side itself ran under a hypervisor ({listing(hypervisors)})."
        yield Finding("native_is_virtual", "warning", message)
