"""The kinds of file that fio writes."""

from pmemdash.formats.fio import json_report, log, terse, text_report
from pmemdash.formats.source import Parser

REPORTS: tuple[Parser, ...] = (json_report.PARSER, text_report.PARSER, terse.PARSER)
LOG = log.PARSER  # bare numbers, so it is tried late
