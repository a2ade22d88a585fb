"""Database and application benchmarks."""

from pmemdash.formats.applications import pgbench, redis_benchmark, redis_load, redis_log, redis_recovery, sysbench
from pmemdash.formats.applications.hammerdb import parser as hammerdb
from pmemdash.formats.applications.hammerdb import sqlserver_config
from pmemdash.formats.applications.memtier import parser as memtier
from pmemdash.formats.source import Parser

# A benchmark's output may have the server's log mixed in, so that comes last.
PARSERS: tuple[Parser, ...] = (
    redis_load.PARSER,
    redis_recovery.PARSER,
    sysbench.PARSER,
    hammerdb.PARSER,
    sqlserver_config.PARSER,
    memtier.PARSER,
    pgbench.PARSER,
    redis_benchmark.PARSER,
    redis_log.PARSER,
)
