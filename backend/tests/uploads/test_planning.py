import hashlib
from datetime import UTC, datetime

import pytest

from pmemdash.core.errors import Invalid
from pmemdash.uploads.patterns import PathPattern, Unclear, read_date
from pmemdash.uploads.planning import plan_runs
from pmemdash.uploads.schemas import FileFacts, Rules


@pytest.mark.parametrize(
    ("pattern", "path", "values"),
    [
        ("{platform}/{storage}/*.json", "old/results/kvm/pmem/a.JSON", {"platform": "kvm", "storage": "pmem"}),
        ("{platform}/{storage}/*.json", "pmem/a.json", None),
        ("{platform}/*.json", "kvm/a.json.bak", None),
        ("{Storage}/", "nvme/a", {"storage": "nvme"}),
        (
            "{storage}-{bs}-qd{iodepth}.*",
            "pmem-aware-4k-qd8.txt",
            {"storage": "pmem-aware", "bs": "4k", "iodepth": "8"},
        ),
        ("{date}-{machine}/*", "2019-04-02-db-03/a", {"date": "2019-04-02", "machine": "db-03"}),
        ("results/{platform}/**/*", "results/kvm/a/b/c", {"platform": "kvm"}),
        ("a.b (1)/{x}", "aXb (1)/y", None),
    ],
)
def test_patterns(pattern, path, values):
    assert PathPattern.from_text(pattern).match(path) == values


def test_a_path_that_reads_two_ways_is_read_in_neither():
    with pytest.raises(Unclear, match="platform=kvm storage=pmem-aware, or platform=kvm-pmem storage=aware"):
        PathPattern.from_text("{platform}-{storage}/*").match("kvm-pmem-aware/a")


@pytest.mark.parametrize("pattern", ["", "{platform", "a}", "{}", "{a}{b}", "{a}/{a}", "{a b}"])
def test_bad_patterns_are_refused(pattern):
    with pytest.raises(ValueError, match="name"):
        PathPattern.from_text(pattern)


def test_dates_are_never_guessed():
    april = datetime(2019, 4, 2, tzinfo=UTC)
    assert read_date("20190402", None) == read_date("02.04.2019", "dmy") == read_date("4-2-2019", "mdy") == april
    assert read_date("2019-04-13T10-30", None) == read_date("13.04.2019_1030", None)
    for text, words in (("02.04.2019", "date_order"), ("20191340", "not a date")):
        with pytest.raises(Unclear, match=words):
            read_date(text, None)


def plan(files, **rules):
    facts = [
        FileFacts(name=name, sha256=hashlib.sha256(name.encode()).hexdigest(), format=format)
        for name, format in files.items()
    ]
    return plan_runs(facts, Rules(**{"study": "s"} | rules), lambda study, hashes: {})


def names(planned):
    return [[file.name for file in run.files] for run in planned.runs]


def test_a_folders_collectors_go_with_its_results_and_other_files_are_reported():
    files = {
        "kvm/vPMEM/a.json": "fio",
        "kvm/vPMEM/io.txt": "iostat",
        "kvm/vPMEM/b.txt": "fio-text",
        "n/nvme/a.json": "fio",
    }

    planned = plan(files, pattern="{platform}/{storage}/*.json", labels={"build": "7"})

    assert names(planned) == [["kvm/vPMEM/a.json", "kvm/vPMEM/io.txt"], ["n/nvme/a.json"]]
    assert planned.runs[0].labels == {"platform": "kvm", "storage": "pmem", "build": "7"}
    assert [(file.name, file.code) for file in planned.skipped] == [("kvm/vPMEM/b.txt", "unmatched")]


def test_a_collector_beside_several_runs_joins_none():
    planned = plan({"x/nvme.json": "fio", "x/pmem.json": "fio", "x/io.txt": "iostat"}, pattern="{storage}.json")

    assert "several runs" in planned.skipped[0].reason


@pytest.mark.parametrize(("group", "sizes"), [("labels", [3]), ("folder", [2, 1]), ("file", [1, 1, 1])])
def test_grouping(group, sizes):
    assert [len(run) for run in names(plan({"a/1": "fio", "a/2": "iostat", "b/1": "fio"}, group=group))] == sizes


def test_the_pattern_gives_study_and_date():
    [run] = plan({"Old/2018-08-13/db3/a": "fio"}, study=None, pattern="{study}/{date}/{machine}/*").runs

    assert (run.study, run.measured_at.date().isoformat(), run.labels) == ("Old", "2018-08-13", {"machine": "db3"})


def test_a_pattern_that_fits_nothing_is_refused_with_an_example():
    with pytest.raises(Invalid, match=r"For a\.txt"):
        plan({"a.txt": "fio"}, pattern="{platform}/*.json")
