"""Finds each group's baseline."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from pmemdash.analysis.grouping import Group
from pmemdash.analysis.reduce import Key


@dataclass(slots=True)
class Pairing:
    pairs: list[tuple[Group, Group]]  # each with its baseline second
    unpaired: list[Group]
    split_by: set[str]


def pair_groups(groups: Sequence[Group], baseline: str) -> Pairing:
    cases: dict[Key, dict[str, list[Group]]] = {}
    for group in groups:
        cases.setdefault(group.case, {}).setdefault(group.side, []).append(group)
    pairs = [
        pair
        for sides in cases.values()
        for side, own in sides.items()
        if side != baseline
        for pair in _match(own, sides.get(baseline, []))
    ]
    paired = {group for pair in pairs for group in pair}

    swept = {label for sides in cases.values() for own in sides.values() for label in _settings(own)}
    following = {label for one, other in pairs for label, _ in one.setting ^ other.setting}
    split_by = varying_labels(group.case for group in groups) | swept | (_settings(groups) - following)
    return Pairing(pairs, [group for group in groups if group not in paired], split_by)


def pair_with_best(groups: Sequence[Group], baseline: str, label: str, *, lower_is_better: bool) -> Pairing:
    """Whatever a side's value of `label`, its baseline is the one with the best mean among the baseline's values."""

    def apart(group: Group) -> tuple[Key, Key]:
        own = frozenset(item for item in group.case if item[0] == label)
        return own, group.case - own

    def merit(group: Group) -> float:
        return fmean(reading.figure.value for reading in group.readings) * (-1 if lower_is_better else 1)

    rivals: dict[tuple[Key, Key], list[Group]] = {}
    others: dict[Key, list[Group]] = {}
    for group in groups:
        value, rest = apart(group)
        (
            rivals.setdefault((rest, group.setting), []) if group.side == baseline else others.setdefault(value, [])
        ).append(group)
    best = [max(own, key=merit) for own in rivals.values()]

    pairs = []
    for value, own in others.items():
        stand_ins = {replace(group, case=apart(group)[1] | value): group for group in best}
        pairs += [(group, stand_ins[other]) for group, other in pair_groups([*own, *stand_ins], baseline).pairs]
    paired = {group for pair in pairs for group in pair}
    unpaired = [group for group in groups if group not in paired and (group.side != baseline or group in best)]
    return Pairing(pairs, unpaired, pair_groups(groups, baseline).split_by)


def _match(own: list[Group], baselines: list[Group]) -> Iterator[tuple[Group, Group]]:
    """A setting follows from the side only where each side has one value of it. Any other must be equal."""
    if not own or not baselines:
        return
    swept, swept_in_baseline = _settings(own), _settings(baselines)
    labels = swept & swept_in_baseline or swept | swept_in_baseline
    if not labels:
        yield own[0], baselines[0]
        return
    buckets: dict[Key, tuple[list[Group], list[Group]]] = {}
    for place, groups in enumerate((own, baselines)):
        for group in groups:
            key = frozenset(item for item in group.setting if item[0] in labels)
            buckets.setdefault(key, ([], []))[place].append(group)
    for bucket in buckets.values():
        yield from _match(*bucket)


def _settings(groups: Iterable[Group]) -> set[str]:
    return varying_labels(group.setting for group in groups)


def varying_labels(keys: Iterable[Key]) -> set[str]:
    """The labels that have several values, or that only some of the keys have."""
    distinct = set(keys)
    if len(distinct) < 2:
        return set()
    return {label for label, _ in frozenset.union(*distinct) - frozenset.intersection(*distinct)}


def nearest(group: Group, groups: Sequence[Group], baseline: str) -> Group | None:
    """The first of the groups on the other side that differ in the fewest labels."""

    def distance(other: Group) -> tuple[int, int]:
        return len(dict(group.case ^ other.case)), len(dict(group.setting ^ other.setting))

    others = (other for other in groups if (other.side == baseline) != (group.side == baseline))
    return min(others, key=distance, default=None)
