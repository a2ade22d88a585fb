"""python -m backend.benchmarks.one_parse READER FILE prints the time, the memory and the count of what it read."""

import json
import re
import sys
import time
from pathlib import Path


def _pmemdash():
    from pmemdash.formats.registry import parse

    def read(path):
        with path.open("rb") as file:
            parsed = parse(file, path.name)
        assert not parsed.warnings, parsed.warnings
        return len(parsed.series[0].values), len(parsed.series)

    return read


def _jc():
    import jc.parsers.iostat

    def read(path):
        rows = jc.parsers.iostat.parse(path.read_text(), quiet=True)
        return sum(row["type"] == "cpu" for row in rows), None

    return read


def _pandas():
    import pandas

    def read(path):
        frame = pandas.read_csv(path, na_values=[" "])
        return len(frame), len(frame.columns) - 1

    return read


def _memory(name):
    return int(re.search(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) * 1024


def main():
    read = {"pmemdash": _pmemdash, "jc": _jc, "pandas": _pandas}[sys.argv[1]]()
    Path("/proc/self/clear_refs").write_text("5")  # the peak starts anew, so that imports do not count
    before, began = _memory("VmRSS"), time.perf_counter()
    shape = read(Path(sys.argv[2]))
    seconds = time.perf_counter() - began
    json.dump({"seconds": seconds, "bytes": _memory("VmHWM") - before, "shape": shape}, sys.stdout)


if __name__ == "__main__":
    main()
