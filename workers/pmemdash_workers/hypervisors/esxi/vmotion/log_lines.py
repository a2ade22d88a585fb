"""Picks one migration's lines out of the logs, in which migrations interleave. Pure."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pmemdash.formats.migrations.esxi_lines import read_line


@dataclass(frozen=True)
class Line:
    at: float  # on this machine's clock
    text: str


@dataclass(frozen=True)
class Span:
    start: float
    end: float
    error_s: float  # of a line's time

    def distance(self, line: Line) -> float:
        return max(self.start - line.at, line.at - self.end, 0)


def ids_begun(lines: Iterable[Line], span: Span) -> list[str]:
    """Of the migrations that first show in the span, the likeliest first."""
    first: dict[str, Line] = {}
    for line in sorted(lines, key=lambda line: line.at):
        if found := _id_in(line.text):
            first.setdefault(found, line)
    near = [found for found, line in first.items() if span.distance(line) <= span.error_s]
    return sorted(near, key=lambda found: span.distance(first[found]))


def naming(lines: Iterable[Line], log_id: str) -> list[Line]:
    """For a host's logs."""
    pattern = re.compile(rf"(?<!\d){log_id}(?!\d)")
    return sorted((line for line in lines if pattern.search(line.text)), key=lambda line: line.at)


def following(lines: Iterable[Line], log_id: str, span: Span) -> Iterator[Line]:
    """For a vmware.log, where few lines have the id. Snapshots log the same stuns, so the end counts too."""
    current = None
    for line in lines:
        current = _id_in(line.text) or current
        if current == log_id and span.distance(line) <= span.error_s:
            yield line


def side_of(lines: Iterable[Line]) -> str:
    """Each side writes a vmware.log of its own, and both end up in the VM's folder."""
    sides = (said.side for line in lines if (said := read_line(line.text)))
    return next(filter(None, sides), "destination")


def _id_in(text: str) -> str | None:
    return said.id if (said := read_line(text)) else None
