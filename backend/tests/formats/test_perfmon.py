import csv
import io

import pytest

from backend.tests.formats.reading import figures, fixture, one, read, some, text_of
from pmemdash.formats.base import ParseError

FILE = "perfmon/written-sql-server.csv"


def log(*counters, values=("1",), zone="(UTC)(0)"):
    header = ",".join(f'"{cell}"' for cell in (f"(PDH-CSV 4.0) {zone}", *counters))
    rows = (f'"01/20/2026 10:00:0{n}.000"' + f',"{value}"' * len(counters) for n, value in enumerate(values))
    return "\r\n".join([header, *rows]) + "\r\n"


def resave(change=str, delimiter=",", order=list):
    header, *rows = csv.reader(io.StringIO(text_of(FILE)))
    out = io.StringIO()
    rows = [[row[0], *(change(cell.strip()) for cell in row[1:])] for row in rows]
    csv.writer(out, delimiter=delimiter).writerows(order(row) for row in [["Test 7", ""], header, *rows, ["", ""]])
    return out.getvalue()


def test_counters_become_metrics_in_base_units():
    parsed = fixture(FILE)
    means = figures(parsed)
    assert one(means, "iops", device="0 C:", direction="write").value == 200
    assert one(means, "latency_mean").value == pytest.approx((100 * 0.004 + 300 * 0.002 + 400 * 0.00025) / 800)
    assert one(means, "device_busy").value == 24.5
    assert one(means, "cpu_busy", cpu=None).value == 40.25
    assert one(means, "log_flush_wait_time", database="tpcc").value == 0.25
    assert one(means, r"Process(sqlservr#1)\IO Read Bytes/sec").unit == "B/s"
    assert (parsed.measured_at.isoformat(), parsed.warnings) == ("2026-03-04T09:00:00.250000+00:00", [])


def test_no_io_is_counted_twice():
    means = figures(fixture(FILE))
    assert {m.labels["device"]: m.layer for m in some(means, "iops")} == {
        "0 C:": "whole",
        "1 L:": "whole",
        "_Total": "total",
        "C:": "stacked",
        "_Total (logical)": "total",
    }
    assert [m.layer for m in some(means, "throughput")] == ["whole", "total"]
    assert one(means, "cpu_busy", cpu="0").layer == "slice"


@pytest.mark.parametrize(
    ("owners", "whole"),
    [
        (("LogicalDisk(C:)", "LogicalDisk(_Total)", "PhysicalDisk(_Total)"), "C:"),
        (("LogicalDisk(_Total)", "PhysicalDisk(_Total)"), "_Total"),
        (("PhysicalDisk(0 C:)", "PhysicalDisk(0 C:)"), "0 C:"),
    ],
)
def test_exactly_one_view_of_the_disks_counts(owners, whole):
    series = read(log(*(rf"\\H\{owner}\Disk Reads/sec" for owner in owners))).series
    assert [s.labels["device"] for s in series if s.layer == "whole"] == [whole]


def test_two_processor_objects_give_one_figure():
    names = (rf"\\H\{kind}(_Total)\% Processor Time" for kind in ("Processor", "Processor Information"))
    assert len(some(read(log(*names)).series, "cpu_busy")) == 1


def test_hosts_become_targets():
    series = read(log(*(rf"\\{host}\MSSQL$A:Databases(db)\Log Flushes/sec" for host in ("H1", "H2")))).series
    assert [(s.labels["target"], s.labels["database"]) for s in series] == [("H1", "A/db"), ("H2", "A/db")]


@pytest.mark.parametrize(
    ("encoding", "counter", "metric"),
    [
        ("cp1252", r"Physikalischer Datenträger(0 C:)\Lesevorgänge/s", "iops"),
        ("cp1252", r"Disque physique(0 C:)\Moyenne disque, octets/écriture", "request_size"),
        ("cp1251", r"Физический диск(0 C:)\Обращений чтения с диска/с", "iops"),  # noqa: RUF001
        ("cp932", r"Process(表示ソフト)\Thread Count", None),
        ("gbk", r"Process(数据库服务器进程)\Thread Count", None),
        ("cp949", r"Process(데이터베이스)\Thread Count", None),
    ],
)
def test_code_pages_and_translations(encoding, counter, metric):
    assert read(log(rf"\\H\{counter}").encode(encoding)).series[0].metric == (metric or counter)


def test_the_encoding_hint_settles_a_code_page():
    counter = r"Pamięć\Dostępne bajty"
    assert read(log(rf"\\H\{counter}").encode("cp1250"), encoding="cp1250").series[0].metric == counter


@pytest.mark.parametrize(
    "text",
    [
        resave(),
        resave(delimiter="\t"),
        resave(lambda cell: cell.replace(".", ","), ";"),
        resave(lambda cell: cell.replace(".", ",")),
        resave(lambda cell: cell and f"{float(cell):,.5f}"),
        resave(order=lambda row: row[1:] + row[:1]),
    ],
    ids=["unquoted", "tabs", "semicolons", "quoted commas", "thousands", "time last"],
)
def test_a_spreadsheets_copy_gives_the_same_figures(text):
    parsed = read(text)
    assert (figures(parsed), parsed.warnings) == (figures(fixture(FILE)), [])


def test_a_comma_that_could_be_either_asks_for_a_hint():
    text = log(r"\\H\Memory\Pages/sec", values=("1,234",))
    assert "decimal=comma" in read(text).warnings[0]
    assert read(text, decimal="comma").series[0].values[0] == 1.234


def test_a_heading_with_no_bias_asks_for_the_zone():
    text = log(r"\\H\Memory\Pages/sec", zone="(")
    assert (read(text).series[0].axis.clock, "zone" in read(text).warnings[0]) == ("local", True)
    assert read(text, zone="+09:00").measured_at.isoformat() == "2026-01-20T01:00:00+00:00"


def test_a_cut_row_is_left_out():
    parsed = read(text_of(FILE)[:-5])
    assert len(parsed.series[0].values) == 4
    assert "cut off" in parsed.warnings[0]


def test_appended_logs_must_have_the_same_counters():
    with pytest.raises(ParseError, match="line 3: a second log"):
        read(log(r"\\H\Memory\Pages/sec") + log(r"\\H\System\Threads"))


def test_too_many_columns_are_refused():
    with pytest.raises(ParseError, match="limit is 50,000"):
        read(log(*(rf"\\H\P({n})\C" for n in range(50_010))))
