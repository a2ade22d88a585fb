"""Files that may be one recording or several, and must not be read either way in silence."""

import pytest

from backend.tests.formats.reading import read

TABLE = "Device r/s rkB/s r_await\nsda 300.00 1200.00 0.20\n\n"


def stamped(*seconds):
    return "".join(f"2026-01-20T10:00:{second:02}+0000\n{TABLE}" for second in seconds)


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        (stamped(1, 2, 3, 40, 41), "jump by 37 s"),
        (stamped(1, 2, 3, 5, 6), None),
        (TABLE * 2 + "$ iostat -x 1\n" + TABLE * 2, "other text"),
        (TABLE * 2 + "after\n" + TABLE * 2, "other text"),
        ("$ iostat -x 1\n" + TABLE * 4 + "$ exit\n", None),
        (TABLE * 2 + TABLE.replace("r_await", "await") * 2, "columns change"),
    ],
)
def test_iostat_tables_of_several_runs_with_no_banner(text, sign):
    warnings = read(text, first_report="interval").warnings

    assert [sign in warning for warning in warnings] == ([True] if sign else [])


@pytest.mark.parametrize(
    ("heading", "seconds", "trials", "warns"),
    [
        ("", (1, 2, 5, 6, 12, 14), 6, True),
        ("", (1, 2, 3, 4, 5, 6), 0, False),
        ("", (61, 60, 65, 62, 60, 74), 6, False),
        ("trial,", (1, 2, 5, 6, 12, 14), 6, False),
    ],
)
def test_a_table_with_uneven_times(heading, seconds, trials, warns):
    rows = "".join(f"{f'{n + 1},' if heading else ''}{second},{900 + n}\n" for n, second in enumerate(seconds))

    parsed = read(f"{heading}time,tps\n{rows}", "a.csv")

    assert (len(parsed.results), any("uneven steps" in warning for warning in parsed.warnings)) == (trials, warns)
