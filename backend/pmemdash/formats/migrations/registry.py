"""Records of live migrations."""

from pmemdash.formats.migrations import domjobinfo, esxi_log, journal, qmp
from pmemdash.formats.source import Parser

JOURNAL = journal.PARSER
PARSERS: tuple[Parser, ...] = (domjobinfo.PARSER, qmp.PARSER, esxi_log.PARSER)
