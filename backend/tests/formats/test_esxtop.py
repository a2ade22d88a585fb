"""esxtop's batch CSV, and the limits of the layout that it shares with perfmon."""

import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from backend.tests.formats.reading import figures, one, read, some, text_of
from backend.tests.formats.test_fio_printed import damaged
from backend.tests.formats.test_registry import edits, seeded, survive
from pmemdash.formats.base import ParseError

TEXT = text_of("esxtop/written-views.csv")


def without(*views):
    rows = [line.split(",") for line in TEXT.splitlines()]
    kept = [place for place, heading in enumerate(rows[0]) if not any(view in heading for view in views)]
    return "".join(",".join(row[place] for place in kept) + "\n" for row in rows)


def test_it_is_told_apart_from_perfmon():
    assert read(TEXT).format == "esxtop"
    assert read(text_of("perfmon/written-sql-server.csv")).format == "perfmon"


@pytest.mark.parametrize(
    ("absent", "counted"),
    [
        ((), {"naa.600a", "nfs1"}),
        (("SCSI Device",), {"vmhba1:C0:T0:L0", "nfs1"}),
        (("SCSI Device", "Path"), {"vmhba1", "nfs1"}),
        (("Physical Disk",), {"db:scsi0:0"}),
        (("Physical Disk", "scsi0:0"), {"db"}),
    ],
)
def test_one_view_of_the_disks_counts(absent, counted):
    reads = some(figures(read(without(*absent))), "iops", direction="read")
    assert {m.labels["device"] for m in reads if m.layer == "whole"} == counted


def test_disk_figures():
    parsed = read(TEXT)
    found = figures(parsed)
    assert one(found, "bandwidth", device="naa.600a").value == 2**20
    assert one(found, "latency_mean", device="naa.600a", direction="read").value == pytest.approx(1.75e-3)
    too_quick = one(found, "latency_mean", device="naa.600a", direction="write")
    assert (too_quick.value, too_quick.bound) == (pytest.approx(1e-5), "upper")
    assert {m.labels["source"] for m in found} == {"esxtop"}
    assert (parsed.measured_at.isoformat(), parsed.warnings) == ("2024-03-04T10:00:02+00:00", [])


@pytest.mark.parametrize(
    ("metric", "value", "unit"),
    [
        ("cpu_busy", 50, "%"),
        (r"Physical Cpu(_Total)\% Processor Time", 25, "%"),
        (r"Memory\Free MBytes", 5120 / 3 * 2**20, "B"),
        (r"Memory\Kernel State", 0, ""),
        (r"Group Cpu(4711:db (copy))\% Ready", 2, "%"),
        (r"Interrupt Cookie(0x1)\Processing Time MicroSec/Interrupt", 2e-6, "s"),
        (r"Physical Disk Partition(naa.600a-1)\MBytes Read/sec", 2**20, "B/s"),
    ],
)
def test_other_counters(metric, value, unit):
    found = one(figures(read(TEXT)), metric, cpu=None)
    assert (found.value, found.unit) == (pytest.approx(value), unit)


def test_rows_that_lost_their_seconds_are_spread_over_their_minute():
    text = TEXT.replace('"', "").replace("03/04/", "3/14/")
    parsed = read(text.replace(":00:02", ":00").replace(":00:04", ":00").replace(":00:06", ":01"))
    assert list(np.diff(parsed.series[0].axis.seconds)) == [30, 30]
    assert "no seconds" in parsed.warnings[0]
    assert figures(parsed) == figures(read(TEXT))


def wide(columns):
    heading = "".join(rf'"\\esx1\Vcpu({n})\% Used",' for n in range(columns))
    return f'"(PDH-CSV 4.0) (UTC)(0)",{heading}\n"03/04/2024 10:00:02",' + '"1.00",' * columns + "\n"


def test_the_limit_of_columns():
    assert len(read(wide(50_000)).series) == 50_000
    with pytest.raises(ParseError, match="has 50,001 counters, and the limit is 50,000"):
        read(wide(50_001))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (wide(200_000), "limit is 50,000"),
        ('{"fio version": "3", "jobs": ' + "[" * 1_000_000, "more than 100 levels"),
        ('{"a": ' * 150 + '{"fio version": "3"}' + "}" * 150, "more than 100 levels"),
        ('{"sysstat": {"hosts": [{"statistics": [{"avg-cpu": ' + "[" * 1_000_000, "more than 100 levels"),
    ],
    ids=["columns", "fio", "wrapper", "sysstat"],
)
def test_a_file_over_a_limit_is_refused_quickly(content, cause):
    started = time.process_time()
    with pytest.raises(ParseError, match=cause):
        read(content)
    assert time.process_time() - started < 3


@seeded
@given(st.floats(0, 1), st.lists(edits, max_size=4))
def test_any_truncation_or_damage_gives_a_result_or_a_parse_error(cut, changes):
    survive(damaged(TEXT, cut, changes), "file", format="esxtop")
