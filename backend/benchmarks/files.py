"""Synthetic output of fio, iostat and perfmon, the same for the same seed."""

import copy
import json
import random
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "tests/formats"
START = datetime(2026, 3, 14, tzinfo=UTC)
_POOL = 20_000  # distinct cells or rows; formatting each of millions would take longer than the benchmark
_UNUSED_PERCENTILES = ("10.000000", "20.000000", "30.000000")
_DISK_COUNTERS = ("Disk Reads/sec", "Disk Writes/sec", "Disk Read Bytes/sec", "Avg. Disk sec/Read", "% Idle Time")


@cache
def _fio_template():
    report = json.loads((FIXTURES / "fixtures/run/fio.json").read_text())
    job = report["jobs"][0]
    job["write"] = job["trim"]
    for percentile in _UNUSED_PERCENTILES:
        del job["read"]["clat_ns"]["percentile"][percentile]
    return report


def fio_report(iops, block_bytes, iodepth, started_s, runtime_s):
    """Of one job of random reads, whose figures agree with each other."""
    report = copy.deepcopy(_fio_template())
    job, ended_s = report["jobs"][0], started_s + runtime_s
    ended = datetime.fromtimestamp(ended_s, UTC)
    report |= {"timestamp": ended_s, "timestamp_ms": ended_s * 1000, "time": ended.ctime()}
    options = {"name": "steady", "rw": "randread", "bs": block_bytes, "iodepth": iodepth, "ioengine": "libaio"}
    options |= {"size": "64g", "direct": 1, "runtime": runtime_s}
    job |= {"job options": {name: str(value) for name, value in options.items()}, "job_runtime": runtime_s * 1000}
    job["iodepth_level"] = {level: 100.0 * (level == str(iodepth)) for level in job["iodepth_level"]}
    read, count = job["read"], round(iops * runtime_s)
    read |= {"iops": iops, "total_ios": count, "runtime": runtime_s * 1000, "bw_bytes": round(iops * block_bytes)}
    read |= {"io_bytes": count * block_bytes, "io_kbytes": count * block_bytes // 1024, "bw": read["bw_bytes"] // 1024}
    stretch = iodepth / iops * 1e9 / read["lat_ns"]["mean"]
    for latency in (read["lat_ns"], read["clat_ns"]):
        latency |= {key: latency[key] * stretch for key in ("min", "max", "mean", "stddev")} | {"N": count}
    read["clat_ns"]["percentile"] = {key: round(ns * stretch) for key, ns in read["clat_ns"]["percentile"].items()}
    report["disk_util"][0] |= {"read_ios": count, "write_ios": 0}
    return report


def fio_iops_log(rng, iops, started_s, samples):
    return "".join(
        f"{(started_s + second) * 1000}, {round(iops * rng.gauss(1, 0.01))}, 0, 0, 0\n"
        for second in range(1, samples + 1)
    )


def write_iostat(path, size_bytes, devices=16):
    """`iostat -x 1` of sysstat 12. jc cannot read the time stamps of -t, so there are none."""
    rng = random.Random(1)
    banner, *rest = (FIXTURES / "fixtures/iostat/12.6.1-x.out").read_text().splitlines()
    cpu, heading = "\n".join(rest[2:4]), rest[5]
    rows = ["".join(f" {rng.uniform(0, 99):8.2f}" for _ in heading.split()[1:]) for _ in range(_POOL)]
    with path.open("w") as file:
        file.write(f"{banner}\n\n")
        while file.tell() < size_bytes:
            table = "".join(f"{f'nvme{n}n1':<12}{row}\n" for n, row in enumerate(rng.choices(rows, k=devices)))
            file.write(f"{cpu}\n\n{heading}\n{table}\n\n")


def perfmon_heading(counters):
    paths = (rf'"\\DB1\PhysicalDisk({n // 5})\{_DISK_COUNTERS[n % 5]}"' for n in range(counters))
    return f'"(PDH-CSV 4.0) (UTC)(0)",{",".join(paths)}\r\n'


def perfmon_row(second, cells):
    return f'"{START + timedelta(seconds=second):%m/%d/%Y %H:%M:%S}.250",{",".join(cells)}\r\n'


def write_perfmon(path, size_bytes, counters):
    """As Windows writes it: 17 digits, a fifth of the cells 0, and a few blank."""
    rng = random.Random(1)
    cells = [f'"{rng.lognormvariate(3, 4):.17g}"' for _ in range(_POOL)] + ['"0"'] * (_POOL // 4) + ['" "'] * 20
    with path.open("w", newline="") as file:
        file.write(perfmon_heading(counters))
        second = 0
        while file.tell() < size_bytes:
            file.write(perfmon_row(second := second + 1, rng.choices(cells, k=counters)))
