"""Other people's real files, read where they lie, against the values listed beside them."""

import pytest

from backend.tests.formats.reading import codes, figures, one, some
from backend.tests.formats.samples import cases, check, load
from pmemdash.analysis.reduce import combine_parts
from testing.samples import SAMPLES

pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the folder of third-party samples is not beside the repo")


def clean(path, kind):
    parsed = load(path)
    assert (parsed.format, parsed.warnings) == (kind, [])
    return parsed


def value(records, metric, **labels):
    return one(records, metric, **labels).value if some(records, metric, **labels) else None


@pytest.mark.parametrize(("path", "expected"), cases("stream"))
def test_stream(path, expected):
    (result,) = clean(path, "stream").results
    found = {f"{m.labels['kernel']}_bytes_per_s": m.value for m in result.measurements}
    check(found | {"threads": int(result.case["threads"]), "validated": not result.findings}, expected)


@pytest.mark.parametrize(("path", "expected"), cases("mlc"))
def test_mlc(path, expected):
    (result,) = clean(path, "mlc").results
    rows = result.measurements
    idle = some(rows, "memory_idle_latency", access="random" if "random" in path.name else "sequential")
    found = {
        "numa_nodes": len({m.labels["to_node"] for m in idle}),
        "peak_all_reads_bytes_per_s": value(rows, "memory_bandwidth", test="peak", traffic="all-reads"),
        "loaded_latency_at_zero_delay_s": value(rows, "memory_loaded_latency", inject_delay="0"),
        "loaded_latency_points": len(some(rows, "memory_loaded_latency")),
    }
    found |= {"idle_latency_node{from_node}_to_node{to_node}_s".format(**m.labels): m.value for m in idle}
    for m in some(rows, "memory_bandwidth", test="matrix"):
        found["bandwidth_node{from_node}_to_node{to_node}_bytes_per_s".format(**m.labels)] = m.value
    check(found, expected)


@pytest.mark.parametrize(("path", "expected"), cases("pcm"))
def test_pcm(path, expected):
    parsed = clean(path, "pcm")
    rows = figures(parsed)
    sockets = {m.labels["device"] for m in some(rows, "memory_bandwidth")} - {"system"}
    misses = combine_parts("dram_read_miss_rate", rows) or combine_parts("dram_access_miss_rate", rows)
    found = {
        "sockets": len(sockets),
        "sample_count": len(parsed.series[0].values),
        "first_socket1_total_bytes_per_s": sum(
            series.values[0] for series in some(parsed.series, "memory_bandwidth", device="socket1")
        ),
        "dram_cache_miss_percent": misses and misses.value,
    }
    for direction in ("read", "write"):
        labels = {"device": "system", "direction": direction}
        found[f"mean_system_{direction}_bytes_per_s"] = value(rows, "memory_bandwidth", **labels)
        found[f"system_dram_{direction}_bytes_per_s"] = value(rows, "dram_bandwidth", **labels)
        found[f"system_pmm_{direction}_bytes_per_s"] = value(rows, "pmem_bandwidth", **labels)
    for socket in sockets:
        own = [m.value for m in some(rows, "dram_read_miss_rate") if m.labels["device"].startswith(socket)]
        found[f"read_miss_percent_{socket}_by_controller"] = pytest.approx(own, rel=0.01)
    check(found, expected)
    assert codes(parsed) == (["not_memory_mode"] if misses else [])


@pytest.mark.parametrize(("path", "expected"), cases("specjbb"))
def test_specjbb(path, expected):
    (result,) = clean(path, "specjbb").results
    names = ("critical_jops", "hbir_max_attempted", "hbir_settled")
    found = {f"{name}_per_s": value(result.measurements, name) for name in names}
    check(found | {"max_jops_per_s": value(result.measurements, "throughput")}, expected)


def only(values):
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else sorted(distinct)


@pytest.mark.parametrize(("path", "expected"), [*cases("inventory", "ndctl"), *cases("lab", "ndctl")])
def test_ndctl(path, expected):
    parsed = clean(path, "ndctl")
    namespaces = some(parsed.measurements, "pmem_namespace_size")

    def facts(key):
        return [parsed.facts.get(f"{m.labels['device']}.{key}") for m in namespaces]

    found = {
        "region_count": len(some(parsed.measurements, "pmem_region_size")),
        "namespace_count": int(parsed.facts["namespaces"]),
        "dimms": int(parsed.facts.get("modules", 0)),
        "namespace_modes": facts("mode"),
        "numa_nodes": [node and int(node) for node in facts("numa_node")],
        "blockdev": only(facts("blockdev")),
        "region_bytes": value(parsed.measurements, "pmem_region_size"),
        "region_available_bytes": value(parsed.measurements, "pmem_region_available"),
    }
    found |= dict.fromkeys(("mode", "namespace_mode"), only(facts("mode")))
    found |= dict.fromkeys(("size_bytes", "namespace_bytes", "bytes_per_namespace"), only(m.value for m in namespaces))
    check(found, expected)


@pytest.mark.parametrize(("path", "expected"), cases("inventory", "ipmctl"))
def test_ipmctl(path, expected):
    parsed = clean(path, "ipmctl")
    modules = some(parsed.measurements, "pmem_module_size")
    found = {
        "module_count": len(modules),
        "bytes_per_module": only(m.value for m in modules),
        "total_bytes": getattr(combine_parts("pmem_module_size", modules), "value", None),
        "healthy_count": list(parsed.facts.values()).count("Healthy"),
        "memory_mode": {"yes": True, "no": False}.get(parsed.facts.get("memory_mode")),
    }
    for m in some(parsed.measurements, "memory_capacity"):
        found["{medium}_{use}_bytes".format(**m.labels).replace("-", "_")] = m.value
    check(found, expected)


def test_every_inventory_sample_has_a_test():
    assert len(cases("inventory")) == len(cases("inventory", "ndctl", "ipmctl")) > 0
