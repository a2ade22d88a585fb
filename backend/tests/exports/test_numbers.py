import csv
import io
import zipfile
from urllib.parse import unquote

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from pmemdash.core.errors import TooLarge
from pmemdash.exports import sheets
from pmemdash.formats.csv_output import csv_blocks, restore
from pmemdash.metrics.records import Measurement
from testing.factories import make_run, make_trial
from testing.texts import HOSTILE
from testing.uploads import upload
from testing.waiting import ok

ALL_DIGITS = 0.1 + 0.2


def add(db, platform, value, run=None, **columns):
    labels = {"platform": platform, "build": HOSTILE, "unit": "rack 4"}
    run = run or make_run(db)
    make_trial(db, run, labels, [Measurement("iops", value, {"source": "fio", "direction": "read"})], **columns)


@pytest.fixture
def study(client, db):
    for platform, value in (("native", 100), ("native", 102), ("kvm", 90), ("kvm", 91)):
        add(db, platform, value, fingerprint=str(value))
    add(db, "kvm", ALL_DIGITS, excluded_reason=HOSTILE)
    add(db, "kvm", 2, invalid_reason="fio failed.")
    add(db, "kvm", 91, fingerprint="91")
    add(db, "kvm", 3, make_run(db, status="failed"))
    add(db, "kvm", 4, make_run(db, "another"))
    db.commit()
    spec = {"chart": "ratio", "metric": "iops", "by": "platform", "baseline": "native"}
    ok(client.post("/figures", json={"study": "s", "title": HOSTILE, "spec": spec}))
    return ok(client.patch("/studies/s", json={"name": HOSTILE, "notes": "\x1b_x0041_" + "n" * 40_000}))


def records(sheet):
    heading, *rows = sheet.values
    return [dict(zip(heading, row, strict=True)) for row in rows]


def test_csv_has_every_measurement_and_says_which_are_left_out(client, study):
    response = client.get(f"/studies/{study['id']}/numbers.csv")

    rows = list(csv.DictReader(io.StringIO(response.text)))
    assert [(float(row["value"]), row["left_out"]) for row in rows] == [
        *((value, "") for value in (100, 102, 90, 91)),
        *((ALL_DIGITS, "excluded"), (2, "invalid"), (91, "repeated"), (3, "run_not_succeeded")),
    ]
    assert rows[4]["build"] == rows[4]["left_out_reason"] == f"'{HOSTILE}"
    assert [rows[0][name] for name in ("label:unit", "source", "direction", "trial")] == ["rack 4", "fio", "read", "1"]
    kind, _, name = response.headers["content-disposition"].partition("; filename*=UTF-8''")
    assert (kind, unquote(name)) == ("attachment", HOSTILE.replace("/", "_") + ".csv")
    assert not set(name) & set(' <>"$;')


@given(st.text("'=+-@ \t\r\n\",a1", min_size=1))
def test_any_text_is_inert_in_csv_and_can_be_restored(text):
    [_, [cell]] = csv.reader(io.StringIO("".join(csv_blocks(["a"], [[text]])), newline=""))

    assert not cell.lstrip(" ").startswith(tuple("=+-@\t\r\n"))
    assert restore(cell) == text


def test_the_workbook_has_the_engines_cells_and_keeps_text_as_text(client, study):
    content = client.get(f"/studies/{study['id']}/numbers.xlsx").content

    about, figure, measurements, findings = book = openpyxl.load_workbook(io.BytesIO(content))
    [saved] = ok(client.get(f"/studies/{study['id']}/figures"))
    drawn = ok(client.post("/figures/data", json=saved["request"]))
    [cell] = drawn["comparisons"][0]["cells"]
    row = records(figure)[0]
    assert [row[name] for name in ("ratio", "low", "high", "n")] == [90.5 / 101, cell["low"], cell["high"], 2]
    excluded = records(measurements)[4]
    assert (excluded["value"], excluded["build"], excluded["left_out"]) == (ALL_DIGITS, HOSTILE, "excluded")
    assert [one["message"] for one in records(findings)] == [one["message"] for one in drawn["findings"]] != []
    said = records(about)
    assert said[0]["text"] == HOSTILE
    assert unescape("".join(one["text"] for one in said if one["item"].startswith("notes"))) == study["notes"]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n", "b"}
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        assert not any(b"<f>" in parts.read(name) for name in parts.namelist())


def test_long_tables_go_on_in_another_sheet_and_a_long_cell_is_refused(monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 3)
    book, file = sheets.Sheets(), io.BytesIO()
    book.add("[a]: " + "😀" * 40, ["n"], [[1], [2], ["#N/A"]])
    book.save(file)

    first, second = openpyxl.load_workbook(file)
    assert (first.title, second.title) == ("a   " + "😀" * 13, "a   " + "😀" * 11 + " (2)")
    assert (records(first), records(second)) == ([{"n": 1}, {"n": 2}], [{"n": "#N/A"}])
    assert second["A2"].data_type == "s"
    with pytest.raises(TooLarge, match="32,767 characters"):
        sheets.Sheets().add("long", ["x" * 32_768], [])


@pytest.mark.parametrize(("inline", "media_type"), [(False, "application/octet-stream"), (True, "text/plain")])
def test_a_raw_file_is_never_served_as_a_page(client, inline, media_type):
    page = b"<!doctype html><script>alert(1)</script>"
    [run] = upload(client, {f"{HOSTILE}; x.html": page})

    response = client.get(f"/artifacts/{run['artifacts'][0]['id']}/content", params={"inline": inline})

    assert (run["artifacts"][0]["name"], response.content) == (f"{HOSTILE}; x.html", page)
    assert response.headers["content-type"].partition(";")[0] == media_type
    assert response.headers["x-content-type-options"] == "nosniff"
    assert response.headers["content-security-policy"].startswith("sandbox")
    assert response.headers["content-disposition"].endswith("''script%3E%20%24%28id%29%3B%20x.html")
