"""Findings as the API gives them: environments from ingest, in every figure and export, and acknowledged."""

import csv
import io
from pathlib import Path

import pytest

from backend.tests.analysis.builders import row
from pmemdash.formats.assembly import AssembledTrial
from pmemdash.results import environment, ingest
from pmemdash.results.labelling import trials_of
from pmemdash.runs.models import Run, RunTarget
from pmemdash.runs.service import get_run
from testing.factories import make_run, make_trial
from testing.inventories import make_inventory
from testing.waiting import ok

QUESTION = {"study": "s", "metric": "iops", "by": "platform", "baseline": "native"}
CACHED = {"code": "page_cache", "severity": "warning", "message": "It read a small file."}
CAPTURES = Path(__file__).parents[1] / "formats" / "fixtures" / "run"


@pytest.fixture
def add(db):
    def add(value, platform, kernel="6.1", findings=(), study="s", **labels):
        labels = {"platform": platform, "threads": "1", "iodepth": "1"} | labels
        index = [f"{key}={one}" for key, one in labels.items()]
        run = make_run(db, study, labels=labels, label_index=index, findings=list(findings))
        rows = [row(value, direction="read"), row(1 / value, "latency_mean", direction="read")]
        trial = make_trial(db, run, labels, rows, environment={"kernel": kernel}, findings=list(findings))
        db.commit()
        return run, trial

    return add


@pytest.fixture
def unlike(add):
    """The guest has another kernel."""
    for value in (99, 100, 101):
        add(value, "native")
    return [add(value, "kvm", "5.10") for value in (97, 98, 99)]


def findings(client, path="/comparisons", **more):
    return ok(client.post(path, json=QUESTION | more))["findings"]


def acknowledge(client, subject, finding, reason="Meant."):
    body = {"code": finding["code"], "message": finding["message"], "reason": reason}
    return client.post(f"{subject}/acknowledgements", json=body)


@pytest.mark.parametrize("chart", ["ratio", "values", "breakdown", "latency", "two_metrics", "scaling", "sweep"])
def test_every_chart_and_its_csv_have_the_findings(client, unlike, chart):
    request = QUESTION | {"chart": chart} | ({"x": "threads"} if chart == "scaling" else {})
    figure = ok(client.post("/figures/data", json=request))
    [finding] = [one for one in figure["findings"] if one["severity"] == "warning"]
    assert finding["code"] == "environment_differs"
    assert all(one["why"] and one["advice"] for one in figure["findings"])
    assert [one["key"] for between in figure["environments"] for one in between["differences"]] == ["kernel"]

    ok(acknowledge(client, f"/studies/{figure['study_id']}", finding, "=1+1"), 201)
    rows = csv.DictReader(io.StringIO(client.post("/figures/csv", json=request).text))
    [exported] = [one for one in rows if one["finding"] == "environment_differs"]
    assert [exported[name] for name in ("message", "why", "acknowledged")] == [
        finding["message"],
        finding["why"],
        "'=1+1",
    ]


def test_an_acknowledgement_lasts_through_new_trials_and_lapses_with_other_evidence(client, db, add, unlike):
    [finding] = findings(client)
    ok(acknowledge(client, "/studies/s", finding, "First."), 201)
    made = ok(acknowledge(client, "/studies/s", finding), 201)
    assert ok(client.get("/studies/s/acknowledgements")) == [made]
    unlike.append(add(98.5, "kvm", "5.10"))
    assert findings(client) == [finding | {"acknowledged": {key: made[key] for key in ("id", "reason", "by", "at")}}]

    for platform, kernel in (("native", "6.1"), ("kvm", "5.10")):
        add(100, platform, kernel, study="other")
    assert findings(client, study="other")[0] == finding

    for _, trial in unlike:
        trial.environment = {"kernel": "4.19"}
    db.commit()
    assert [(one["code"], one["acknowledged"]) for one in findings(client)] == [("environment_differs", None)]


def test_a_runs_acknowledgement_shows_in_figures_and_covers_no_other_run(client, add):
    for value in (99, 100, 101):
        add(value, "native")
    first, second, _ = (add(value, "kvm", findings=[CACHED] * (value < 99))[0] for value in (97, 98, 99))
    subject = f"/runs/{first.number}"
    assert acknowledge(client, subject, CACHED | {"message": "Another."}).json()["code"] == "no_such_finding"
    assert acknowledge(client, subject, CACHED, " ").status_code == 422
    made = ok(acknowledge(client, subject, CACHED), 201)

    shown = ok(client.get(subject))
    assert shown["findings"][0]["acknowledged"]["id"] == shown["trials"][0]["findings"][0]["acknowledged"]["id"]
    marked, open_ = findings(client, "/figures/data")
    assert (marked["acknowledged"]["reason"], open_["acknowledged"]) == ("Meant.", None)
    assert f"run {first.number}:" in marked["message"]
    assert f"run {second.number}:" in open_["message"]
    assert marked["advice"] == shown["findings"][0]["advice"] is not None

    assert client.delete(f"/acknowledgements/{made['id']}").status_code == 204
    assert [one["acknowledged"] for one in findings(client)] == [None]
    assert client.delete(f"/acknowledgements/{made['id']}").status_code == 404


def test_an_outlier_is_one_finding_on_its_runs_page_and_in_the_figure(client, add):
    fellow, *_ = (add(value, platform)[0] for platform in ("kvm", "native") for value in (99, 100, 101, 102))
    slow, _ = add(50, "kvm")
    alone, _ = add(50, "kvm", bs="1m")
    assert [ok(client.get(f"/runs/{run.id}"))["findings"] for run in (fellow, alone)] == [[], []]
    [finding] = ok(client.get(f"/runs/{slow.id}"))["findings"]
    assert (finding["code"], findings(client)) == ("outlier", [finding])

    ok(acknowledge(client, f"/runs/{slow.id}", finding), 201)
    add(103, "kvm")
    assert [one["acknowledged"]["reason"] for one in findings(client)] == ["Meant."]


def test_a_launch_records_its_servers_environment_and_only_its_own_tools():
    words = {"spectre_v2": "Vulnerable, IBPB: disabled", "l1tf": "Mitigation: PTE Inversion"}
    facts = {"kernel": "6.1", "online_cpus": "0-3,8", "memory_bytes": 16_700_000_000, "mitigations": words}
    facts |= {"virtualization": "kvm", "bios_version": "SeaBIOS", "huge_pages": {"2m": 512, "1g": 0}}
    facts |= {"tools": {"fio": "3.33", "iostat": "12.6", "redis-server": "7.0"}}
    mounted = {"filesystem": "xfs", "mount_options": "rw,relatime,dax=always,sunit=4096"}
    volumes = {"data": {"name": "v", "kind": "directory", "path": "/v", "storage": "pmem", "facts": mounted}}
    host = {"host": "h", "hardware": make_inventory().hardware.model_dump() | {"bios_version": "2.1"}}
    server = RunTarget(part="server", environment=facts, volumes=volumes, host_environment=host)
    load = RunTarget(part="client", environment={"kernel": "4.4"}, volumes={})
    run = Run(kind="launch", workload="fio", targets=[server, load])

    assert environment.of_trial(run, AssembledTrial("key", {}, {}, None, [], [], None)) == {
        "cpus": "5",
        "memory": "16 GiB",
        "bios_version": "2.1",
        "virtualization": "kvm",
        "kernel": "6.1",
        "mitigations": "off",
        "vulnerabilities": "spectre_v2",
        "huge_pages": "512 of 2m",
        "filesystem": "xfs",
        "mount_options": "dax=always",
        "fio_version": "3.33",
    }


def test_uploads_of_real_files_differ_in_what_the_files_say_and_parsing_again_keeps_the_mark(client, db):

    def parse(run):
        ingest.save(db, [run], ingest.read_all(ingest.result_files(db, [run.id])))
        run.status = "succeeded"
        db.commit()

    report, recording = ((CAPTURES / name).read_text() for name in ("fio.json", "iostat.txt"))
    kernel = recording.split()[1]
    runs = []
    for platform, release in (("native", kernel), ("kvm", "4.19.0")):
        files = [
            ("file", ("fio.json", report + "\n" * len(runs))),
            ("file", ("io.txt", recording.replace(kernel, release))),
        ]
        answer = ok(client.post("/uploads", data={"study": "s", "label": f"platform={platform}"}, files=files), 202)
        runs.append(get_run(db, answer["runs"][0]["id"]))
        parse(runs[-1])

    [between] = ok(client.post("/comparisons", json=QUESTION))["environments"]
    assert [(one["key"], one["value"], one["other_value"]) for one in between["differences"]] == [
        ("kernel", "4.19.0", kernel)
    ]
    assert trials_of(db, runs[0])[0].environment["fio_version"] == "3.33"

    series = findings(client, "/figures/data", chart="series")
    assert {"environment_differs", *(one["code"] for one in runs[0].findings if one["severity"] == "warning")} <= {
        one["code"] for one in series
    }

    subject = f"/runs/{runs[0].id}"
    made = ok(acknowledge(client, subject, ok(client.get(subject))["findings"][0]), 201)
    parse(runs[0])
    assert ok(client.get(subject))["findings"][0]["acknowledged"]["id"] == made["id"]
