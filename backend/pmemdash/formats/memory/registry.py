"""Memory benchmarks, monitors and inventories."""

from pmemdash.formats.source import Parser

PARSERS: tuple[Parser, ...] = ()
