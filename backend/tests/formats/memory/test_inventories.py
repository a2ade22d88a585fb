"""ndctl and ipmctl."""

from backend.tests.formats.memory.written import written
from backend.tests.formats.reading import one, read, some
from pmemdash.analysis.reduce import combine_parts

GIB = 2**30


def test_ndctl_gives_sizes_and_facts_and_no_trial():
    parsed = read(written("ndctl.json"))
    assert (parsed.results, parsed.warnings) == ([], [])
    assert combine_parts("pmem_namespace_size", parsed.measurements).value == 6 * GIB
    assert [m.approximate for m in some(parsed.measurements, "pmem_namespace_size")] == [False, True]
    assert (parsed.facts["namespace1.0.mode"], parsed.facts["nmem0.health_state"]) == ("fsdax", "non-critical")


def test_a_device_that_is_listed_again_counts_once():
    parsed = read(written("ndctl.json") + '{"dev":"namespace1.0","mode":"fsdax","size":1024}')
    assert one(parsed.measurements, "pmem_namespace_size", device="namespace1.0").value == 1024
    assert "more than once" in parsed.warnings[0]


def test_an_array_that_is_cut_between_devices_is_not_counted():
    parsed = read('[\n{"dev":"namespace1.0","size":1024},\n')
    assert ("namespaces" in parsed.facts, "cut off" in parsed.warnings[0]) == (False, True)


def test_ipmctl_reads_several_listings():
    parsed = read(written("ipmctl.txt"))
    rows = parsed.measurements
    assert (parsed.results, parsed.warnings) == ([], [])
    assert combine_parts("pmem_module_size", rows).value == 253 * GIB
    assert one(rows, "dram_module_size", device="0x0021").value == 16 * GIB
    assert one(rows, "pmem_region_size").value == 128e9
    assert one(rows, "memory_capacity", medium="pmem", use="physical").value == 253 * GIB
    assert (parsed.facts["memory_mode"], parsed.facts["0x0101.health_state"]) == ("yes", "Critical")
