"""Results tables as xlsx."""

import io
import zipfile
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backend.tests.formats.reading import read
from backend.tests.formats.tables.test_text import table, warned
from backend.tests.formats.test_registry import edits, seeded, survive
from pmemdash.formats.base import ParseError

SHEET = "xl/worksheets/sheet1.xml"


def workbook():
    book = openpyxl.Workbook()
    first = book.active
    first.title = "Native"
    for row in (
        ["Results of March"],
        ["Storage", "Threads", "Latency (ms)", None, "CPU", "IOPS"],
        [None, None, "mean", "p99", None, None],
        ["NVMe", 1, 1.234, 2, 0.25, "=500*2"],
        [None, 2, 3, 4, 0.5, 2000],
    ):
        first.append(row)
    for cells in ("A1:F1", "A2:A3", "B2:B3", "C2:D2", "A4:A5"):
        first.merge_cells(cells)
    first["E4"].number_format = first["E5"].number_format = "0%"
    second = book.create_sheet("VMmark")
    second.append(["Tiles", "Date", "Score"])
    second.append([3, date(2026, 3, 4), 3.105])
    book.create_sheet("About").append(["Nothing here"])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def rewritten(change, part=SHEET):
    with (
        zipfile.ZipFile(io.BytesIO(BOOK)) as old,
        zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return saved.getvalue()


BOOK = workbook()


def test_every_sheet_is_read_with_merged_cells_percents_and_formulas():
    parsed = read(rewritten(lambda xml: xml.replace(b"<v />", b"<v>1000</v>").replace(b"<v></v>", b"<v>1000</v>")))
    case = {"storage": "nvme", "sheet": "Native"}
    assert table(parsed) == [
        (case | {"threads": "1"}, {"latency_mean": 0.001234, "latency_p99": 0.002, "cpu_busy": 25, "iops": 1000}),
        (case | {"threads": "2"}, {"latency_mean": 0.003, "latency_p99": 0.004, "cpu_busy": 50, "iops": 2000}),
        ({"tiles": "3", "sheet": "VMmark"}, {"score": 3.105}),
    ]
    assert (parsed.results[2].measured_at, parsed.warnings) == (datetime.fromisoformat("2026-03-04"), [])


def test_a_stray_cell_far_down_changes_no_figure():
    stray = b'<row r="1000000"><c r="A1000000" t="inlineStr"><is><t>end</t></is></c></row></sheetData>'

    far = read(rewritten(lambda xml: xml.replace(b"</sheetData>", stray)), "a.xlsx")

    assert [one.measurements for one in far.results] == [one.measurements for one in read(BOOK, "a.xlsx").results]


def test_a_formula_with_no_stored_value_is_missing():
    parsed = read(BOOK)
    assert "iops" not in table(parsed)[0][1]
    assert warned(parsed, "no stored value")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: rewritten(lambda xml: xml + b" " * 51_000_000), "unpacks to over 50 MB"),
        (lambda: rewritten(lambda xml: xml.replace(b'<row r="5"', b'<row r="99999999999"')), "1,048,576 rows"),
        (lambda: BOOK[:-100], "damaged or cut off"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), r"\.xls\).*Save it"),
        (
            lambda: b"PK\x03\x04" + bytes(26) + b"mimetypeapplication/vnd.oasis.opendocument.spreadsheet",
            r"\.ods.*Save it",
        ),
    ],
    ids=["bomb", "far row", "cut", "xls", "ods"],
)
def test_a_refusal_says_why(make, cause):
    with pytest.raises(ParseError, match=cause):
        read(make(), "a.xlsx")


@settings(seeded, max_examples=300)
@given(st.sampled_from([None, SHEET, SHEET, "xl/workbook.xml", "xl/styles.xml"]), edits)
def test_any_damage_gives_a_result_or_a_parse_error(part, edit):
    share, length, inserted = edit

    def damage(content):
        start = int(len(content) * share)
        return content[:start] + inserted + content[start + length :]

    survive(rewritten(damage, part) if part else damage(BOOK), "a.xlsx")
