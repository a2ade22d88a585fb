"""What no reader refuses by itself, and fuzzing found."""

import json

import pytest

from backend.tests.formats.reading import figures, read, some, text_of
from pmemdash.formats.base import ParseError


def fio(change):
    report = json.loads(text_of("run/fio.json"))
    change(report["jobs"][0])
    return json.dumps(report)


def test_a_figure_that_is_too_large_to_be_real_is_left_out_with_a_warning():
    def change(job):
        job["read"] |= {"io_bytes": 9e29, "total_ios": 1e-3}

    parsed = read(fio(change))

    assert not some(figures(parsed), "request_size", direction="read")
    assert some(figures(parsed), "iops", direction="write")
    assert any("request_size is too large to be real" in warning for warning in parsed.warnings)


def test_a_time_that_cannot_be_real_refuses_the_file():
    with pytest.raises(ParseError, match="cannot be real"):
        read("".join(f"{ms}, 5, 0, 4096, 0\n" for ms in (1000, 2000, 9 * 10**16)), "a_iops.1.log")


def test_so_does_one_that_would_date_the_file():
    lines = (f"progress: {at} s, 7076.5 tps, lat 0.281 ms stddev 0.137, 0 failed\n" for at in (1798190191, 10**12 - 1))

    with pytest.raises(ParseError, match="cannot be real"):
        read("".join(lines), format="pgbench")


def test_a_figure_that_is_too_small_to_be_real_divides_nothing():
    profile = {"NEWORD": {"elapsed_ms": "5e-324", "calls": "10", "avg_ms": "2", "p99_ms": "3"}}

    assert some(figures(read(json.dumps(profile), format="hammerdb")), "latency_p99")
