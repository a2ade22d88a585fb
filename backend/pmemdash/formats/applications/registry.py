"""Database and application benchmarks."""

from pmemdash.formats.source import Parser

PARSERS: tuple[Parser, ...] = ()
