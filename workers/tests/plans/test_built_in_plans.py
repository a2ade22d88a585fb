"""The built-in plans for real: their figures against the tools' own reports. No test depends on speed."""

import json
import re
from statistics import fmean

import pytest

from testing.hosts import processes_of
from testing.waiting import eventually

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
RUNS = {"s": 16, "fio-2018": 14, "mysql-2018": 6, "pgbench": 3, "redis-2018": 8, "java-pairs-2020": 4}


def fio(run, field):
    jobs = json.loads(run["files"]["fio.json"])["jobs"]
    return sum(job[direction][field] for job in jobs for direction in ("read", "write"))


def reported(run, pattern):
    """One number from each target's report."""
    return [float(re.search(pattern, text)[1]) for text in run["files"].values()]


def sysbench_rates(run):
    return reported(run, r"transactions: +\d+ +\(([\d.]+) per sec")


def counted_rates(run):
    """From each report's first and last count since the ramp-up."""
    samples = [re.findall(r"^sample (\d+) (\d+)", text, re.MULTILINE) for text in run["files"].values()]
    return [(int(own[-1][1]) - int(own[0][1])) * 1000 / (int(own[-1][0]) - int(own[0][0])) for own in samples]


def assert_is_mean(side, runs, read):
    assert sorted(trial["run_number"] for trial in side["trials"]) == sorted(run["number"] for run in runs)
    assert side["value"] == pytest.approx(fmean(read(run) for run in runs), rel=1e-3)
    assert side["value"] > 0


def assert_compares(cell, runs, baseline_runs, read):
    assert_is_mean(cell["side"], runs, read)
    assert_is_mean(cell["baseline_side"], baseline_runs, read)
    assert cell["ratio"] == pytest.approx(cell["value"] / cell["baseline_value"])


def builds(run):
    return sum(entry["text"].startswith("Loading the tables") for entry in run["log"])


@pytest.mark.parametrize(("name", "count"), RUNS.items())
def test_every_run_succeeds(lab, name, count):
    study = lab.studies[name]

    assert (study.execution["status"], study.execution["failures"]) == ("finished", [])
    assert [run["status"] for run in study.runs_of(scale="quick")] == ["succeeded"] * count
    assert [finding for run in study.runs for finding in run["findings"] if finding["severity"] == "error"] == []


def test_the_sweep_goes_on_at_the_knee_that_its_figure_shows(lab):
    study = lab.studies["s"]
    points = study.points("IOPS and latency under rising load", "storage", "threads", "iodepth")

    assert lab.sweep.status == 0, lab.sweep.err
    assert len(points) == 8
    for storage in ("disk", "ram"):
        swept = {}
        for run in study.runs_of(experiment="sweep", storage=storage):
            load = run["params"]["numjobs"], run["params"]["iodepth"]
            swept[load] = fio(run, "iops")
            assert_is_mean(points[storage, *map(str, load)]["side"], [run], lambda run: fio(run, "iops"))
        near_peak = [load for load, iops in swept.items() if iops >= 0.95 * max(swept.values())]
        knee = min(near_peak, key=lambda load: load[0] * load[1])
        later = study.runs_of(experiment="patterns", storage=storage)
        marked = [tuple(map(int, key[1:])) for key, point in points.items() if key[0] == storage and point["is_knee"]]

        assert [(run["params"]["numjobs"], run["params"]["iodepth"]) for run in later] == [knee] * 4
        assert marked == ([] if knee == max(swept) else [knee])


def test_the_four_patterns_stand_beside_the_published_ones(lab):
    study = lab.studies["s"]
    cells = study.cells("Bandwidth at the knee", "rw", "bs")

    assert set(cells) == {("randread", "4k"), ("randwrite", "4k"), ("read", "64k"), ("write", "64k")}
    for (rw, _), cell in cells.items():
        ram, disk = (study.runs_of(experiment="patterns", rw=rw, storage=storage) for storage in ("ram", "disk"))
        assert_compares(cell, ram, disk, lambda run: fio(run, "bw_bytes"))
    beside = {value["published"]["labels"]["rw"]: value for value in study.beside("IOPS at the knee")}
    assert set(beside) == {"randread", "randwrite", "read", "write"}
    assert len(beside["randread"]["yours"]) == 1  # not the sweep's cases
    [ours] = beside["randwrite"]["yours"]
    assert beside["randwrite"]["published"]["value"] == 577_840
    assert_is_mean(ours["side"], study.runs_of(rw="randwrite", storage="ram"), lambda run: fio(run, "iops"))


def test_fio_sets_a_vm_against_bare_metal(lab):
    study = lab.studies["fio-2018"]
    [cell] = study.cells("A VM against bare metal").values()
    vm, native = (study.runs_of(experiment="overhead", platform=platform) for platform in ("esxi", "native"))

    assert (cell["n"], cell["baseline_n"]) == (2, 2)
    assert_compares(cell, vm, native, lambda run: fio(run, "iops"))
    [published] = study.beside("A VM against bare metal")
    assert published["published"]["stated"] == "less than 3% overhead"
    assert cell["ratio"] in [match["cell"]["ratio"] for match in published["yours"]]
    assert study.claims[0]["verdict"] == cell["claim"]["verdict"]


def test_fio_drives_each_storage_in_its_own_way(lab):
    study = lab.studies["fio-2018"]
    [cell] = study.cells("Bandwidth").values()
    mapped, ssd = (study.runs_of(experiment="bandwidth", storage=storage) for storage in ("pmem-aware", "nvme"))

    assert_compares(cell, mapped, ssd, lambda run: fio(run, "bw_bytes"))
    assert (cell["side"]["labels"]["engine"], cell["baseline_side"]["labels"]["iodepth"]) == ("libpmem", "16")
    assert [case["name"] for case in study.execution["left_out"] if "pmem-disk" in case["name"]] != []
    [latency] = study.cells("Latency").values()
    assert study.claims[-1]["verdict"] in ("undecided", "shown" if latency["value"] < 1e-6 else "refuted")
    [peak] = study.points("Peak bandwidth of mapped PMEM").values()
    assert_is_mean(peak["side"], study.runs_of(experiment="peak"), lambda run: fio(run, "bw_bytes"))


@pytest.mark.parametrize(
    ("name", "experiment", "key"),
    [("fio-2018", "overhead", "platform"), ("fio-2018", "latency", "storage"), ("java-pairs-2020", "small", "pair")],
)
def test_no_case_has_its_second_trial_before_all_have_had_their_first(lab, name, experiment, key):
    first, second, third, fourth = (run["labels"][key] for run in lab.studies[name].runs_of(experiment=experiment))

    assert first != second
    assert {first, second} == {third, fourth}


def test_sysbench_compares_the_storages_for_each_mix(lab):
    study = lab.studies["mysql-2018"]
    cells = study.cells("Throughput", "mix", "dbms")

    assert set(cells) == set(study.cells("p95 latency", "mix", "dbms"))
    assert set(cells) == {("read-only", "mariadb"), ("write-only", "mariadb")}
    for (mix, _), cell in cells.items():
        pmem, ssd = (study.runs_of(mix=mix, storage=storage) for storage in ("pmem", "nvme"))
        assert_compares(cell, pmem, ssd, lambda run: sum(sysbench_rates(run)))
    best = study.beside("Throughput")[0]
    assert best["published"]["stated"] == "up to 5.5×"
    assert [match["cell"]["ratio"] for match in best["yours"]] == [max(cell["ratio"] for cell in cells.values())]


def test_two_targets_run_sysbench_at_once_and_are_summed(lab):
    study = lab.studies["mysql-2018"]
    points = study.points("Throughput against the number of VMs", "vm_count")
    [both] = study.runs_of(vm_count="2")

    assert set(points) == {("1",), ("2",)}
    assert set(both["files"]) == {"sql-1/sysbench.out", "sql-2/sysbench.out"}
    assert_is_mean(points["2",]["side"], [both], lambda run: sum(sysbench_rates(run)))
    spans = [item["hints"] for item in both["artifacts"] if item["name"] in both["files"]]
    assert max(span["started_at"] for span in spans) < min(span["ended_at"] for span in spans)


def test_sysbench_loads_its_tables_once_for_each_volume(lab):
    study = lab.studies["mysql-2018"]
    built = [(run["labels"]["storage"], run["labels"]["vm_count"]) for run in study.runs for _ in range(builds(run))]

    assert sorted(built) == [("nvme", "1"), ("pmem", "1"), ("pmem", "2")]


def test_pgbench_moves_the_log_and_then_everything(lab):
    study = lab.studies["pgbench"]
    cells = study.cells("Throughput and CPU use", "config")
    [moved] = study.runs_of(config="log-on-pmem")

    assert set(cells) == set(study.cells("Latency", "config")) == {("log-on-pmem",), ("all-on-pmem",)}
    for (config,), cell in cells.items():
        runs, baseline = study.runs_of(config=config), study.runs_of(config="all-on-ssd")
        assert_compares(cell, runs, baseline, lambda run: sum(reported(run, r"\ntps = ([\d.]+)")))
    volumes = moved["targets"][0]["volumes"]
    assert (volumes["data"]["name"], volumes["log"]["name"]) == ("nvme", "pmem")
    [claim] = study.claims
    assert (claim["verdict"], claim["comparison"]["baseline"]) == ("undecided", "all-on-ssd")  # from one trial


def test_redis_has_one_cell_for_each_share_of_sets(lab):
    study = lab.studies["redis-2018"]
    cells = study.cells("Throughput against the share of SETs", "set_share")

    assert set(cells) == {("0",), ("100",)}
    for (share,), cell in cells.items():
        pmem, ssd = (study.runs_of(experiment="throughput", set_share=share, storage=one) for one in ("pmem", "nvme"))
        assert_compares(cell, pmem, ssd, lambda run: sum(counted_rates(run)))
    assert set(study.cells("Latency against the share of SETs", "clients", "pipeline")) == {("1", "1")}
    assert ["pmem-aware" in case["name"] for case in study.execution["left_out"]] == [True] * 4


def test_redis_recovers_all_its_keys_from_a_crash(lab):
    def seconds(run):
        [report] = run["files"].values()
        began, served = re.search(r"recovered (\d+) (\d+)", report).groups()
        assert "verified 20000 20000 0" in report
        return (int(served) - int(began)) / 1000

    study = lab.studies["redis-2018"]
    [cell] = study.cells("Time to recover from a crash").values()
    pmem, ssd = (study.runs_of(experiment="recovery", storage=storage) for storage in ("pmem", "nvme"))

    assert_compares(cell, pmem, ssd, seconds)
    assert "more than a minute" in study.claims[-1]["text"]
    assert study.claims[-1]["verdict"] in ("refuted", "undecided")


def test_a_pair_of_java_targets_is_summed_and_divided_by_one(lab):
    study = lab.studies["java-pairs-2020"]
    [cell] = study.cells("Pairs of small VMs against one VM").values()
    pairs, singles = study.runs_of(pair="1"), study.runs_of(pair="single")

    assert [len(run["files"]) for run in pairs + singles] == [2, 2, 1, 1]
    assert_compares(cell, pairs, singles, lambda run: sum(counted_rates(run)))
    low, high = cell["low"] or 0, cell["high"] or float("inf")
    assert study.claims[0]["verdict"] == ("shown" if low > 1.8 else "refuted" if high < 1.8 else "undecided")
    assert "nothing has been measured" in study.claims[1]["sentence"]


def test_nothing_is_left_on_the_hosts(lab):
    eventually(lambda: not lab.leftovers(), what="the removal of the last data sets")

    assert processes_of(*(run["id"] for study in lab.studies.values() for run in study.runs)) == []
