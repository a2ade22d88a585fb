"""Reading a tool's console output line by line."""

import re
from collections.abc import Callable, Iterator, Mapping

from pmemdash.formats.source import Source

NUMBER = r"(?<![\d.,])(\d{1,20}(?:\.\d{1,12})?)(?![.,]?\d)"
WHOLE = r"(?<![\d.,])(\d{1,18})(?![.,]?\d)"
MAX_LINE = 2000


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.ASCII)


def signature(*signs: str) -> Callable[[str], bool]:
    """Tells whether a text holds any of these lower-case patterns. Each starts with plain words, to be found fast."""
    compiled = [re.compile(sign) for sign in signs]

    def recognises(text: str) -> bool:
        lowered = text.lower()
        return any(sign.search(lowered) for sign in compiled)

    return recognises


def squeeze(line: str) -> str:
    """A line with one space for each run of blanks."""
    return " ".join(line[:MAX_LINE].split())


def lines(source: Source) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, squeezed, each with its number."""
    for first, text in source.chunks():
        for number, line in enumerate(text.split("\n"), first):
            if line := squeeze(line):
                yield number, line


def find_field(line: str, fields: Mapping[str, re.Pattern[str]]) -> tuple[str, str] | None:
    """The name of the first pattern that the line holds, and the text of its first group."""
    for name, field in fields.items():
        if match := field.search(line):
            return name, match[1]
    return None
