"""fio's normal and terse output, against the JSON that the same run printed."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backend.tests.formats.reading import codes, figures, one, read, some, text_of
from backend.tests.formats.test_registry import SAVED, edits, seeded, survive
from pmemdash.formats import source
from pmemdash.formats.base import ParseError

RUNS = ("mix", "stonewall", "new-group", "both", "status", "signal", "failed", "client")
KINDS = ("fio-text", "fio-terse")
TERSE_LINE = re.compile(r"^[2-5]?;.*\n", re.MULTILINE)


def everything(run):
    return text_of(f"fio-all/3.33-{run}.out")


def printed(run, kind="fio-text"):
    """What the run would have printed in one format alone."""
    text = re.sub(r"^\{\n.*?^\}\n", "", everything(run), flags=re.MULTILINE | re.DOTALL)
    if kind == "fio-text":
        return TERSE_LINE.sub("", text)
    return "".join(re.findall(r"^(?:[2-5];|fio: ).*\n", text, re.MULTILINE))


def rates(parsed):
    return [sum(m.value for m in some(r.measurements, "iops") if m.layer == "whole") for r in parsed.results]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("run", [run for run in RUNS if run != "failed"])
def test_every_figure_agrees_with_the_json(run, kind):
    parsed, exact = read(printed(run, kind)), figures(read(everything(run)))
    assert parsed.format == kind
    metrics = {m.metric for m in figures(parsed)}
    assert metrics >= {"iops", "bandwidth", "latency_mean", "latency_max", "latency_p99", "completion_latency_mean"}
    for metric in metrics:
        for direction in ("read", "write"):
            found, wanted = some(figures(parsed), metric, direction=direction), some(exact, metric, direction=direction)
            if kind == "fio-terse" and run == "stonewall" and direction == "write" and "latency_p" in metric:
                wanted = some(exact, f"total_{metric}", direction=direction)  # lat_percentiles=1, which terse hides
            assert len(found) == len(wanted), metric
            for ours, theirs in zip(found, wanted, strict=True):
                step = (1 if metric == "iops" else 1e-6) if ours.approximate or ours.bound else 0
                assert ours.value == pytest.approx(theirs.value, rel=0.02 if ours.unit == "s" else 0.002, abs=step)
                assert ours.layer == theirs.layer


@pytest.mark.parametrize("run", [run for run in RUNS if run != "new-group"])
def test_text_has_the_labels_of_the_json_that_it_records_and_no_others(run):
    for text, exact in zip(read(printed(run)).results, read(everything(run)).results, strict=True):
        assert text.case == {k: v for k, v in exact.case.items() if k not in ("direct", "sync", "size", "fsync")}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("run", "code"), [("failed", "io_errors"), ("signal", "interrupted")])
def test_a_run_that_went_wrong_says_so(run, code, kind):
    parsed = read(printed(run, kind))
    assert code in codes(parsed.results[0])
    assert parsed.warnings


def test_a_job_that_failed_before_any_request_is_a_failed_result():
    text = printed("new-group")
    text = re.sub(r"b: \(groupid.*?\n\n", "", text, flags=re.DOTALL)
    assert ["no_io" in codes(result) for result in read(text).results] == [False, True]
    text = text.replace(
        "processes\n", "processes\nfio: pid=0, err=2/file:filesetup.c:1, func=open, error=No such file\n"
    )
    assert ["io_errors" in codes(result) for result in read(text).results] == [False, True]


@pytest.mark.parametrize("kind", KINDS)
def test_runs_in_one_file_are_never_added(kind):
    runs = ("client", "mix", "stonewall", "both", "failed")
    assert rates(read("".join(printed(run, kind) for run in runs))) == [
        rate for run in runs for rate in rates(read(printed(run, kind)))
    ]


@pytest.mark.parametrize("disks", [True, False])
def test_terse_tells_clones_from_repeats(disks):
    clones = printed("stonewall", "fio-terse")
    repeats = "".join(printed("client", "fio-terse").splitlines(keepends=True)[:2])
    if not disks:
        clones = re.sub(";vda;.*", "", clones)
    assert [len(some(r.measurements, "iops")) for r in read(clones).results] == [2, 1]
    assert rates(read(repeats)) == [16729, 17077]
    assert "repeats" in read(repeats).warnings[0]


def test_a_terse_group_that_lacks_a_line_is_left_out():
    parsed = read(printed("stonewall", "fio-terse").partition("\n")[2])
    assert [result.case["job_name"] for result in parsed.results] == ["b"]
    assert "missing" in parsed.warnings[0]


def test_terse_of_2_17_whose_shares_are_1024_times_too_small():
    lines = [line.split(";") for line in printed("stonewall", "fio-terse").splitlines()[:2]]
    for cells in lines:
        cells[1], cells[43] = "fio-2.17", f"{float(cells[43][:-1]) / 1024:f}%"
    parsed = read("".join(";".join(cells) + "\n" for cells in lines))
    assert (rates(parsed), parsed.warnings) == ([25414 + 25514], [])


def test_grouped_digits_in_terse_are_refused():
    with pytest.raises(ParseError, match="line 1"):
        read(printed("mix", "fio-terse").replace(";57675;", ";57,675;"))


def test_a_terse_percentile_of_zero_is_a_bound():
    lowest = one(figures(read(printed("signal", "fio-terse"))), "latency_p1")
    assert (lowest.value, lowest.bound) == (1e-6, "upper")


def test_json_wins_however_far_down_it_starts(monkeypatch):
    monkeypatch.setattr(source, "CHUNK_BYTES", 200)
    assert read(printed("mix") + everything("mix")).format == "fio"
    assert read(printed("mix", "fio-terse") + printed("mix")).format == "fio-text"


def test_jobs_that_text_cannot_tell_apart_keep_their_names():
    text = printed("new-group").replace("rw=write", "rw=randread").replace("64.0KiB", "4096B")
    assert [result.case["job_name"] for result in read(text).results] == ["a", "b"]


def test_a_lost_carry_does_not_reach_the_figures():
    text = printed("new-group").replace("IOPS=20.5k, BW=80.0MiB", "IOPS=20.0k, BW=79.0MiB")
    assert figures(read(text)) == figures(read(printed("new-group")))


OLD = """\
db: (g=0): rw=randrw, bs=8K-8K/8K-8K/8K-8K, ioengine=libaio, iodepth=4
fio-2.1.3
Starting 2 processes
Jobs: 2 (f=2): [mm] [100.0% done] [9999KB/9999KB/0KB /s] [9/9/0 iops] [eta 00m:00s]\r\
db: (groupid=0, jobs=2): err= 0: pid=10: Tue Mar  4 10:00:10 2014
  read : io=15625MB, bw=1562.6MB/s, iops=200000, runt= 10000msec
     lat (usec): min=9, max=1200.5K, avg=35.50, stdev= 1.00
    clat percentiles (msec):
     | 99.00th=[    3]
  write: io=40000B, bw=4096B/s, iops=0, runt= 10000msec
    lat (usec) : 250=0.01%
  cpu          : usr=1.00%, sys=1.00%, ctx=1, majf=0, minf=1
     issued    : total=r=2000000/w=5/d=0, short=r=0/w=0/d=0
"""


def test_the_old_layout():
    parsed = read(OLD, zone="+01:00")
    found = figures(parsed)
    assert [m.value for m in some(found, "iops")] == [200_000, 0.5]
    assert [m.value for m in some(found, "bandwidth")] == [200_000 * 8192, 4096]
    assert one(found, "latency_mean").value == pytest.approx(35.5e-6)
    assert one(found, "latency_max").value == pytest.approx(1.2005)
    assert one(found, "latency_p99").approximate
    assert (parsed.measured_at.isoformat(), parsed.warnings) == ("2014-03-04T09:00:10+00:00", [])
    assert parsed.results[0].window.start == parsed.measured_at.timestamp() - 10


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("kind", KINDS)
def test_it_reads_the_same_however_it_was_saved(kind, way):
    parsed = read(SAVED[way](printed("stonewall", kind)))
    assert (figures(parsed), parsed.warnings) == (figures(read(printed("stonewall", kind))), [])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("run", ["mix", "stonewall"])
def test_a_cut_file_never_gives_part_of_a_sum(run, kind):
    text = printed(run, kind)
    whole, refused = rates(read(text)), 0
    for end in range(1, len(text), 7):
        try:
            found = rates(read(text[:end]))
        except ParseError:
            refused += 1
        else:
            assert found == pytest.approx(whole[: len(found)], rel=0.005), end
    assert 0 < refused < len(text) // 7


def damaged(text, cut, changes):
    content = text.encode()
    for share, length, inserted in changes:
        start = int(len(content) * share)
        content = content[:start] + inserted + content[start + length :]
    return content[: int(len(content) * (1 - cut**3))]


@seeded
@given(st.sampled_from(RUNS), st.sampled_from(KINDS), st.floats(0, 1), st.lists(edits, max_size=5))
def test_any_truncation_or_damage_gives_a_result_or_a_parse_error(run, kind, cut, changes):
    survive(damaged(printed(run, kind), cut, changes), "file")
