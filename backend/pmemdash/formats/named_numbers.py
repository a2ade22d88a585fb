"""Any text, of which the hint `numbers` says where the figures stand."""

import re

from pmemdash.formats.base import Parsed, ParseError, Result
from pmemdash.formats.lines import lines
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.records import Measurement

SOURCE = "command"
# A number that goes on, as in 1,5 or 1.2.3 or 1 234, is not read in part.
_NUMBER = (
    r"[\s:=]*([-+]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:[eE][-+]?\d{1,2})?)(?![.,]?\d)"
    + r"(?![ '_\xa0\u202f]\d{3}(?!\d))"
)


def _read(source: Source, parsed: Parsed) -> None:
    rules = source.hints.numbers
    if not rules:
        raise ParseError("this format needs the hint numbers, which says where its figures stand")
    patterns = [re.compile(r"(?<!\w)" + r"\s*".join(map(re.escape, rule.after.split())) + _NUMBER) for rule in rules]
    found: dict[int, float] = {}
    for _, line in lines(source):
        for place, pattern in enumerate(patterns):
            if matches := pattern.findall(line):
                found[place] = float(matches[-1].replace(",", ""))
    missing = [f"no number follows {rule.after!r}" for place, rule in enumerate(rules) if place not in found]
    if not found:
        raise ParseError(missing[0])
    for cause in missing:
        source.warn(f"A figure is missing: {cause}.")
    figures = [
        Measurement(rule.metric, found[place] * rule.printed_in.scale, {"source": SOURCE}, unit=rule.printed_in.base)
        for place, rule in enumerate(rules)
        if place in found
    ]
    parsed.results.append(Result("0", {}, figures))


PARSER = Parser("numbers", 1, lambda text: False, _read)
