"""The kinds of file that fio writes."""

from contextlib import suppress
from math import isclose

from pmemdash.formats.base import Parsed, ParseError
from pmemdash.formats.fio import json_report, log, terse, text_report
from pmemdash.formats.source import Parser, Source

REPORTS: tuple[Parser, ...] = (json_report.PARSER, text_report.PARSER, terse.PARSER)
LOG = log.PARSER  # bare numbers, so it is tried late


def warn_of_other_runs(source: Source, chosen: Parser, parsed: Parsed) -> None:
    """fio can print one run in several forms, of which the best is read. A console may also hold other runs."""
    _, top = next(source.chunks())
    known = {one.value for result in parsed.results for one in result.measurements if one.metric == "iops"}
    for other in REPORTS[REPORTS.index(chosen) + 1 :]:
        if other.recognises(top):
            theirs = Parsed(other.name, other.version)
            with suppress(ParseError):
                other.read(
                    Source(source.file, source.name, source.hints.model_copy(update={"format": other.name})), theirs
                )
            rates = [one.value for result in theirs.results for one in result.measurements if one.metric == "iops"]
            # Forms group jobs differently, so one rate in common is taken to mean the same run.
            if rates and not any(isclose(rate, value, rel_tol=0.02, abs_tol=1) for rate in rates for value in known):
                source.warn(
                    f"Only {chosen.name} was read. Put the runs in the form {other.name} in a file of their own."
                )
