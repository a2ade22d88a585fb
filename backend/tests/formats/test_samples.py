"""Other people's real files, read where they lie, against the values listed beside them."""

import json
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest

from backend.tests.formats.reading import codes, figures, one, read, some
from pmemdash.formats import documents
from pmemdash.metrics.summary import series_stats

SAMPLES = Path(__file__).parents[4] / "shared" / "samples"
pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the folder of third-party samples is not beside the repo")


def cases(folder, *prefixes):
    listing = SAMPLES / folder / "expected.json"
    entries = json.loads(listing.read_text()) if listing.exists() else []
    return [
        pytest.param(SAMPLES / folder / entry["file"], entry["expect"], id=entry["file"])
        for entry in entries
        if entry.get("file", "").startswith(prefixes or "")
    ]


def load(path):
    return read(path.read_bytes(), path.name)


def check(found, expected, key=""):
    """Every expected value must be found, so one that a test does not know of fails it."""
    if isinstance(expected, dict):
        for name, value in expected.items():
            check(found[name], value, f"{key}/{name}")
    elif isinstance(expected, int | float) and not isinstance(expected, bool):
        assert found == pytest.approx(expected, rel=0.01, abs=1e-12), key
    else:
        assert found == expected, key


def without(expected, *keys):
    return {key: value for key, value in expected.items() if key not in keys}


def weighted(measurements):
    return np.average([m.value for m in measurements], weights=[m.weight for m in measurements])


def iso(series, index=0):
    text = datetime.fromtimestamp(round(series.axis.seconds[index], 3), UTC).isoformat(timespec="milliseconds")
    return text.removesuffix("+00:00").removesuffix(".000") + ("Z" if series.axis.clock == "utc" else "")


def fio_directions(measurements):
    found = {}
    for direction in {m.labels["direction"] for m in some(measurements, "iops")}:
        latency = weighted(some(measurements, "latency_mean", direction=direction))
        found[direction] = {
            "iops": sum(m.value for m in some(measurements, "iops", direction=direction)),
            "bytes_per_s": sum(m.value for m in some(measurements, "bandwidth", direction=direction)),
            "mean_total_latency_s": latency,
            "io_weighted_mean_total_latency_s": latency,
            "clat_p99_s": max((m.value for m in some(measurements, "latency_p99", direction=direction)), default=None),
        }
    return found


def p99_from_bins(histogram):
    counts = np.cumsum(histogram.counts)
    return histogram.values[np.searchsorted(counts, counts[-1] * 0.99)]


@pytest.mark.parametrize(("path", "expected"), cases("fio", "json"))
def test_fio_json(path, expected):
    parsed = load(path)
    result = parsed.results[0]
    parts = [m for m in result.measurements if m.layer == "whole"]
    entries = sum(
        len({(m.labels.get("job"), m.labels.get("target")) for m in each.measurements if m.layer == "whole"})
        for each in parsed.results
    )
    whole = fio_directions(parts)
    by_name = {each.case.get("job_name"): fio_directions(each.measurements) for each in parsed.results}
    found = {
        "fio_version": f"fio-{result.details['fio_version']}",
        "job_entries": entries,
        "job_entries_without_all_clients": entries,
        "job_error_codes": [
            int(each.findings[0].message.split("error ")[1].split(",")[0]) if "io_errors" in codes(each) else 0
            for each in parsed.results
        ],
        "jobs": dict.fromkeys(expected.get("jobs", ()), whole) | by_name,
        "first_document": {"vol0": whole},
        "second_document": {"vol0": whole},
        "documents_are_identical": len(parsed.results) == 1,
        "distinct_job_names": sorted({m.labels.get("job", "").split("#")[0] for m in parts}),
        "first_entry": fio_directions([m for m in parts if m.labels == parts[0].labels]),
        "all_entries_read": whole.get("read"),
        "highest_entry_read_clat_p99_s": whole.get("read", {}).get("clat_p99_s"),
        "hosts": sorted({m.labels.get("target", "") for m in parts}),
        "all_clients": fio_directions([m for m in result.measurements if m.layer == "total"]),
        "sum_of_job_entries": whole,
        "ioengine": result.case.get("engine"),
        "read_runtime_s": float(result.details["runtime"]),
    }
    for p99 in some(parts, "latency_p99"):
        if p99.histogram:
            found[f"{p99.labels['direction']}_clat_p99_from_bins_s"] = p99_from_bins(p99.histogram)
            found[f"{p99.labels['direction']}_clat_bins_io_count"] = sum(p99.histogram.counts)
    for p99 in some(parts, "total_latency_p99"):
        found[f"{p99.labels['direction']}_total_latency_p99_s"] = p99.value
    if "interrupted" in codes(result):
        found["interrupted_by_signal"] = int(result.findings[0].message.split("signal ")[1].split(".")[0])
    scanned = documents.scan([(1, path.read_text())])
    found["json_documents"] = sum(isinstance(item, documents.Document) for item in scanned)
    about_the_raw_text = ("read_iops_as_printed_in_text_part", "error_lines_before_json", "fio_document_at")
    check(found, without(expected, *about_the_raw_text, "requested_runtime_s"))
    assert bool(parsed.warnings) == ("failed" in path.name or "interrupted" in path.name)


@pytest.mark.parametrize(("path", "expected"), cases("lab", "fio-lib"))
def test_lab_fio_json(path, expected):
    parsed = load(path)
    (result,) = parsed.results
    found = {}
    for direction, block in fio_directions(result.measurements).items():
        found[f"{direction}_iops"] = found[f"final_{direction}_iops"] = block["iops"]
        found[f"{direction}_bytes_per_s"] = block["bytes_per_s"]
        found[f"{direction}_latency_mean_ns"] = block["mean_total_latency_s"] * 1e9
    check(found, without(expected, "documents", "read_total_ios"))
    if "read_total_ios" in expected:  # only the last, cumulative document counts
        check(found["read_iops"] * (result.window.end - result.window.start), expected["read_total_ios"][-1])
    assert not parsed.warnings


@pytest.mark.parametrize(("path", "expected"), cases("fio", "log") + cases("lab", "fio-migration"))
def test_fio_log(path, expected):
    (series,) = load(path).series
    stats, seconds = series_stats(series), series.axis.seconds
    name = {"iops": "iops", "bandwidth": "bytes_per_s", "latency_mean": "window_latency_s"}[series.metric]
    found = {
        "rows": stats.count,
        "samples": stats.count,
        "directions": [series.labels["direction"]],
        "first_time_s": seconds[0],
        "last_time_s": seconds[-1],
        "largest_step_ms": np.diff(seconds).max() * 1000,
        **{f"{kind}_{name}": getattr(stats, kind) for kind in ("mean", "min", "max")},
    }
    check(found, without(expected, "first_epoch_ms"))
    if "first_epoch_ms" in expected:
        assert (series.axis.clock, round(seconds[0] * 1000)) == ("utc", expected["first_epoch_ms"])


def device_figures(measurements, device):
    keys = {
        "reads_per_s": ("iops", "read"),
        "writes_per_s": ("iops", "write"),
        "transfers_per_s": ("iops", None),
        "read_bytes_per_s": ("bandwidth", "read"),
        "write_bytes_per_s": ("bandwidth", "write"),
        "util_percent": ("device_busy", None),
    }
    return {
        key: found.value
        for key, (metric, direction) in keys.items()
        for found in some(measurements, metric, device=device, direction=direction)
    }


def report_count(parsed):
    return (len(parsed.series[0].values) if parsed.series else 0) + (parsed.facts["first_report"] == "since-boot")


@pytest.mark.parametrize(("path", "expected"), cases("iostat"))
def test_iostat(path, expected):
    parsed = load(path)
    means = device_figures(figures(parsed), expected["device"])
    found = {
        "reports": report_count(parsed),
        "complete_reports": report_count(parsed),
        "valid_json": not any("cut off" in warning for warning in parsed.warnings),
        "mean" if parsed.series else "since_boot": means,
    }
    if parsed.series and parsed.series[0].axis.clock != "sample":
        first = parsed.series[0]
        moment = parsed.measured_at.isoformat().replace("+00:00", "Z") if first.axis.start else iso(first)
        found[f"first_timestamp_{first.axis.clock}"] = moment
    check(found, without(expected, "device", "devices", "first_report", "device_rows_in_unfinished_report"))
    assert parsed.facts["first_report"] == ("since-boot" if "since boot" in expected["first_report"] else "interval")
    if "devices" in expected:
        assert {m.labels.get("device") for m in figures(parsed)} - {None} >= set(expected["devices"])


@pytest.mark.parametrize(("path", "expected"), cases("lab", "iostat"))
def test_lab_iostat(path, expected):
    parsed = load(path)
    found = {
        "reports": report_count(parsed),
        "max_reads_per_s": series_stats(one(parsed.series, "iops", direction="read")).max,
        "max_writes_per_s": series_stats(one(parsed.series, "iops", direction="write")).max,
    }
    for size in some(figures(parsed), "request_size", direction="read"):
        found["read_request_kb"] = size.value / 1024
    check(found, expected)
    assert not parsed.warnings


@pytest.mark.parametrize(("path", "expected"), cases("mpstat"))
def test_mpstat(path, expected):
    parsed = load(path)
    idle = one(parsed.series, "cpu_idle", cpu=None)
    cpus = len(some(parsed.series, "cpu_idle")) - 1
    metrics = {"usr": "cpu_user", "sys": "cpu_system", "iowait": "cpu_iowait", "idle": "cpu_idle"}
    found = {
        "samples": len(idle.values),
        "per_cpu_rows_per_sample": cpus,
        "cpus": cpus,
        "first_sample_local_time": iso(idle)[11:],
        "last_sample_local_time": iso(idle, -1)[11:],
        "all_cpus_mean_percent": {key: one(figures(parsed), name, cpu=None).value for key, name in metrics.items()},
    }
    check(found, expected)
    assert (np.diff(idle.axis.seconds) > 0).all()


MAPPED = {
    r"PhysicalDisk(0 C:)\Disk Writes/sec": ("iops", "0 C:", "write"),
    r"PhysicalDisk(0 C:)\Disk Write Bytes/sec": ("bandwidth", "0 C:", "write"),
    r"PhysicalDisk(0 C:)\Avg. Disk sec/Write": ("latency_mean", "0 C:", "write"),
    r"Processor(_Total)\% Processor Time": ("cpu_busy", None, None),
    r"LogicalDisk(C:)\Avg. Disk Read Queue Length": ("queue_length", "C:", "read"),
    r"LogicalDisk(_Total)\Avg. Disk Write Queue Length": ("queue_length", "_Total (logical)", "write"),
    r"Disco físico(_Total)\Transferencias de disco/s": ("iops", "_Total", None),
    r"Disco físico(_Total)\Promedio de segundos de disco/transferencia": ("latency_mean", "_Total", None),
    r"Procesador(_Total)\% de tiempo de procesador": ("cpu_busy", None, None),
}


@pytest.mark.parametrize(("path", "expected"), cases("perfmon"))
def test_perfmon(path, expected):
    parsed = load(path)
    first = parsed.series[0]
    found = {
        "samples": len(first.values),
        "counters": len(parsed.series),
        "first_timestamp_utc": None,
        f"first_timestamp_{first.axis.clock}": iso(first),
        "means_ignoring_blanks": {},
    }
    for counter, value in expected["means_ignoring_blanks"].items():
        metric, device, direction = MAPPED.get(counter, (counter, None, None))
        series = one(parsed.series, metric, device=device, direction=direction, cpu=None)
        found["means_ignoring_blanks"][counter] = dict.fromkeys(value, series_stats(series).mean)
    check(found, without(expected, "blank_counter_cells"))
    # Beside the blank cells, the latency and size of an idle disk are missing too.
    missing = {series: np.isnan(series.values).sum() for series in parsed.series}
    idle = sum(count for series, count in missing.items() if series.metric in ("latency_mean", "request_size"))
    assert sum(missing.values()) - idle <= expected["blank_counter_cells"] <= sum(missing.values())


def oracle_side(name):
    parsed = load(SAMPLES / "published" / name)
    assert not parsed.warnings
    measurements = figures(parsed)
    assert {m.layer for m in measurements} == {"whole"}
    log_devices = ("nvme0n11", "pmem11") if "2018" in name else ("nvme1n1", "pmem1")
    log = [m for m in measurements if m.labels["device"] in log_devices]
    data = [m for m in measurements if m.labels["device"] not in log_devices]
    latencies = some(measurements, "latency_mean")
    return {
        "data_reads_per_s": sum(m.value for m in some(data, "iops", direction="read")),
        "data_writes_per_s": sum(m.value for m in some(data, "iops", direction="write")),
        "log_writes_per_s": one(log, "iops", direction="write").value,
        "log_write_bytes": one(log, "request_size", direction="write").value,
        "data_read_latency_s": weighted(some(data, "latency_mean", direction="read")),
        "data_write_latency_s": weighted(some(data, "latency_mean", direction="write")),
        "log_write_latency_s": one(log, "latency_mean", direction="write").value,
        "every_latency_below_s": max(m.value for m in latencies)
        if all(m.bound == "upper" for m in latencies)
        else None,
        "total_per_s": sum(m.value for m in some(measurements, "iops")),
    }


@pytest.mark.parametrize("year", ["2018", "2019"])
def test_published_pairs(year):
    entries = json.loads((SAMPLES / "published" / "expected.json").read_text())
    (entry,) = [entry for entry in entries if year in entry.get("files", {}).get("baseline", "")]
    found = {side: oracle_side(name) for side, name in entry["files"].items()}
    found["ratio"] = {
        part: found["candidate"][f"{part}_per_s"] / found["baseline"][f"{part}_per_s"]
        for part in entry["expect"]["ratio"]
    }
    check(found, without(entry["expect"], "note"))


@pytest.mark.parametrize(("path", "expected"), cases("published", "mysql"))
def test_published_megabyte_columns(path, expected):
    check(device_figures(figures(load(path)), "nvme0n1"), expected)
