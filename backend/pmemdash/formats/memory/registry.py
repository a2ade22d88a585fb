"""Memory benchmarks, monitors and inventories."""

from pmemdash.formats.memory import ipmctl, java_heap, mlc, ndctl, pcm, specjbb, stream
from pmemdash.formats.source import Parser

# A benchmark's log may open with an inventory of the machine, so inventories come last.
PARSERS: tuple[Parser, ...] = (java_heap.PARSER, stream.PARSER, mlc.PARSER, specjbb.PARSER, pcm.PARSER)
INVENTORIES: tuple[Parser, ...] = (ndctl.PARSER, ipmctl.PARSER)
