"""The output of pmemdash's own programs, and of redis-benchmark."""

import re
from pathlib import Path

import pytest

from backend.tests.formats.reading import codes, one, read

HERE = Path(__file__).parent
JAVA = (HERE / "memory/fixtures/java-17-heap.txt").read_text()
LOAD, RECOVERY, BENCHMARK = (
    (HERE / "applications/fixtures" / name).read_text()
    for name in ("redis-7.0-load.txt", "redis-7.0-recovery.txt", "redis-benchmark-7.0.out")
)


def test_java_throughput_leaves_out_the_warm_up():
    parsed = read(JAVA)
    [result] = parsed.results
    assert one(result.measurements, "throughput").value == pytest.approx((275388 - 62412) / 3.001)
    assert (codes(result), result.case["heap"], len(parsed.series[0].values)) == ([], "64m", 3)
    assert [(event.name, event.end) for event in parsed.events] == [("ramp-up", result.window.start)]


@pytest.mark.parametrize("audit", ["audit 275390 275389 0", "audit 275390 275390 1", "audit 5 5 0", ""])
def test_java_work_that_the_heap_does_not_show_is_invalid(audit):
    assert codes(read(re.sub("audit .*", audit, JAVA)).results[0]) == ["not_validated"]


@pytest.mark.parametrize("text", [JAVA, LOAD, RECOVERY], ids=["java", "load", "recovery"])
def test_a_cut_file_is_never_a_sound_result(text):
    assert "no_result" not in codes(read(text).results[0])
    for end in range(text.index("\n") + 1, len(text), 7):
        assert "no_result" in codes(read(text[:end]).results[0]), end


def test_latency_and_throughput_agree_with_the_ten_requests_in_flight():
    measurements = read(LOAD).results[0].measurements
    rate, latency_s = one(measurements, "throughput", operation=None).value, one(measurements, "latency_mean").value
    assert rate * latency_s == pytest.approx(10, rel=0.2)


def test_a_mix_far_from_what_was_meant_is_invalid():
    [finding] = read(LOAD.replace("set_share=20", "set_share=50")).results[0].findings
    assert (finding.code, finding.severity) == ("share_missed", "error")
    assert "install memtier_benchmark" in finding.message


def test_a_cold_restart_from_memory_is_said_to_be_warm():
    assert codes(read(RECOVERY).results[0]) == []
    assert codes(read(RECOVERY.replace("=warm", "=cold")).results[0]) == ["cache_stayed_warm"]


def test_each_test_of_redis_benchmark_is_a_result():
    results = read(BENCHMARK).results
    assert [result.case.get("set_share") or result.case["commands"] for result in results] == ["100", "0", "incr"]
    stated = [float(rate) for rate in re.findall(r"summary: (\S+) requests", BENCHMARK)]
    assert [one(result.measurements, "throughput").value for result in results] == stated
    assert all(one(result.measurements, "latency_p99").value < 1 for result in results)


def test_redis_benchmark_as_csv():
    heading = '"test","rps","avg_latency_ms","min_latency_ms","p50_latency_ms","p95_latency_ms","p99_latency_ms"'
    rows = ',"max_latency_ms"\n"GET","37500.00","0.597","0.392","0.559","0.999","1.079","1.135"\n'
    [result] = read(heading + rows).results
    assert [one.value for one in result.measurements] == pytest.approx(
        [37500, 597e-6, 559e-6, 999e-6, 1079e-6, 1135e-6]
    )
