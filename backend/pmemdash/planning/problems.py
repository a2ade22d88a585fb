"""What is wrong with a plan, and where."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pmemdash.core.errors import Invalid

Path = tuple[str | int, ...]
Fault = tuple[Path, str]
_TOLD = 5
_LISTED = 30


@dataclass(frozen=True, order=True)
class Problem:
    line: int
    column: int
    path: str
    message: str

    def __str__(self) -> str:
        return f"Line {self.line}, column {self.column}: {self.message}"


class BadPlan(Invalid):
    code = "bad_plan"

    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = sorted(set(problems))
        more = [f"And {len(self.problems) - _TOLD} more."] if len(self.problems) > _TOLD else []
        fields = {problem.path or "plan": str(problem) for problem in self.problems}
        super().__init__(" ".join([*map(str, self.problems[:_TOLD]), *more]), fields=fields)


def dotted(path: Path) -> str:
    return ".".join(map(str, path))


def closest(word: str, known: Iterable[str]) -> str | None:
    spellings = {name.lower(): name for name in known}
    return next((spellings[match] for match in difflib.get_close_matches(word.lower(), spellings, n=1)), None)


def suggest(word: str, known: Iterable[str]) -> str:
    """What to write in place of a word that is not among those known."""
    names = list(dict.fromkeys(known))
    if close := closest(word, names):
        return f"Did you mean {close}?"
    rest = ", ..." if len(names) > _LISTED else "."
    return f"Pick from: {', '.join(names[:_LISTED])}{rest}" if names else "There is none to pick from."
