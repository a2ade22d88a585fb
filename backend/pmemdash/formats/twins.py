"""Finds the results that one folder holds twice, as when a tool wrote both its console and a JSON file."""

import math
from collections.abc import Sequence
from typing import TypeAlias

from pmemdash.formats.alignment import RunFile
from pmemdash.formats.base import Result
from pmemdash.metrics.records import Finding
from pmemdash.metrics.windows import overlap_s

Found: TypeAlias = tuple[RunFile, Result]
_Figures: TypeAlias = dict[tuple[str, frozenset[tuple[str, str]]], float]
WRITTEN_BY_PEOPLE = ("table", "json")
_ROUNDING = 0.02  # text keeps two or three digits
_EVIDENCE = 2  # different figures on which they agree


def without_twins(found: Sequence[Found]) -> tuple[list[Found], list[Finding]]:
    """Keeps the fuller of each pair, in the order given."""
    kept: dict[tuple[str, str | None, str | None], list[tuple[Found, _Figures]]] = {}
    dropped, findings = set(), []
    for file, result in sorted(found, key=lambda one: -len(one[1].measurements)):
        figures = {
            (one.metric, frozenset(one.labels.items())): one.value for one in result.measurements if not one.approximate
        }
        others = kept.setdefault((file.folder, file.target, result.case.get("workload")), [])
        candidates = () if file.parsed.format in WRITTEN_BY_PEOPLE else others
        twin = next((other for other, theirs in candidates if _same((file, result), figures, other, theirs)), None)
        if twin is None:
            others.append(((file, result), figures))
        else:
            dropped.add(id(result))
            message = f"{file.name} repeats a result that {twin[0].name} has too, so it counts once."
            findings.append(Finding("repeated_result", "info", message))
    return [one for one in found if id(one[1]) not in dropped], list(dict.fromkeys(findings))


def _same(one: Found, figures: _Figures, other: Found, theirs: _Figures) -> bool:
    (file, result), (other_file, other_result) = one, other
    if file is other_file or any(other_result.case.get(key, value) != value for key, value in result.case.items()):
        return False
    windows = result.window, other_result.window
    if windows[0] and windows[1] and windows[0].clock == windows[1].clock and overlap_s(windows[0], windows[1]) < 0:
        return False
    # Two files of one layout are rounded alike, so there any difference means another trial.
    tolerance = _ROUNDING if file.parsed.format != other_file.parsed.format or figures.keys() != theirs.keys() else 0
    agreed = set()
    for key, value in figures.items():
        if key in theirs:
            if not math.isclose(value, theirs[key], rel_tol=tolerance):
                return False
            agreed.add(value)
    return len(agreed - {0}) >= _EVIDENCE
