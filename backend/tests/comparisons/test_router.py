import uuid

import pytest

from backend.tests.analysis.builders import disk, row
from pmemdash.metrics.records import Histogram
from testing.factories import make_run, make_trial
from testing.statements import statements

QUESTION = {"study": "s", "metric": "iops", "by": "storage", "baseline": "nvme"}


@pytest.fixture
def add(db):
    """Store a run with one trial."""

    def add(*rows, run=None, trial=None, **labels):
        stored = make_run(db, **run or {})
        made = make_trial(db, stored, labels, rows, **trial or {})
        db.commit()
        return stored, made

    return add


def post(client, path="/comparisons", **body):
    response = client.post(path, json=body)
    assert response.status_code == 200, response.text
    return response.json()


def compare(client, **changes):
    return post(client, **QUESTION | changes)


def test_post_and_get_give_one_answer_from_values_as_people_type_them(client, add):
    runs = [add(row(value), storage="pmem", bs="4k", platform="esxi") for value in (199, 201)]
    for value in (99, 100, 101):
        add(row(value), storage="nvme", bs="4k", platform="esxi")
    add(row(7), storage="pmem", bs="512k", platform="esxi")
    add(row(7), storage="pmem", bs="4k", platform="esxi", run={"study": "other"})

    where = {"bs": "4096", "Storage": ["vPMEM", "NVMe"]}
    answer = compare(client, baseline="NVMe", where=where, claim={"overhead_under_percent": 3})
    (cell,) = answer["cells"]
    assert (cell["labels"], cell["ratio"], cell["n"], cell["baseline_n"]) == ({"storage": "pmem"}, 2, 2, 3)
    assert 1.9 < cell["low"] < 2 < cell["high"] < 2.1
    assert [(point["trial_id"], point["run_id"], point["run_number"]) for point in cell["side"]["trials"]] == [
        (str(trial.id), str(run.id), run.number) for run, trial in runs
    ]
    assert (answer["metric"]["unit"], answer["claim"]["verdict"], answer["unpaired"]) == ("1/s", "shown", [])

    query = {"where": ["bs=4096", "storage=vPMEM", "storage=NVMe"], "overhead_under_percent": 3}
    assert client.get("/comparisons", params=QUESTION | query).json() == answer


def test_only_sound_trials_of_runs_that_succeeded_are_compared(client, add):
    add(row(10), storage="nvme")
    add(row(20), storage="pmem", trial={"findings": [{"code": "interrupted", "severity": "warning", "message": ""}]})
    add(row(1), storage="pmem", trial={"excluded_reason": "a backup ran"})
    add(row(1), storage="pmem", trial={"invalid_reason": "fio failed"})
    add(row(1), storage="pmem", run={"status": "failed"})
    add(row(1), storage="pmem", run={"status": "ingesting"})
    answer = compare(client)
    assert [(cell["ratio"], cell["n"]) for cell in answer["cells"]] == [(2, 1)]
    assert [finding["code"] for finding in answer["findings"]] == ["interrupted", "too_few_trials"]
    assert [(entry["code"], entry["reason"]) for entry in answer["left_out"]] == [
        ("excluded", "a backup ran"),
        ("invalid", "fio failed"),
        ("run_not_succeeded", "The run failed."),
        ("run_not_succeeded", "The run is still ingesting."),
    ]


def test_a_run_must_match_every_part_of_the_scope(client, add):
    batch = uuid.uuid4()
    baseline, _ = add(row(10), storage="nvme", run={"batch": batch})
    add(row(20), storage="pmem", run={"batch": batch})
    add(row(40), storage="pmem")
    elsewhere, _ = add(row(50), storage="pmem", run={"study": "other"})

    def ratios(**scope):
        return [cell["ratio"] for cell in compare(client, **scope)["cells"]]

    assert ratios(study=str(baseline.study_id)) == [3]
    assert ratios(batch=str(batch)) == ratios(study=None, batch=str(batch)) == [2]
    assert ratios(study=None, runs=[str(baseline.id), str(elsewhere.id)]) == [5]
    assert ratios(runs=[str(baseline.id), str(elsewhere.id)]) == []


def test_case_keys_bounds_and_layers_come_from_the_database(client, add):
    keys = {"case_keys": ["pattern"]}
    partition = disk("sda1", 9, "slice", metric="latency_mean", weight=1)
    add(disk("sda", 4e-4, metric="latency_mean", weight=1), partition, storage="nvme", pattern="a", trial=keys)
    for pattern in "ab":
        add(disk("pmem0", 1e-5, metric="latency_mean", bound="upper"), storage="pmem", pattern=pattern, trial=keys)
    answer = compare(client, metric="latency_mean")
    assert [(cell["ratio"], cell["bound"]) for cell in answer["cells"]] == [(pytest.approx(0.025), "upper")]
    assert [case["labels"] for case in answer["unpaired"]] == [{"storage": "pmem", "pattern": "b"}]


def test_a_histogram_is_found_on_its_familys_first_row_and_only_when_needed(client, add):
    for storage in ("nvme", "pmem"):
        rows = []
        for direction, value, count in (("read", 1, 995), ("write", 9, 5)):
            rows += [
                row(50, "total_latency_p1", direction=direction, histogram=Histogram((50,), (1000,))),
                row(value, "latency_p1", direction=direction, histogram=Histogram((value,), (count,))),
                row(value, "latency_p99", direction=direction),
            ]
        add(*rows, storage=storage)
    assert [cell["value"] for cell in compare(client, metric="latency_p99")["cells"]] == [1]
    with statements() as seen:
        assert compare(client, metric="latency_p99", where={"direction": "write"})["cells"][0]["value"] == 9
    assert seen
    assert not any("histogram" in statement for statement in seen)


def test_the_number_of_statements_does_not_grow_with_the_runs(client, add):
    def count():
        with statements() as seen:
            assert compare(client)["cells"]
            assert post(client, "/comparisons/options", study="s")["suggested"]
        return len([one for one in seen if " trial" in one or "FROM run" in one or "FROM study" in one])

    counts = []
    for repeats in (1, 15):
        for storage in ("nvme", "pmem") * repeats:
            add(row(1), storage=storage)
        counts.append(count())
    assert counts == [8, 8]


def test_nothing_to_compare_is_an_answer(client, add):
    add(row(1), storage="nvme", run={"status": "failed"})
    assert "1 run that did not succeed" in compare(client)["sentence"]
    add(row(1), row(1, "bandwidth"), storage="nvme")
    answer = compare(client, metric="throughput")
    assert answer["cells"] == []
    assert answer["sentence"] == "Nothing to compare: no trial has throughput. They have iops and bandwidth."


@pytest.mark.parametrize(
    ("changes", "status", "code"),
    [
        ({"study": "nope"}, 404, "no_such_study"),
        ({"runs": [str(uuid.UUID(int=1))]}, 404, "no_such_run"),
        ({"batch": str(uuid.UUID(int=1))}, 404, "no_such_batch"),
        ({"study": None}, 422, "invalid"),
        ({"acros": ["role"]}, 422, "invalid"),
        ({"where": {"bs": []}}, 422, "invalid"),
        ({"metric": "io\x00ps"}, 422, "invalid"),
        ({"claim": {"overhead_under_percent": 100}}, 422, "invalid"),
    ],
)
def test_a_bad_request_is_refused(client, add, changes, status, code):
    add(row(1), storage="nvme")
    response = client.post("/comparisons", json=QUESTION | changes)
    assert (response.status_code, response.json()["code"]) == (status, code)


@pytest.mark.parametrize("query", [{"where": "bs"}, {"where": "bs=" + "x" * 501}, {"acros": "role"}])
def test_a_bad_query_is_refused(client, query):
    assert client.get("/comparisons", params=QUESTION | query).status_code == 422


def test_swapping_is_offered_only_where_there_was_some(client, add):
    add(row(1), row(0, "swap_in", "sar"), row(40, "swap_out", "sar"))

    options = post(client, "/comparisons/options", study="s")

    assert [one["metric"]["name"] for one in options["metrics"]] == ["iops", "swap_out"]


def test_options_describe_the_scope(client, add):
    for platform in ("kvm", "kvm", "native"):
        rows = row(1, "bandwidth"), row(1, direction="read"), disk("sda", 1, direction="read")
        add(*rows, platform=platform, storage="pmem", runtime="60")
    add(row(1, "throughput"), platform="esxi", trial={"excluded_reason": "noisy"})
    options = post(client, "/comparisons/options", study="s")
    assert [(one["metric"]["name"], one["sources"], one["trial_count"]) for one in options["metrics"]] == [
        ("iops", ["fio", "iostat"], 3),
        ("bandwidth", ["fio"], 3),
    ]
    labels = {
        one["label"]: (one["kind"], [(v["name"], v["trial_count"]) for v in one["values"]]) for one in options["labels"]
    }
    assert labels == {
        "platform": ("case", [("KVM", 2), ("native", 1)]),
        "storage": ("case", [("PMEM", 3)]),
        "direction": ("part", [("read", 3)]),
        "device": ("part", [("sda", 3)]),
        "runtime": ("describing", [("60", 3)]),
        "source": ("describing", [("fio", 3), ("iostat", 3)]),
    }
    assert options["suggested"] == {"metric": "iops", "by": "platform", "baseline": "native", "across": []}


@pytest.mark.parametrize(
    ("cases", "expected"),
    [
        ([{"storage": "cxl"}, {"storage": "nvme"}], ("storage", "nvme")),
        ([{"storage": "ram"}, {"storage": "disk"}], ("storage", "disk")),
        ([{"config": "All-vPMEM", "storage": "pmem"}, {"config": "SSD", "storage": "nvme"}], ("config", "SSD")),
        ([{"threads": "16"}, {"threads": "2"}], ("threads", "2")),
        ([{"platform": "native", "bs": "4k"}, {"platform": "kvm", "bs": "8k"}], ("platform", "native")),
        ([{"storage": "nvme", "runtime": "1"}, {"storage": "nvme", "runtime": "2"}], None),
    ],
)
def test_the_suggestion_follows_from_what_varies_and_pairs(client, add, cases, expected):
    for labels in cases:
        add(row(1), **labels)
    suggested = post(client, "/comparisons/options", study="s")["suggested"]
    assert (suggested and (suggested["by"], suggested["baseline"])) == expected


def test_devices_with_roles_suggest_a_breakdown(client, add):
    for storage in ("nvme", "pmem"):
        add(*(disk(role, 1, role=role, direction="write") for role in ("data", "log")), storage=storage)
    suggested = post(client, "/comparisons/options", study="s")["suggested"]
    assert [cell["name"] for cell in post(client, study="s", **suggested)["cells"]] == ["data write", "log write"]


def test_a_trial_that_names_no_vm_count_is_of_one_vm(client, add):
    add(row(100.0), storage="nvme")
    add(row(180.0), storage="nvme", vm_count="2")
    [cell] = compare(client, by="vm_count", baseline="1")["cells"]
    assert (cell["labels"]["vm_count"], cell["ratio"]) == ("2", 1.8)


def test_averaging_two_existing_databases_gets_a_warning(client, add):
    add(row(100.0), storage="nvme", existing_database="a")
    add(row(200.0), storage="pmem", existing_database="b")
    assert "mixed_databases" not in [finding["code"] for finding in compare(client)["findings"]]
    add(row(300.0), storage="pmem", existing_database="c")
    assert "mixed_databases" in [finding["code"] for finding in compare(client)["findings"]]
