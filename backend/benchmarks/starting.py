"""What a start costs: of the service, and of the first page."""

import statistics
import time

from backend.benchmarks.instance import Instance
from backend.benchmarks.rows import duration, size, under


def start(bench):
    times = []
    with bench.scratch() as folder:
        for _ in range(bench.sized(3, 0) + 1):
            with Instance(folder / "data") as instance:
                times.append(instance.start_s)
        with Instance(folder / "data") as instance:
            times.append(instance.start_s)
            time.sleep(bench.sized(10, 0))
            memory = instance.memory_bytes()
    yield under(5, "A second or later start of `up`", statistics.median(times[1:]), duration)
    yield under(600_000_000, "The memory of all its processes when idle (PSS)", memory, size)
