"""What changed in the environment along a history."""

from collections.abc import Iterator, Sequence

from pmemdash.analysis.documents import EnvironmentDiff
from pmemdash.analysis.environments import diff, title_of
from pmemdash.analysis.history.documents import EnvironmentMark, HistoryPoint

MARKED = ("hypervisor_build", "kernel", "bios_version", "bios_profile")
_REACH = 3  # points on each side of a change, since the detector may place it a point or two off


def find_marks(points: Sequence[HistoryPoint]) -> Iterator[EnvironmentMark]:
    """A point that does not record a key is passed over: unknown is not different."""
    known: dict[str, str] = {}
    for point in points:
        for key in MARKED:
            if now := point.environment.get(key):
                if (before := known.get(key, now)) != now:
                    sentence = f"The {title_of(key)} changed from {before} to {now}."
                    yield EnvironmentMark(point.at, key, before, now, sentence)
                known[key] = now


def diff_around(points: Sequence[HistoryPoint], index: int) -> EnvironmentDiff:
    """After a change against before it. For each key, the nearest points that differ in it speak."""
    before: dict[str, str] = {}
    after: dict[str, str] = {}
    for step in range(_REACH):
        differing = {one.key for one in diff(after, before).differences}
        for side, place in ((before, max(index - 1 - step, 0)), (after, min(index + step, len(points) - 1))):
            side |= {key: value for key, value in points[place].environment.items() if key not in differing}
    return diff(after, before)
