import pytest

from backend.tests.formats.reading import codes, fixture, one, read, text_of
from pmemdash.formats.base import ParseError

WRITTEN = (
    "Linux 6.1.0 (example) \t01/20/2026 \t_x86_64_\t(2 CPU)\n\n"
    "11:59:58 PM  pswpin/s pswpout/s\n11:59:59 PM     10,50    200,00\n12:00:00 AM     20,50    400,00\n"
)


def test_each_sample_is_read_and_the_average_is_not():
    parsed = fixture("sar/12.6.1-swap.out", zone="UTC")

    assert (parsed.format, parsed.warnings) == ("sar", [])
    assert [(each.metric, len(each.values), each.axis.clock) for each in parsed.series] == [
        ("swap_in", 6, "utc"),
        ("swap_out", 6, "utc"),
    ]


def test_other_locales_and_midnight():
    parsed = read(WRITTEN + "Durchschn.:     15,50    300,00\n")
    out = one(parsed.series, "swap_out")

    assert (list(one(parsed.series, "swap_in").values), list(out.values)) == ([10.5, 20.5], [200, 400])
    assert out.axis.seconds[1] - out.axis.seconds[0] == 1


def test_the_rows_of_other_tables_are_not_taken_for_swapping():
    parsed = fixture("sar/12.6.1-several-tables.out", format="sar")

    assert (list(one(parsed.series, "swap_in").values), parsed.warnings) == ([0, 0, 0], [])


def test_a_cut_row_is_left_out():
    parsed = read(WRITTEN[:-5])

    assert list(one(parsed.series, "swap_out").values) == [200]
    assert len(parsed.warnings) == 1


def test_a_lone_report_since_boot_says_so():
    assert codes(fixture("sar/12.6.1-since-boot.out")) == ["since_boot"]


def test_a_heading_alone_is_an_error():
    with pytest.raises(ParseError, match="sample"):
        read("".join(text_of("sar/12.6.1-swap.out").splitlines(keepends=True)[:3]))
