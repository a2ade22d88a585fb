import re

import pytest

from backend.tests.formats.reading import codes, figures, fixture, one, read, some, text_of
from pmemdash.formats.base import ParseError
from pmemdash.metrics.devices import find_layers

BANNER = "Linux 6.1.0 (example) \t2026-01-20 \t_x86_64_\t(2 CPU)\n\n"
HEADING = "Device r/s rkB/s r_await\n"
SINCE_BOOT = "sda 3.17 12.68 9.00\n"


def reports(*rows, banner=BANNER, stamps=None):
    stamps = [f"{stamp}\n" for stamp in stamps] if stamps else [""] * len(rows)
    return banner + "".join(f"{stamp}{HEADING}{row}\n" for stamp, row in zip(stamps, rows, strict=True))


def iops(parsed, device="sda"):
    return one(parsed.series, "iops", device=device).values.tolist()


@pytest.mark.parametrize("layout", ["x", "json", "human", "group", "group-pretty", "short-colour"])
def test_every_layout_sees_the_same_load(layout):
    parsed = fixture(f"iostat/12.6.1-{layout}.out")
    direction = "read" if layout in ("x", "json", "human") else None
    reference = figures(fixture("iostat/12.6.1-x.out"))
    for metric in ("iops", "bandwidth"):
        rows = [m for m in some(figures(parsed), metric) if m.layer == "whole"]
        assert sum(m.value for m in rows) == pytest.approx(sum(m.value for m in some(reference, metric)), rel=0.05)
    assert one(figures(parsed), "iops", device="vda", direction=direction).value == pytest.approx(500, rel=0.1)
    assert (len(parsed.series[0].values), parsed.series[0].axis.clock) == (2, "utc")
    assert bool(parsed.warnings) == (layout == "human")
    if "group" in layout:
        assert one(parsed.series, "iops", device="disks").layer == "total"


def test_the_first_report_is_left_out_unless_it_counts_whole_requests():
    later = "sda 200.00 800.00 0.10\n"
    assert iops(read(reports(SINCE_BOOT, later))) == [200]
    assert iops(read(reports("sda 100.00 400.00 0.10\n", later))) == [100, 200]
    assert iops(read(reports(SINCE_BOOT, later), first_report="interval")) == [3.17, 200]
    assert iops(read(reports("sda 100.00 400.00 0.10\n", later), first_report="since-boot")) == [200]


def test_a_lone_report_since_boot_is_in_no_series():
    parsed = read(reports(SINCE_BOOT))
    assert (parsed.series, one(parsed.measurements, "iops").value, codes(parsed)) == ([], 3.17, ["since_boot"])
    assert "first_report=interval" in parsed.warnings[0]


def test_each_appended_run_has_its_own_report_since_boot():
    parsed = read(reports(SINCE_BOOT, "sda 5.00 20.00 1.00\n") * 2)
    assert iops(parsed) == [5, 5]
    assert "several runs" in parsed.warnings[0]


def test_two_machines_in_one_file_are_refused():
    text = reports(SINCE_BOOT, SINCE_BOOT)
    with pytest.raises(ParseError, match="both example and other"):
        read(text + text.replace("example", "other"))


def test_a_pasted_table_is_an_ordinary_report():
    parsed = read("$ iostat -x\n  Device: r/s rkB/s r_await\n  sda 3.17 12.68 9.00")
    assert (iops(parsed), parsed.warnings) == ([3.17], [])
    assert one(figures(parsed), "request_size").value == pytest.approx(4096)


def test_rows_whose_headings_were_filtered_out_are_separate_reports():
    assert iops(read(HEADING + "sda 1.00 4.00 1.00\nsda 2.00 8.00 1.00\nsda 3.00 12.00 1.00\n")) == [1, 2, 3]


def test_a_name_on_a_line_of_its_own():
    parsed = read(reports(*["vg-data\n   7.00 28.00 1.00\nsda\n   9.00 36.00 1.00\n"] * 2), first_report="interval")
    assert (iops(parsed, "vg-data"), iops(parsed)) == ([7, 7], [9, 9])


def test_a_device_that_z_left_out_was_idle():
    parsed = read(reports(SINCE_BOOT, "sda 100.00 400.00 0.50\n", "", "sda 200.00 800.00 0.20\n"))
    assert iops(parsed) == [100, 0, 200]
    assert one(figures(parsed), "latency_mean").value == pytest.approx(0.3e-3)


def test_latency_of_zero_is_a_bound_when_busy_and_absent_when_idle():
    measurements = figures(read(HEADING + "pmem0 9000.00 36000.00 0.00\nsda 0.00 0.00 0.00\n"))
    latency = one(measurements, "latency_mean")
    assert (latency.labels["device"], latency.value, latency.bound) == ("pmem0", 1e-5, "upper")
    assert not some(measurements, "request_size", device="sda")


def test_a_damaged_row_is_missing_and_named():
    parsed = read(reports(SINCE_BOOT, "sda 100.00 400.00 0.50\n", "sda 1OO.00 4.00\n"))
    assert one(figures(parsed), "iops").value == 100
    assert "line 10" in parsed.warnings[0]


@pytest.mark.parametrize("end", ["sda 9.00 36.00 1.00\n", "sda 9.00 36.00 1.00\nsdb 9.00 36.00 1.", "sda 9.0"])
def test_a_cut_report_is_left_out(end):
    both = "sda 1.00 4.00 1.00\nsdb 2.00 8.00 1.00\n"
    parsed = read(reports(both, both) + HEADING + end, first_report="interval")
    assert (iops(parsed), iops(parsed, "sdb")) == ([1, 1], [2, 2])
    assert "cut off" in parsed.warnings[0]


@pytest.mark.parametrize(
    ("stamps", "hints", "expected", "warns"),
    [
        (("03/04/26 10:00:00", "03/04/26 10:00:01"), {}, "2026-03-04T10:00:00", True),
        (("03/04/26 10:00:00", "03/04/26 10:00:01"), {"date_order": "dmy"}, "2026-04-03T10:00:00", False),
        (("03/04/26 23:59:59", "04/04/26 00:00:00"), {}, "2026-04-03T23:59:59", False),
        (("03.04.2026 10:00:00", "03.04.2026 10:00:01"), {}, "2026-04-03T10:00:00", False),
        (("01/20/2026 12:00:00 AM", "01/20/2026 12:00:01 AM"), {}, "2026-01-20T00:00:00", False),
        (("2026年01月20日 10时00分00秒", "2026年01月20日 10时00分01秒"), {}, "2026-01-20T10:00:00", False),
        (("Time: 10:00:00 PM", "Time: 10:00:01 PM"), {}, "2026-01-20T22:00:00", False),
        (("1768903200", "1768903201"), {}, "2026-01-20T10:00:00+00:00", False),
        (("07/20/26 10:00:00", "07/20/26 10:00:01"), {"zone": "Europe/Berlin"}, "2026-07-20T08:00:00+00:00", False),
        (("2026-01-20T10:00:00+0530", "2026-01-20T10:00:01+0530"), {"zone": "UTC"}, "2026-01-20T04:30:00+00:00", False),
    ],
)
def test_times(stamps, hints, expected, warns):
    parsed = read(reports(SINCE_BOOT, SINCE_BOOT, stamps=stamps), **hints)
    assert parsed.measured_at.isoformat() == expected
    assert any("date_order" in warning for warning in parsed.warnings) == warns


def test_the_interval_hint_gives_untimed_reports_an_axis():
    axis = read(reports(SINCE_BOOT, SINCE_BOOT, SINCE_BOOT), interval=5).series[0].axis
    assert (axis.clock, axis.seconds.tolist()) == ("elapsed", [5, 10])


def test_json_with_decimal_commas_and_open_brackets():
    text = text_of("iostat/12.6.1-json.out")
    odd = re.sub(r'(": \d+)\.', r"\1,", text[: text.rindex("\t\t\t]")]).replace('"statistics": [', '"statistics": [,')
    assert figures(read(odd)) == figures(read(text))


def test_json_with_sectors_under_kilobyte_keys_is_corrected():
    text = text_of("iostat/12.6.1-json.out")
    parsed = read(re.sub(r'(kB/s": )([\d.]+)', lambda m: f"{m[1]}{float(m[2]) * 2:.2f}", text))
    assert some(figures(parsed), "bandwidth") == some(figures(read(text)), "bandwidth")
    assert "sectors" in parsed.warnings[0]


@pytest.mark.parametrize(
    "layers",
    [
        {"sda": "whole", "sda1": "slice", "sdaa": "whole", "dm-0": "stacked", "vg-log": "stacked", "loop0": "stacked"},
        {"nvme0n1": "whole", "nvme0n11": "whole", "nvme0n1p1": "slice", "nvme0c0n1": "slice", "md0": "stacked"},
        {"pmem0": "whole", "pmem0.1": "whole", "pmem1s": "whole", "pmem1sp1": "slice", "mpatha": "stacked"},
        {"sda1": "whole", "sda2": "whole"},
        {"md0": "whole", "md0p1": "slice", "dm-0": "stacked"},
        {"dm-0": "whole", "dm-1": "whole"},
    ],
)
def test_layers(layers):
    assert find_layers(list(layers)) == layers


def test_a_busy_device_of_unknown_kind_is_pointed_out():
    assert "oddity0" in read(HEADING + "sda 1.00 4.00 1.00\noddity0 5.00 20.00 1.00\n").warnings[0]
