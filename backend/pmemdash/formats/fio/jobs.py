"""One entry of fio's JSON report, and the figures in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from pmemdash.formats.documents import Json, mapping, number
from pmemdash.formats.fio import options as fio_options
from pmemdash.formats.fio.options import Options
from pmemdash.metrics.catalogue import percentile_metric
from pmemdash.metrics.fio_values import seconds, whole_number
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Histogram, Layer, Measurement

_DIRECTIONS = ("read", "write", "trim", "mixed")
LATENCY_MEANS = {"lat": "latency_mean", "clat": "completion_latency_mean", "slat": "submission_latency_mean"}


@dataclass(eq=False)
class Job:
    """One thread, or with `group_reporting` a whole group."""

    report: Json
    options: Options  # empty where the file records none
    host: str | None = None  # in client/server output
    members: int | None = None  # how many threads the entry covers, where the output says so
    sections: list[Options] | None = None  # in text and terse output: the few options known of each job in the entry

    @property
    def name(self) -> str:
        return str(self.report.get("jobname") or "job")

    @property
    def group(self) -> float:
        return self.figure("groupid")

    def figure(self, key: str) -> float:
        return number(self.report.get(key)) or 0.0

    @cached_property
    def directions(self) -> dict[str, Json]:
        """The blocks of the directions in which there was I/O."""
        blocks = {name: mapping(self.report.get(name)) for name in _DIRECTIONS}
        return {
            name: block
            for name, block in blocks.items()
            if _positive(block, "runtime") and (_positive(block, "io_bytes") or _positive(block, "iops"))
        }

    @cached_property
    def runtime_s(self) -> float:
        return max((_positive(block, "runtime") for block in self.directions.values()), default=0.0) / 1000

    @property
    def ramp_s(self) -> float:
        return seconds(self.options, "ramp_time") or 0.0

    @property
    def operations(self) -> float:
        return sum(_iops(block) * _positive(block, "runtime") / 1000 for block in self.directions.values())

    @property
    def numjobs(self) -> int:
        return whole_number(self.options.get("numjobs", "1")) or 1

    @property
    def threads_timed(self) -> int:
        """At least how many threads the entry covers: `job_runtime` is the sum of their runtimes."""
        return int(self.figure("job_runtime") / 1000 / self.runtime_s + 0.1) if self.runtime_s >= 0.5 else 0

    def request_sizes(self) -> list[float]:
        return [size for block in self.directions.values() if (size := _request_size(block))]

    def measurements(self, labels: Labels, layer: Layer = "whole") -> list[Measurement]:
        found: list[Measurement] = []
        for direction, block in self.directions.items():
            part = labels if direction == "mixed" else {**labels, "direction": direction}
            for measurement in self._direction(block):
                measurement.labels, measurement.layer = dict(part), layer
                found.append(measurement)
        syncs = mapping(mapping(self.report.get("sync")).get("lat_ns"))
        if self.runtime_s and (mean := _positive(syncs, "mean")):
            count = _positive(syncs, "N") or _positive(self.report["sync"], "total_ios")
            rate = count / self.runtime_s or None
            found.append(Measurement("sync_latency_mean", mean / 1e9, dict(labels), weight=rate, layer=layer))
        return found

    def _direction(self, block: Json) -> Iterator[Measurement]:
        iops = _iops(block)
        weight = iops or None
        # Before 2.2.6 the rate is rounded down to a whole number.
        coarse = iops < 100 and isinstance(block.get("iops"), int) and "total_ios" not in block
        if iops or coarse:
            yield Measurement("iops", iops, approximate=coarse)
        if bandwidth := _bandwidth(block):
            yield Measurement("bandwidth", bandwidth)
        if size := _request_size(block):
            yield Measurement("request_size", size, weight=weight)

        per_second, suffix = (1e9, "_ns") if any(f"{kind}_ns" in block for kind in LATENCY_MEANS) else (1e6, "")
        stats = {kind: mapping(block.get(kind + suffix)) for kind in LATENCY_MEANS}
        for kind, metric in LATENCY_MEANS.items():
            if mean := _positive(stats[kind], "mean"):  # 0 means that measuring was off
                yield Measurement(metric, mean / per_second, weight=weight)
        if highest := _positive(stats["lat"], "max"):
            yield Measurement("latency_max", highest / per_second, weight=weight)

        completion, total = stats["clat"], stats["lat"]
        if fio_options.is_on(self.options, "lat_percentiles") and "N" not in completion:
            # Before 3.18 there is one distribution. With this option it is of total latency, wherever it is filed.
            completion, total = {}, completion | total
        for is_total, distribution in ((False, completion), (True, total)):
            histogram = _histogram(mapping(distribution.get("bins")), per_second)
            table = mapping(distribution.get("percentile"))
            for key in table:
                percent, value = number(key), _positive(table, key)
                if percent and 0 < percent <= 100 and value:
                    metric = percentile_metric(percent, total=is_total)
                    rounded = not suffix and value <= 2
                    yield Measurement(
                        metric, value / per_second, approximate=rounded, weight=weight, histogram=histogram
                    )


def _positive(block: Json, key: str) -> float:
    value = number(block.get(key))
    return value if value and value > 1e-9 else 0.0


def _iops(block: Json) -> float:
    printed, counted = _positive(block, "iops"), _positive(block, "total_ios") / _positive(block, "runtime") * 1000
    return (printed or counted) if isinstance(block.get("iops"), float) else (counted or printed)


def _bytes(block: Json) -> float:
    """Before 2.21, which added `io_kbytes`, `io_bytes` holds KiB."""
    in_bytes = "io_kbytes" in block or "bw_bytes" in block or "clat_ns" in block
    return _positive(block, "io_bytes") * (1 if in_bytes else 1024)


def _bandwidth(block: Json) -> float:
    from_total = _bytes(block) / _positive(block, "runtime") * 1000
    return _positive(block, "bw_bytes") or from_total or _positive(block, "bw") * 1024


def _request_size(block: Json) -> float:
    count = _positive(block, "total_ios")
    return _bytes(block) / count if count else 0.0


def _histogram(bins: Json, per_second: float) -> Histogram | None:
    bits = int(min(_positive(bins, "FIO_IO_U_PLAT_BITS"), 16))  # until 2.20, which keys the bins by latency
    counts: dict[float, int] = {}
    for key in bins:
        value, count = number(key), int(_positive(bins, key))
        if value is not None and value >= 0 and count:
            counts[(_bucket_middle(int(value), bits) if bits else value) / per_second] = count
    values = sorted(counts)
    return Histogram(tuple(values), tuple(counts[value] for value in values)) if values else None


def _bucket_middle(index: int, bits: int) -> float:
    """Each run of 2**bits buckets is twice as wide as the one before. The first two runs are exact."""
    run, place = divmod(index, 1 << bits)
    return float(index) if run < 2 else ((1 << bits) + place + 0.5) * 2.0 ** min(run - 1, 64)
