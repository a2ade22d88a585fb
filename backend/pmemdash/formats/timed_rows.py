"""The text of mpstat and sar, in which every heading and row starts with the time."""

from collections.abc import Iterator

from pmemdash.formats import clocks
from pmemdash.formats.sysstat import Reports


def timed_rows(reports: Reports) -> Iterator[tuple[int, str | None, list[str], bool]]:
    """Each row's line number, time and cells, and whether the file may end inside it. A banner has no time."""
    for first_line, text in reports.source.chunks():
        may_be_cut = not text.endswith("\n")
        for number, line in enumerate(text.split("\n"), first_line):
            line = line.lstrip()
            if time := clocks.TIME.match(line):  # which leaves out `Average:` rows, in any language
                yield number, time[0], line[time.end() :].split(), may_be_cut
            elif reports.read_banner(line):
                yield number, None, [], may_be_cut
