"""The engine on what the parsers make of published figures and of fio's own output."""

import json
import subprocess

import pytest

from backend.tests.analysis.builders import by_storage, ratios, trial, with_roles
from pmemdash.analysis.reduce import combine_parts
from pmemdash.formats.assembly import RunFile, assemble
from pmemdash.formats.registry import parse
from testing.samples import PUBLISHED

ROLES = {
    "2018": ["pmem11=log", "nvme0n11=log", "*=data"],
    "2019": ["nvme1n1=log", "pmem1=log", "*=data"],
}
PARTS = {"data_reads": ("data", "read"), "data_writes": ("data", "write"), "log_writes": ("log", "write")}

published = pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the published samples are not beside this checkout")


def measurements(path):
    with path.open("rb") as file:
        (only,) = assemble([RunFile("0", path.name, parse(file, path.name))]).trials
    return [one for _, one in only.measurements]


def oracle(year, metric):
    """The breakdown of the Oracle pair of one year, and what is expected of it."""
    names = {"nvme": f"oracle-{year}-nvme.iostat.txt", "pmem": f"oracle-{year}-vpmem.iostat.txt"}
    cases = json.loads((PUBLISHED / "expected.json").read_text())
    expected = next(case["expect"] for case in cases if case.get("files", {}).get("baseline") == names["nvme"])
    pair = [
        trial(*with_roles(measurements(PUBLISHED / name), *ROLES[year]), storage=storage, platform="esxi")
        for storage, name in names.items()
    ]
    return by_storage(pair, metric, across=["role", "direction"]), expected


@published
@pytest.mark.parametrize("year", ROLES)
def test_the_oracle_pairs_give_the_published_ratios(year):
    answer, expected = oracle(year, "iops")
    found = ratios(answer.cells, "role", "direction")
    found = {name: found[part] for name, part in PARTS.items()} | {"total": answer.totals[0].ratio}
    assert {name: found[name] for name in expected["ratio"]} == pytest.approx(expected["ratio"], abs=5e-5)
    assert [finding.code for finding in answer.findings] == ["too_few_trials"]


@published
def test_the_2018_latencies_are_weighted_and_their_ratios_are_bounds():
    answer, expected = oracle("2018", "latency_mean")
    latencies = [expected["baseline"][f"{part}_latency_s"] for part in ("data_read", "data_write", "log_write")]
    assert [cell.baseline_value for cell in answer.cells] == pytest.approx(latencies, rel=1e-4)
    assert [(cell.value, cell.bound) for cell in answer.cells] == [(pytest.approx(1e-5), "upper")] * 3
    assert "more than 57x lower latency than NVMe (< 10 µs against 571 µs)" in answer.cells[1].sentence


def test_merged_percentiles_equal_fios_own_for_both_directions(tmp_path):
    job = "--name=mix --ioengine=null --rw=randrw --size=64m --unified_rw_reporting=both --output-format=json+"
    report = tmp_path / "fio.json"
    subprocess.run(["fio", *job.split(), f"--output={report}"], cwd=tmp_path, check=True, timeout=60)
    own = json.loads(report.read_text())["jobs"][0]["mixed"]["clat_ns"]["percentile"]
    parts = [one for one in measurements(report) if "direction" in one.labels]
    for percent in (50, 95, 99, 99.9):
        assert len([one for one in parts if one.metric == f"latency_p{percent}"]) == 2
        assert combine_parts(f"latency_p{percent}", parts).value * 1e9 == pytest.approx(own[f"{percent:f}"])
