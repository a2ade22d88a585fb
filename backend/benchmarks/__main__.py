"""Measure pmemdash beside its baselines, and print a table. A missed target is reported, and is no failure."""

import argparse
import os
import platform
import re
import shutil
import signal
import tempfile
from pathlib import Path

import psutil

from backend.benchmarks import browsing, first_page, fleet, launching, parsing, reading, scaling, starting, uploading
from backend.benchmarks.bench import Bench
from backend.benchmarks.rows import HEADING

_ALONE = (
    parsing.iostat,
    parsing.perfmon,
    scaling.parsers,
    starting.start,
    launching.job,
    launching.overhead,
    fleet.hosts,
)
# Last, since the two instances stay up. Those that add runs to the history come after those that only read it.
_ON_THE_HISTORY = (reading.compare, reading.lists, first_page.page, reading.chart, uploading.upload, browsing.browse)
BENCHMARKS = {benchmark.__name__: benchmark for benchmark in (*_ALONE, *_ON_THE_HISTORY)}


def _arguments():
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; default: all")
    parser.add_argument("--folder", type=Path, help="keep the history here, and use it again; uploads add to it")
    parser.add_argument("--tiny", action="store_true", help="only show that the benchmarks work")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {min(unknown)}. Pick from: {', '.join(BENCHMARKS)}")
    return arguments


def _hardware():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory_gib = psutil.virtual_memory().total / 2**30
    cpus = f"{len(os.sched_getaffinity(0))} CPUs ({model[1] if model else platform.machine()})"
    return f"{cpus}, {memory_gib:.0f} GiB, Python {platform.python_version()}"


def _say(text):
    print(text, flush=True)  # noqa: T201


def main():
    arguments = _arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = (arguments.folder or Path(tempfile.mkdtemp(prefix="pmemdash-bench-"))).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    _say(f"On {_hardware()}, in {folder}\n\n{HEADING}")
    with Bench(folder, tiny=arguments.tiny) as bench:
        for name, benchmark in BENCHMARKS.items():
            for row in benchmark(bench) if name in (arguments.names or BENCHMARKS) else ():
                _say(row)
    if not arguments.folder:
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
