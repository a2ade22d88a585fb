"""Database and application benchmarks."""

from pmemdash.formats.applications import pgbench, redis_log, sysbench
from pmemdash.formats.applications.hammerdb import parser as hammerdb
from pmemdash.formats.applications.memtier import parser as memtier
from pmemdash.formats.source import Parser

# A benchmark's output may have the server's log mixed in, so that comes last.
PARSERS: tuple[Parser, ...] = (sysbench.PARSER, hammerdb.PARSER, memtier.PARSER, pgbench.PARSER, redis_log.PARSER)
