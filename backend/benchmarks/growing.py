"""For each format, a file of any size: `GROWN[format](n)` has n of its runs, rows, jobs or devices."""

import json
import random
from datetime import timedelta

from backend.benchmarks import files

_START_S = int(files.START.timestamp())
_CHATTER = "The driver says something that holds no figure.\n"


def _text(fixture):
    return (files.FIXTURES / fixture).read_text()


def _repeated(fixture):
    return lambda n: _text(fixture) * n


def _lines(head, line, tail=""):
    return lambda n: head + "".join(map(line, range(n))) + tail


def _fio(n):
    report = files.fio_report(1000, 4096, 1, _START_S, 60)
    jobs = [report["jobs"][0] | {"jobname": f"job-{k}"} for k in range(n)]
    return json.dumps(report | {"jobs": jobs}, indent=2)


def _fio_text(n):
    text = _text("fixtures/fio-all/3.33-signal.out")
    start, end = text.index(": (groupid="), text.index("\nRun status group")
    start = text.rfind("\n", 0, start) + 1
    return text[:start] + "".join(f"j{k}{text[start:end]}" for k in range(n)) + text[end:].partition("\n{")[0]


def _fio_terse(n):
    line = next(line for line in _text("fixtures/fio-all/3.33-signal.out").splitlines() if line.startswith("3;fio-"))
    version, fio, _, rest = line.split(";", 3)
    return "".join(f"{version};{fio};job-{k};{rest}\n" for k in range(n))


def _generic(n):
    document = json.loads(_text("tables/example.json"))
    results = [document["results"][0] | {"labels": {"workload": "mybench", "threads": k + 1}} for k in range(n)]
    return json.dumps(document | {"results": results})


def _esxi_log(n):
    lines = [line for line in _text("fixtures/migrations/written-esxi.log").splitlines() if "775553" in line]
    text = "\n".join(lines) + "\n"
    days = (f"{files.START + timedelta(days=k):%Y-%m-%d}" for k in range(n))
    return "".join(text.replace("2026-03-14", day).replace("6854775553", f"{k:010}") for k, day in enumerate(days))


def _ndctl(n):
    return json.dumps([{"dev": f"namespace{k}.0", "mode": "fsdax", "size": 2**32} for k in range(n)], indent=2)


def _perfmon(n):
    rng = random.Random(1)
    rows = (files.perfmon_row(k, [f'"{rng.random():.17g}"' for _ in range(20)]) for k in range(n))
    return files.perfmon_heading(20) + "".join(rows)


def _head(fixture, lines):
    return "".join(_text(fixture).splitlines(keepends=True)[:lines])


GROWN = {
    "fio": _fio,
    "fio-text": _fio_text,
    "fio-terse": _fio_terse,
    "fio-log": lambda n: files.fio_iops_log(random.Random(1), 1000, _START_S, n),
    "migration-journal": _repeated("fixtures/migrations/written-journal.json"),
    "json": _generic,
    "esxtop": _repeated("fixtures/esxtop/written-views.csv"),
    "perfmon": _perfmon,
    "redis-load": _lines(
        _head("applications/fixtures/redis-7.0-load.txt", 2),
        lambda k: f"sample {(_START_S + k) * 1000} {k * 800} {k * 200}\n",
        "end\n",
    ),
    "redis-recovery": _lines(_text("applications/fixtures/redis-7.0-recovery.txt"), lambda _: _CHATTER),
    "sysbench": _repeated("applications/fixtures/sysbench-1.0.20-oltp.out"),
    "hammerdb": _repeated("applications/fixtures/written-hammerdb.out"),
    "sqlserver-config": _lines(
        "SQL Server configuration of tpcc\nBenchmark: none\n",
        lambda k: f"File: data, nvme, 8 MB, E:\\{k}.mdf\n",
        "Labelled: nvme\nIn force: nvme\n",
    ),
    "memtier": _repeated("applications/fixtures/written-memtier.out"),
    "pgbench": _repeated("applications/fixtures/pgbench-15.out"),
    "redis-benchmark": _repeated("applications/fixtures/redis-benchmark-7.0.out"),
    "redis-log": _repeated("applications/fixtures/redis-7.0-killed.out"),
    "java-heap": _lines(
        _head("memory/fixtures/java-17-heap.txt", 4),
        lambda k: f"sample {1798210835074 + k * 1000} {k * 70_000}\n",
        "audit 275390 275390 0\nchecksum 35e5ac56e2cecc19\nend\n",
    ),
    "stream": _repeated("memory/fixtures/written-stream.txt"),
    "mlc": _repeated("memory/fixtures/written-mlc.txt"),
    "specjbb": _repeated("memory/fixtures/written-specjbb.raw"),
    "pcm": _repeated("memory/fixtures/written-pcm-ice-lake.csv"),
    "iostat": _repeated("fixtures/run/iostat.txt"),
    "mpstat": _repeated("fixtures/run/mpstat.txt"),
    "sar": _repeated("fixtures/sar/12.6.1-swap.out"),
    "domjobinfo": _repeated("fixtures/migrations/written-domjobinfo.txt"),
    "qmp": _repeated("fixtures/migrations/written-qmp.txt"),
    "esxi-log": _esxi_log,
    "ndctl": _ndctl,
    "ipmctl": _lines(
        _head("memory/fixtures/written-ipmctl.txt", 3),
        lambda k: f" 0x{k:04x} | 126.500 GiB | Disabled  | Healthy     | 01.02.00.5000\n",
    ),
    "table": _lines("Config,Run,IOPS,Latency (ms)\n", lambda k: f"nvme,{k},{1000 + k},0.25\n"),
    "numbers": _lines("", lambda _: _CHATTER, "Score: 12\n"),
}
WITH_ONE_RESULT = ("redis-recovery", "sqlserver-config", "numbers")  # only what has to be passed over grows
