"""Results tables as text."""

import json
import re
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backend.tests.formats.reading import figures, one, read
from backend.tests.formats.test_registry import ODD, SAVED, edits, seeded, survive
from pmemdash.formats.base import ParseError
from pmemdash.formats.tables.suggestions import suggest
from testing.samples import PUBLISHED

ROOT = Path(__file__).parents[4]
PLAIN = "Storage,Threads,IOPS,Latency (ms)\nNVMe,8,300500,0.25\nvPMEM,8,650000,0.125\n"
EXPECTED = [
    ({"storage": "nvme", "threads": "8"}, {"iops": 300500, "latency_mean": 0.00025}),
    ({"storage": "pmem", "threads": "8"}, {"iops": 650000, "latency_mean": 0.000125}),
]
LONG = (
    "Storage,Threads,Metric,Value,Unit\nNVMe,8,IOPS,300500,\nNVMe,8,Latency,250,us\n"
    "vPMEM,8,Bandwidth,N/A,MB/s\nvPMEM,8,iops,650,kIOPS\nvPMEM,8,latency_mean,0.125,ms\n"
)
LAYOUTS = {
    "tabs": PLAIN.replace(",", "\t"),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ",").replace("300500", "300.500"),
    "grouped": PLAIN.replace("300500", '"300,500"').replace("650000", "650 000"),
    "titles and notes": f"IOPS, latency\nDate:,2026-01-02\n\n{PLAIN}\n* measured twice, see the log\n",
    "empty rows": PLAIN.replace("\n", "\n,,,\n"),
    "units row": PLAIN.replace(" (ms)\n", "\n,,1/s,ms\n"),
    "units twice": PLAIN.replace("\n", "\n,-,-,ms\n", 1),
    "units in cells": "Storage,Threads,IOPS,Latency\nNVMe,8,300.5k,0.25 ms\nvPMEM,8.0,650k,125 µs\n",
    "repeated header": PLAIN.replace("vPMEM", PLAIN.splitlines()[0] + "\nvPMEM"),
    "markdown": "# Results\n\n| Storage | Threads | IOPS | Latency (ms) |\n|---|--:|--:|--:|\n"
    "| NVMe | 8 | 300500 | 0.25 |\n| vPMEM | 8 | **650000** | 0.125 |\n\nBoth ran twice.\n",
    "index column": ",Storage,Threads,IOPS,Latency (ms)\n0,NVMe,8,300500,0.25\n1,vPMEM,8,650000,0.125\n",
    "long form": LONG,
}


def table(parsed):
    return [(row.case, {each.metric: each.value for each in row.measurements}) for row in parsed.results]


def warned(parsed, text):
    return any(text in warning for warning in parsed.warnings)


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the folder of third-party samples is not beside the repo")
def test_the_published_table():
    name = "emulated-nvdimm.csv"
    (entry,) = (entry for entry in json.loads((PUBLISHED / "expected.json").read_text()) if entry.get("file") == name)
    parsed = read((PUBLISHED / name).read_bytes())
    rows = {case["storage"]: values for case, values in table(parsed) if case["pattern"] == "4k random read"}
    assert parsed.warnings == []
    assert entry["expect"] == pytest.approx(
        {
            "rows": len(parsed.results),
            "nvdimm_4k_random_read_iops": rows["nvdimm"]["iops"],
            "nvdimm_4k_random_read_latency_s": rows["nvdimm"]["latency_mean"],
            "nvdimm_over_nvme_4k_random_read_iops": rows["nvdimm"]["iops"] / rows["nvme"]["iops"],
        },
        rel=1e-4,
    )


@pytest.mark.parametrize(
    "content", [*LAYOUTS.values(), *(way(PLAIN) for way in SAVED.values())], ids=[*LAYOUTS, *SAVED]
)
def test_every_layout_reads_the_same(content):
    parsed = read(content)
    assert (parsed.format, table(parsed), parsed.warnings) == ("table", EXPECTED, [])


@pytest.mark.parametrize(
    ("heading", "metric", "value", "direction"),
    [
        ("Bandwidth (MiB/s)", "bandwidth", 2 * 2**20, None),
        ("Throughput MB/s", "bandwidth", 2e6, None),
        ("Write BW [Gbit/s]", "bandwidth", 2.5e8, "write"),
        ("Latency [ms]", "latency_mean", 2e-3, None),
        ("avg_read_latency_us", "latency_mean", 2e-6, "read"),
        ("LATENCY IN µS", "latency_mean", 2e-6, None),
        ("p99 latency us", "latency_p99", 2e-6, None),
        ("Latency p99.9 (ms)", "latency_p99.9", 2e-3, None),
        ("95th percentile (ms)", "latency_p95", 2e-3, None),
        ("Max latency (s)", "latency_max", 2, None),
        ("kIOPS", "iops", 2000, None),
        ("IOPS (K)", "iops", 2000, None),
        ("IOPS (thousands)", "iops", 2000, None),
        ("Read IOPS", "iops", 2, "read"),
        ("TPM", "throughput", 2 / 60, None),
        ("ops/sec", "throughput", 2, None),
        ("VMmark 3.1 score", "score", 2, None),
        ("CPU %", "cpu_busy", 2, None),
        ("Recovery time (min)", "recovery_time", 120, None),
        ("Latency stddev (us)", "Latency stddev", 2e-6, None),
        ("Latency (min)", "Latency (min)", 2, None),
        ("Max IOPS", "Max IOPS", 2, None),
        ("NVMe kIOPS", "NVMe kIOPS", 2000, None),
        ("IOPS per core", "IOPS per core", 2, None),
        ("Power (W)", "Power (W)", 2, None),
    ],
)
def test_a_heading_gives_metric_and_unit(heading, metric, value, direction):
    (found,) = figures(read(f"Storage,{heading}\nnvme,2\n"))
    assert (found.metric, found.value, found.labels.get("direction")) == (metric, pytest.approx(value), direction)


def test_settings_are_case_labels_and_the_rest_describes():
    parsed = read(
        "Block size (KB);Queue depth;VMs;SET %;Device;Run;Date;Notes;Score\n"
        "4;32;2;20%;P3700;1;14.03.2026 09:30;cold;1,5\n4;32;2;20%;P3700;2;15.03.2026 09:30;;1,6\n"
    )
    first, second = parsed.results
    assert first.case == second.case
    assert first.case == {"bs": "4k", "iodepth": "32", "vm_count": "2", "set_share": "20", "device_name": "P3700"}
    assert first.details == {"run": "1", "date": "14.03.2026 09:30", "notes": "cold"}
    assert second.measured_at == datetime.fromisoformat("2026-03-15T09:30")


def test_a_date_that_fits_two_orders_is_warned_of():
    assert warned(read("Date,IOPS\n01/02/2026,5\n01/03/2026,6\n"), "date_order")


def test_a_missing_unit_is_never_guessed():
    text = PLAIN.replace(" (ms)", "")
    assert [list(values) for _, values in table(read(text))] == [["iops"], ["iops"]]
    assert warned(read(text), "units=Latency:")
    assert table(read(text, units="Latency:ms")) == EXPECTED
    with pytest.raises(ParseError, match="Bandwidth has no unit"):
        read("Storage,Bandwidth\nnvme,5\n")


def test_megabytes_that_are_mebibytes_are_warned_of():
    text = "Pattern,IOPS,Bandwidth (MB/s)\n4k random read,256000,1000\n"
    assert one(figures(read(text)), "bandwidth").value == 1e9
    assert warned(read(text), "units=Bandwidth:MiB/s")
    hinted = read(text, units="Bandwidth:MiB/s")
    assert (one(figures(hinted), "bandwidth").value, hinted.warnings) == (256000 * 4096, [])


def test_units_that_disagree_give_no_latency():
    assert table(read("Storage,IOPS,Latency (ms)\n,,us\nnvme,5,7\n"))[0][1] == {"iops": 5, "Latency ms or us ?": 7}


def test_bounds_stay_and_missing_is_not_zero():
    parsed = read("Storage,IOPS,Latency (us)\na,-,< 10\nb,N/A,\nc,0,oops\n")
    assert [(each.value, each.bound) for each in figures(parsed)] == [(1e-5, "upper"), (0, None)]
    assert warned(parsed, "cannot be read were left out: line 4")


@pytest.mark.parametrize("row", ["Average,8,475250,0.19", "NVMe total,,950500,", ",,950500,0.19"])
def test_a_summary_row_is_no_trial(row):
    parsed = read(f"{PLAIN}{row}\n")
    assert table(parsed) == EXPECTED
    assert warned(parsed, "averages or totals were left out: line 4")


def test_an_ambiguous_number_stops():
    text = "Storage;IOPS\nnvme;900\npmem;1.234\n"
    with pytest.raises(ParseError, match=r"line 3: 1\.234 .*decimal=comma"):
        read(text)
    assert [table(read(text, decimal=mark))[1][1]["iops"] for mark in ("point", "comma")] == [1.234, 1234]


def test_a_rate_does_not_take_three_decimals_from_another_column():
    with pytest.raises(ParseError, match="line 2: 300,500 "):
        read("Storage;IOPS;Latency (ms)\nnvme;300,500;0,25\n")


@pytest.mark.parametrize("end", ["SAN", "SAN,8,12", 'SAN,8,1200,"0.'])
def test_a_cut_last_row_is_dropped(end):
    parsed = read(PLAIN + end)
    assert table(parsed) == EXPECTED
    assert warned(parsed, "cut off")


def test_a_row_with_an_unquoted_comma_is_not_shifted():
    parsed = read(f"{PLAIN}SAN,8,12,500,0.5\n")
    assert table(parsed) == EXPECTED
    assert warned(parsed, "more or fewer cells")


def test_rows_under_different_titles_are_different_cases():
    parsed = read("Threads,IOPS\nNVMe,\n8,100\nPMEM,\n8,200\n")
    assert [row.case["section"] for row in parsed.results] == ["NVMe", "PMEM"]


def test_a_group_name_is_carried_down():
    parsed = read("Storage,Threads,IOPS\nnvme,1,10\n,2,20\npmem,1,30\n,2,40\n")
    assert [row.case["storage"] for row in parsed.results] == ["nvme", "nvme", "pmem", "pmem"]
    assert warned(parsed, "took the label above")


def test_two_columns_of_one_metric_are_not_added():
    parsed = read("Storage,TPS,TPM\nnvme,10,600\n")
    assert table(parsed)[0][1] == {"throughput": 10, "TPM (column 3)": 10}


def test_an_unknown_setting_is_warned_of():
    text = "Storage,Stripes,IOPS\nnvme,1,10\nnvme,2,20\n"
    assert warned(read(text), "label_columns=Stripes")
    assert [row.case["stripes"] for row in read(text, label_columns="Stripes").results] == ["1", "2"]


def test_values_are_listed_and_mapped_only_when_asked():
    text = "Storage,Pattern,IOPS\nNVDIMM,4k random read,5\nNVDIMM,other,6\n"
    parsed = read(text)
    assert parsed.results[0].case == {"storage": "nvdimm", "pattern": "4k random read"}
    assert [(each.value, each.rows) for each in parsed.label_values] == [
        ("NVDIMM", 2),
        ("4k random read", 1),
        ("other", 1),
    ]
    chosen = {each.label: {each.value: each.suggested} for each in parsed.label_values if each.suggested}
    mapped = read(text, value_map=json.dumps(chosen))
    assert mapped.results[0].case == {"storage": "pmem", "bs": "4k", "rw": "randread"}
    assert mapped.label_values == parsed.label_values


@pytest.mark.parametrize(
    ("value", "labels"),
    [
        ("64k sequential write", {"bs": "64k", "rw": "write"}),
        ("70/30 random", {"rw": "randrw", "rwmixread": "70"}),
        ("RAM disk", {"storage": "ram"}),
        ("bare metal", {"platform": "native"}),
        ("NVMe and PMEM", {}),
    ],
)
def test_suggestions(value, labels):
    assert suggest("name", value) == labels


@pytest.mark.parametrize(
    "text",
    [
        "We measured IOPS, latency and more.\nIt took 3 days, 2 of them idle.\n",
        "[global]\nbs=4k,8k\nrate_iops=100,200\n",
        "name,age\nAda,36\n",
        "columns = [\n    iops, latency,\n    1, 2,\n]\n",
        "Storage  IOPS\nnvme     5\n",
        *((ROOT / name).read_text() for name in ("Makefile", "pyproject.toml", "backend/pmemdash/formats/base.py")),
    ],
    ids=range(8),
)
def test_other_text_is_not_claimed(text):
    with pytest.raises(ParseError, match="not recognised"):
        read(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Time (s),IOPS\n" + "".join(f"{n},50\n" for n in range(9)), "samples over time"),
        ("Timestamp,IOPS\n" + "".join(f"2026-03-14 09:30:0{n},50\n" for n in range(9)), "samples over time"),
        ("IOPS" + ",a" * 50_001 + "\n1" + ",1" * 50_001, "more than 50,000 columns"),
        (PLAIN + '"SAN,8,1,1\nRAM,8,1,1\n', "line 4: a quotation mark"),
    ],
    ids=range(4),
)
def test_a_refusal_says_why(text, cause):
    with pytest.raises(ParseError, match=re.escape(cause)):
        read(text)


@seeded
@given(st.sampled_from([*LAYOUTS.values()]), st.lists(edits, max_size=4), st.floats(0, 2))
def test_any_damage_gives_a_result_or_a_parse_error(text, changes, kept):
    content = text.encode()
    for share, length, inserted in changes:
        start = int(len(content) * share)
        content = content[:start] + inserted + content[start + length :]
    survive(content[: int(len(content) * kept)], "a.csv", format="table")


WORDS = [
    "IOPS",
    "Latency",
    "ms",
    "Metric",
    "Value",
    "Unit",
    "Date",
    "Run",
    "Total",
    "1.234",
    "<5",
    "4k",
    "1/2/26",
    "bs",
]


@seeded
@given(st.lists(st.lists(st.sampled_from([*WORDS, *(odd.decode() for odd in ODD)]), max_size=5), max_size=6))
def test_any_grid_gives_a_result_or_a_parse_error(rows):
    survive("\n".join(map(";".join, rows)), "a.csv", format="table")
