"""Large files, beside the libraries that people would read them with."""

import json
import os
import statistics
import subprocess
import sys

from backend.benchmarks import files
from backend.benchmarks.rows import at_most, faster, size


def _read(reader, path, prefix):
    command = [*prefix, sys.executable, "-m", "backend.benchmarks.one_parse", reader, path]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def _side_by_side(path, other, rounds, prefix=()):
    """Each read has a new process. Gives the medians of both readers."""
    reads = [(_read("pmemdash", path, prefix), _read(other, path, prefix)) for _ in range(rounds)]
    return [
        side[0] | {key: statistics.median(one[key] for one in side) for key in ("seconds", "bytes")}
        for side in zip(*reads, strict=True)
    ]


def iostat(bench):
    size_bytes = bench.sized(50_000_000, 500_000)
    files.write_iostat(path := bench.folder / "iostat.txt", size_bytes)
    ours, theirs = _side_by_side(path, "jc", bench.sized(3, 1))
    path.unlink()
    assert ours["shape"][0] == theirs["shape"][0] - 1, "all reports but the one since boot"
    work = f"Parse {size(size_bytes)} of `iostat -x`"
    yield faster(6, work, ours["seconds"], "jc", theirs["seconds"])
    yield at_most(0.2, "Its memory", ours["bytes"], "jc", theirs["bytes"], size)


def perfmon(bench):
    size_bytes = bench.sized(100_000_000, 1_000_000)
    for shape, counters in (("tall", 20), ("wide", 5000)):
        files.write_perfmon(path := bench.folder / "perfmon.csv", size_bytes, counters)
        ours, theirs = _side_by_side(path, "pandas", bench.sized(7, 1))
        assert ours["shape"] == theirs["shape"]
        work = f"Parse {size(size_bytes)} of perfmon, {shape}: {counters:,} counters"
        yield at_most(1.5, work, ours["seconds"], "pandas", theirs["seconds"])
        yield at_most(0.5, "Its memory", ours["bytes"], "pandas", theirs["bytes"], size)
        one_cpu = ("taskset", "--cpu-list", str(min(os.sched_getaffinity(0))))  # pandas reads on all that it may
        ours, theirs = _side_by_side(path, "pandas", bench.sized(7, 1), one_cpu)
        path.unlink()
        yield at_most(None, "Its time with both on one CPU", ours["seconds"], "pandas", theirs["seconds"])
