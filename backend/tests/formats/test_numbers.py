import pytest
from hypothesis import given
from hypothesis import strategies as st

from pmemdash.formats.numbers import convert_rows, read_number

REAL = st.floats(-1e29, 1e29).filter(lambda value: not 0 < abs(value) < 1e-30)


@given(st.lists(REAL, min_size=1, max_size=6), st.sampled_from([",", "\t"]), st.booleans())
def test_seventeen_digits_come_back_to_the_last_bit(values, delimiter, quoted):
    row = delimiter.join(f'"{value:.17g}"' if quoted else f"{value:.17g}" for value in values)

    assert convert_rows([row, row], len(values), delimiter).tolist() == [values, values]


@pytest.mark.parametrize(
    "row",
    ["true,1", "false,1", "null,1", '"1_0",1', r'"\u0031",1', "1,2],[3,4", "[1],2", '"1,5"', "1", "1,2,3", '"inf",1'],
)
def test_what_is_not_two_plain_numbers_is_refused(row):
    assert convert_rows(["1,2", row], 2, ",") is None


def test_a_gap_stays_one_and_no_number_becomes_one():
    assert str(convert_rows(['"nan","1"', '"2","3"'], 2, ",").tolist()) == "[[nan, 1.0], [2.0, 3.0]]"
    assert convert_rows(['"nan","9e99"'], 2, ",") is None


def test_a_decimal_comma_between_tabs_is_not_two_cells():
    assert convert_rows(["1,5"], 2, "\t") is None


def test_what_is_too_small_to_divide_by_is_zero():
    assert convert_rows(["1e-320 1e-9"], 2).tolist() == [[0, 1e-9]]
    assert (read_number("1e-320"), read_number("1e-9")) == (0, 1e-9)
