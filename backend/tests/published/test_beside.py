import csv
import json

import pytest

from backend.tests.analysis.builders import row
from testing.factories import make_run, make_trial
from testing.waiting import finished_run, ok

ROLES = ["pmem11=log", "nvme0n11=log", "*=data"]


@pytest.fixture
def beside(client, figures):
    def beside(year, key):
        path = f"/published-figures/{figures[year, key]['id']}/beside"
        return ok(client.get(path, params={"study": "ours"}))["values"]

    return beside


@pytest.fixture
def add(db):
    def add(metric, *values, **labels):
        for value in values:
            make_trial(db, make_run(db, study="ours"), labels, [row(value, metric)], case_keys=list(labels))
        db.commit()

    return add


def upload(client, path, **fields):
    files = [("file", (path.name, path.read_bytes()))]
    [run] = ok(client.post("/uploads", data={"study": "ours"} | fields, files=files), 202)["runs"]
    assert finished_run(client, run["id"])["status"] == "succeeded"


def ratios(value):
    return [match["cell"]["ratio"] for match in value["yours"]]


@pytest.mark.slow
@pytest.mark.usefixtures("workers")
def test_the_oracle_pair_lands_beside_its_published_values(client, samples, beside):
    for storage in ("nvme", "vpmem"):
        upload(client, samples / f"oracle-2018-{storage}.iostat.txt", label=[f"storage={storage}"], role=ROLES)

    breakdown = beside("2018", "oracle-iops")[:4]
    assert [(value["published"]["ratio"], *ratios(value)) for value in breakdown] == [
        pytest.approx(pair, 1e-4) for pair in ((1.4, 1.3974), (3, 3.0422), (16.7, 16.7273), (4.5, 4.4983))
    ]
    assert "no workload label (published: hammerdb)" in breakdown[0]["yours"][0]["differences"]
    for value in beside("2018", "oracle-appendix"):
        assert [match["side"]["value"] for match in value["yours"]] == [pytest.approx(value["published"]["value"])]
    *_, best = beside("2018", "oracle-latency")
    [match] = best["yours"]
    assert (match["name"], match["cell"]["bound"]) == ("data write", "upper")
    assert 1 / match["cell"]["ratio"] == pytest.approx(57.05, 1e-3)
    assert "no trial has throughput" in beside("2018", "oracle-throughput")[0]["reason"]


@pytest.mark.slow
@pytest.mark.usefixtures("workers")
@pytest.mark.parametrize("mapped", [False, True])
def test_the_blog_posts_table_lands_beside_itself(client, samples, beside, mapped):
    storage = {"NVDIMM": {"storage": "pmem"}, "RAM disk": {"storage": "ram"}}
    hints = [f"value_map={json.dumps({'storage': storage})}"] if mapped else []
    upload(client, samples / "emulated-nvdimm.csv", hint=hints)

    values = [value for key in ("iops", "bandwidth", "latency") for value in beside("undated", key)]

    assert len(values) == 36
    for value in values:
        assert [match["side"]["value"] for match in value["yours"]] == [pytest.approx(value["published"]["value"])]
    assert ("“nvdimm” read as storage=pmem" in values[1]["yours"][0]["differences"]) is not mapped


def test_a_match_is_the_cell_of_the_comparison_that_it_links_to(client, add, beside):
    for bs, aware in (("4k", (490, 500, 510)), ("64k", (900, 901))):
        case = {"workload": "fio", "platform": "kvm", "rw": "randread", "bs": bs}
        add("bandwidth", 99, 100, 101, storage="nvme", iodepth="16", **case)
        add("bandwidth", *aware, storage="pmem-aware", iodepth="1", **case)

    small, large, _ = beside("2018", "fio-bandwidth")

    [match] = small["yours"]
    [cell] = ok(client.post("/comparisons", json=match["comparison"]))["cells"]
    assert cell["low"] < 5 < cell["high"]
    assert [match["cell"][key] for key in ("ratio", "low", "high", "n")] == [5, cell["low"], cell["high"], 3]
    assert match["differences"] == ["platform=kvm (published: esxi)"]
    assert large["yours"] == []
    assert "bs=512k" in large["reason"]


def test_up_to_meets_the_best_case_in_the_better_direction(add, beside):
    for test, factor in (("read_only", 2), ("write_only", 4)):
        for metric, on_pmem in (("throughput", 100 * factor), ("latency_p95", 100 / factor)):
            add(metric, 100, storage="nvme", workload="sysbench", test=test)
            add(metric, on_pmem, storage="pmem", workload="sysbench", test=test)

    throughput, latency = beside("2018", "mysql")

    assert (ratios(throughput), ratios(latency)) == ([4], [0.25])
    assert "the best of your 2 cases" in throughput["basis"]


def test_another_application_is_never_set_beside(add, beside):
    for storage in ("nvme", "pmem"):
        add("throughput", 100, storage=storage, workload="hammerdb", dbms="mysql", users="70")

    value = beside("2018", "oracle-throughput")[0]

    assert value["yours"] == []
    assert "dbms=oracle" in value["reason"]


def test_a_baseline_at_its_best_user_count_meets_the_teams_best(add, beside):
    oracle = {"workload": "hammerdb", "dbms": "oracle"}
    add("throughput", 100, storage="nvme", users="70", **oracle)
    add("throughput", 120, storage="nvme", users="80", **oracle)
    add("throughput", 150, storage="pmem", users="70", **oracle)

    equal, best, _ = beside("2018", "oracle-throughput")

    assert (ratios(equal), ratios(best)) == ([1.5], [1.25])


def test_a_migrating_vm_is_set_against_a_baseline_at_rest(db, beside):
    for storage, before, during in (("nvme", 100, 70), ("pmem", 140, 110), ("san", 60, 50)):
        rows = [row(before, "throughput_before", "migration"), row(during, "throughput_during", "migration")]
        make_trial(db, make_run(db, study="ours"), {"storage": storage, "migration": "live"}, rows)
    db.commit()

    at_rest, migrating = beside("2018", "vmotion-throughput")

    assert (ratios(at_rest), ratios(migrating)) == ([0.6], [1.1])
    assert "throughput_before" in migrating["basis"]


def test_any_hypervisor_is_set_beside_the_published_overhead(add, beside):
    add("iops", 100, platform="native")
    add("iops", 98, platform="kvm")

    [value] = beside("2018", "fio-overhead")

    assert ratios(value) == [0.98]
    assert "platform=kvm (published: esxi)" in value["yours"][0]["differences"]


def test_the_best_case_of_one_vm_is_not_sought_among_several(add, beside):
    for vm_count, on_pmem in (("1", 200), ("4", 900)):
        add("throughput", 100, storage="nvme", vm_count=vm_count)
        add("throughput", on_pmem, storage="pmem", vm_count=vm_count)

    assert ratios(beside("2018", "mysql")[0]) == [2]


def test_the_csv_keeps_published_and_measured_rows_apart(client, db, figures, studies):
    for storage, value in (("nvme", 100), ("pmem", 150)):
        make_trial(db, make_run(db, study="=ours"), {"storage": storage}, [row(value, "throughput")])
    db.commit()
    path = f"/published-figures/{figures['2019', 'oracle-throughput']['id']}/csv"

    def rows(**params):
        read = csv.DictReader(client.get(path, params=params).text.splitlines())
        return [tuple(one[name] for name in ("origin", "source", "stated", "ratio", "value", "n")) for one in read]

    citation = studies["2019"]["citation"]
    gain, cpu = ("published", citation, "'+28%", "1.28", "", ""), ("published", citation, "94%", "", "94.0", "")
    too_few = ("finding", "'=ours", "", "", "", "")
    assert rows() == [gain, cpu]
    assert rows(study="=ours") == [gain, ("measured", "'=ours", "", "1.5", "", "1"), cpu, too_few]


def test_configurations_match_however_they_are_capitalised(add, beside):
    add("throughput", 100, config="SSD")
    add("throughput", 110, config="Logs-vPMEM")

    assert [ratios(value) for value in beside("2018", "sql-server-throughput")[:3]] == [[1.1], [], []]


def test_every_figure_says_why_it_has_no_match(add, beside, figures):
    add("queue_length", 1, storage="nvme")

    values = [value for key in figures for value in beside(*key)]

    assert values
    assert all(value["reason"] and not value["yours"] for value in values)


def test_published_and_measured_studies_cannot_swap_places(client, add, figures, studies):
    add("iops", 1, storage="nvme")
    path = f"/published-figures/{figures['2018', 'redis']['id']}/beside"

    assert ok(client.get(path, params={"study": studies["2019"]["id"]}), 409)["code"] == "published"
    assert ok(client.get(path, params={"study": "none"}), 404)["code"] == "no_such_study"
    assert ok(client.get("/studies/ours/published-figures"), 404)["code"] == "not_published"


def test_a_filter_keeps_other_experiments_from_standing_beside_a_value(client, figures, add):
    case = {"workload": "fio", "storage": "pmem", "rw": "randread", "bs": "4k"}
    add("iops", 100, experiment="sweep", **case)
    add("iops", 200, experiment="patterns", **case)
    [figure] = (one for (_, key), one in figures.items() if key == "iops")
    path = f"/published-figures/{figure['id']}"

    def ours(*where):
        values = ok(client.get(f"{path}/beside", params={"study": "ours", "where": where}))["values"]
        return sorted(match["side"]["value"] for value in values for match in value["yours"])

    assert (ours(), ours("experiment=patterns")) == ([100, 200], [200])
    exported = client.get(f"{path}/csv", params={"study": "ours", "where": "experiment=patterns"}).text
    assert (",200" in exported, ",100" in exported) == (True, False)
    for bad in ("experiment", "=x", "a" * 999 + "=c", "a="):
        assert client.get(f"{path}/beside", params={"study": "ours", "where": bad}).status_code == 422
