"""The quick way to read a perfmon log gives what the careful one would, or gives up."""

import csv
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pmemdash.formats.numbers import read_number
from pmemdash.formats.pdh_quoted import convert

TIME = "03/14/2026 10:00:00.250"
REAL = st.floats(-1e29, 1e29).filter(lambda value: not 0 < abs(value) < 1e-30 and value != 9e9)
ODD = st.lists(st.sampled_from([*'"" ,,.-e019[]\t\n', "true", "null", "9e9", '" "', '","']), max_size=5).map("".join)


def line(cells, delimiter=","):
    return delimiter.join(f'"{cell}"' for cell in (TIME, *cells)) + "\n"


def plain(values):
    return [[None if math.isnan(value) else value for value in row] for row in values.tolist()]


@given(st.lists(REAL | st.none(), min_size=1, max_size=6), st.sampled_from([",", "\t"]))
def test_digits_come_back_to_the_last_bit_and_blanks_as_gaps(row, delimiter):
    text = line([" " if value is None else f"{value:.17g}" for value in row], delimiter) * 2

    times, values = convert(text, len(row), delimiter)

    assert (times.tolist(), plain(values)) == ([TIME, TIME], [row, row])


@pytest.mark.parametrize(
    "cells",
    [
        ["true", 1],
        ["false", 1],
        ["null", 1],
        [r"\u0031", 1],
        ["1_0", 1],
        ["1,5"],
        ["1,2],[3", 4],
        ["[1]", 2],
        [1],
        [1, 2, 3],
        ["9e9", 1],
        ["1e30", 1],
    ],
)
def test_what_only_json_takes_for_two_numbers_is_left_for_a_closer_look(cells):
    assert convert(line([1, 2]) + line(cells), 2, ",") is None


def test_a_decimal_comma_between_tabs_is_not_two_cells():
    assert convert(line(["1,5", ""], "\t"), 2, "\t") is None


@settings(max_examples=500)
@given(ODD, ODD)
def test_odd_cells_are_never_read_in_another_way(first, second):
    text = line([first, second])

    if converted := convert(text, 2, ","):
        rows = csv.reader(text.splitlines())
        assert plain(converted[1]) == [[read_number(cell) for cell in row[1:]] for row in rows]
