"""Other people's real files, read where they lie, against the values listed beside them."""

import io
import re
from datetime import UTC, datetime
from importlib import import_module

import numpy as np
import pytest

from backend.tests.formats.reading import codes, figures, one, read, some
from backend.tests.formats.samples import TAKEN, cases, check, content, entries, load
from pmemdash.formats import documents, pdh
from pmemdash.formats.base import Hints, Parsed
from pmemdash.formats.source import Source
from pmemdash.metrics.summary import series_stats
from testing.samples import SAMPLES

pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the folder of third-party samples is not beside the repo")


def test_every_entry_has_a_test():
    for module in ("applications.test_samples", "memory.test_memory_samples", "migrations.test_migration_samples"):
        import_module(f"backend.tests.formats.{module}")
    folders = {listing.parent.name for listing in SAMPLES.glob("*/expected.json")}
    listed = {(folder, name) for folder in folders for name in entries(folder)}
    # A domain's XML is no result, and the table has a test of its own.
    wanted = {(folder, name) for folder, name in listed if not re.match("domain-|emulated-nvdimm", name)}
    assert wanted == TAKEN


def json_documents(path):
    scanned = documents.scan([(1, path.read_text())])
    return [item.value for item in scanned if isinstance(item, documents.Document)]


def test_an_expected_key_that_is_not_checked_fails():
    with pytest.raises(KeyError):
        check({"a": {"b": 1}}, {"a": {"b": 1, "c": 2}})


def weighted(measurements):
    return np.average([m.value for m in measurements], weights=[m.weight for m in measurements])


def iso(series, index=0):
    text = datetime.fromtimestamp(round(series.axis.seconds[index], 3), UTC).isoformat(timespec="milliseconds")
    return text.removesuffix("+00:00").removesuffix(".000") + ("Z" if series.axis.clock == "utc" else "")


def fio_directions(measurements):
    found = {}
    for direction in {m.labels["direction"] for m in some(measurements, "iops")}:
        latencies = some(measurements, "latency_mean", direction=direction)
        latency = weighted(latencies) if latencies else None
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


def about_the_raw_json(path):
    text, values = path.read_text(), json_documents(path)
    found = {"json_documents": len(values), "error_lines_before_json": len(text.partition("{")[0].strip().splitlines())}
    if match := re.search(r"read: IOPS=([\d.]+)k", text):
        found["read_iops_as_printed_in_text_part"] = float(match[1]) * 1000
    if match := re.search(r'"runtime" : "(\d+)s?"', text):
        found["requested_runtime_s"] = int(match[1])
    for key, inner in documents.mapping(values[0].get("result")).items():
        if list(documents.find(inner, "fio version")):
            found["fio_document_at"] = f"result.{key}"
    return found


@pytest.mark.parametrize(("path", "expected"), cases("fio", "json"))
def test_fio_json(path, expected):
    parsed = load(path)
    result = parsed.results[0]
    parts = [m for m in result.measurements if m.layer == "whole"]
    count = sum(
        len({(m.labels.get("job"), m.labels.get("target")) for m in each.measurements if m.layer == "whole"})
        for each in parsed.results
    )
    whole = fio_directions(parts)
    by_name = {each.case.get("job_name"): fio_directions(each.measurements) for each in parsed.results}
    found = {
        "fio_version": f"fio-{result.details['fio_version']}",
        "job_entries": count,
        "job_entries_without_all_clients": count,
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
    check(found | about_the_raw_json(path), expected)
    assert bool(parsed.warnings) == ("failed" in path.name or "interrupted" in path.name)


def test_text_beside_json_is_read_from_its_counts_and_not_its_rounded_rate():
    path = SAMPLES / "fio" / "jsonplus-3.2-between-normal-text.txt"
    (text,) = read(content(path), format="fio-text").results
    exact = fio_directions(load(path).results[0].measurements)
    check(fio_directions(text.measurements), exact)
    assert one(text.measurements, "iops", direction="read").value == pytest.approx(exact["read"]["iops"])


@pytest.mark.parametrize(("path", "expected"), cases("fio", "text"))
def test_fio_text(path, expected):
    parsed = load(path)
    (result,) = parsed.results
    found = {
        "fio_version": f"fio-{result.details['fio_version']}",
        "job_entries": len({m.labels.get("job") for m in result.measurements}),
        "jobs": {re.search(r"(\w+): \(groupid", path.read_text())[1]: fio_directions(result.measurements)},
        "has_latency": any("latency" in m.metric for m in result.measurements),
    }
    check(found, expected)
    assert (parsed.format, parsed.warnings) == ("fio-text", [])


@pytest.mark.parametrize(("path", "expected"), cases("fio", "terse"))
def test_fio_terse(path, expected):
    parsed = load(path)
    first = parsed.results[0]
    first_line = [m for m in first.measurements if m.labels["job"].endswith("#1")]
    found = {
        "fio_version": f"fio-{first.details['fio_version']}",
        "job_lines": len({m.labels["job"] for m in figures(parsed)}),
        "first_line": {first.case["job_name"]: fio_directions(first_line)},
        "read_iops_summed_by_job_name": {
            result.case["job_name"]: fio_directions(result.measurements)["read"]["iops"] for result in parsed.results
        },
    }
    check(found, expected)
    assert (parsed.format, parsed.warnings) == ("fio-terse", [])


@pytest.mark.parametrize(("path", "expected"), cases("lab", "fio-lib"))
def test_lab_fio_json(path, expected):
    parsed = load(path)
    (result,) = parsed.results
    totals = [value["jobs"][0]["read"]["total_ios"] for value in json_documents(path)]
    found = {"documents": len(totals), "read_total_ios": totals}
    for direction, block in fio_directions(result.measurements).items():
        found[f"{direction}_iops"] = found[f"final_{direction}_iops"] = block["iops"]
        found[f"{direction}_bytes_per_s"] = block["bytes_per_s"]
        found[f"{direction}_latency_mean_ns"] = block["mean_total_latency_s"] * 1e9
    check(found, expected)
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
    if series.axis.clock == "utc":
        found["first_epoch_ms"] = round(float(seconds[0]) * 1000)
    check(found, expected)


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
    devices = {m.labels.get("device") for m in figures(parsed)} - {None}
    if parsed.facts["first_report"] == "interval":
        found["first_report"] = "an ordinary interval; included in the means"
    elif parsed.series:
        found["first_report"] = "since boot; left out of the means"
    else:
        only = "only" if found["valid_json"] else "only complete"
        found["first_report"] = f"the {only} report, since boot; the values below are from it"
    found["device"] = next(device for device in devices if device == expected["device"])
    found["devices"] = sorted(devices)
    found["device_rows_in_unfinished_report"] = path.read_text().rpartition('"disk":')[2].count("}")
    check(found, expected | {"devices": sorted(expected["devices"])} if "devices" in expected else expected)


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
    r"Physical Disk Adapter(vmhba0)\Writes/sec": ("iops", "vmhba0", "write"),
    r"Physical Disk Adapter(vmhba0)\MBytes Written/sec": ("bandwidth", "vmhba0", "write"),
    r"Physical Disk Adapter(vmhba0)\Average Guest MilliSec/Command": ("latency_mean", "vmhba0", None),
    r"Physical Cpu(_Total)\% Util Time": ("cpu_busy", None, None),
}
UNITS = {"1/s": "io_per_s", "B/s": "bytes_per_s", "B": "bytes", "s": "s", "%": "percent", "": "ios"}


@pytest.mark.parametrize(("path", "expected"), cases("perfmon") + cases("esxtop"))
def test_counter_log(path, expected):
    parsed = load(path)
    assert parsed.format == path.parent.name
    log = pdh.read_log(Source(io.BytesIO(content(path)), path.name, Hints()), Parsed("pdh", 1))
    assert len(parsed.series) == len(set(log.counters))
    first = parsed.series[0]
    found = {
        "samples": len(first.values),
        "counters": len(log.counters),
        "blank_counter_cells": int(np.isnan(log.values).sum()),
        "first_timestamp_utc": None,
        f"first_timestamp_{first.axis.clock}": re.sub(r"(:\d\d)Z", r"\1.000Z", iso(first)),
        "means_ignoring_blanks": {},
    }
    for counter in expected["means_ignoring_blanks"]:
        metric, device, direction = MAPPED.get(counter, (counter, None, None))
        series = one(parsed.series, metric, device=device, direction=direction, cpu=None)
        found["means_ignoring_blanks"][counter] = {UNITS[series.unit]: series_stats(series).mean}
    check(found, expected)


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


@pytest.mark.parametrize(("path", "expected"), cases("published", "oracle"))
def test_published_pairs(path, expected):
    entry = entries("published")[path.name]
    found = {side: oracle_side(name) for side, name in entry["files"].items()}
    found["ratio"] = {
        part: found["candidate"][f"{part}_per_s"] / found["baseline"][f"{part}_per_s"] for part in expected["ratio"]
    }
    if note := expected.get("note"):  # prose, which ends with the plain mean of the data devices' r_await
        reads = [
            m.value
            for m in some(figures(load(path)), "latency_mean", direction="read")
            if m.labels["device"] != "nvme0n11"
        ]
        check(float(np.mean(reads)), int(re.search(r"r_await gives (\d+) us", note)[1]) / 1e6)
        found["note"] = note
    check(found, expected)


@pytest.mark.parametrize(("path", "expected"), cases("published", "mysql"))
def test_published_megabyte_columns(path, expected):
    check(device_figures(figures(load(path)), "nvme0n1"), expected)
