"""Uploads, through the real ingest worker."""

import json
from pathlib import Path

import pytest

from testing.hosts import artifact, values
from testing.waiting import finished_run, ok

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workers")]
FIXTURES = Path(__file__).parents[1] / "formats" / "fixtures"
FIO, IOSTAT = ((FIXTURES / "run" / name).read_bytes() for name in ("fio.json", "iostat.txt"))


def upload(client, files, **fields):
    parts = [("file", pair) for pair in files.items()]
    answer = ok(client.post("/uploads", data={"study": "s"} | fields, files=parts), 202)
    return [finished_run(client, run["id"]) for run in answer["runs"]], answer["skipped"]


def test_the_files_of_one_upload_form_one_labelled_run(client):
    [run], _ = upload(client, {"a.out": FIO, "b.out": IOSTAT}, label=["storage=vPMEM", "platform=ESXi"])

    assert (run["status"], run["format"], run["trial_count"]) == ("succeeded", "fio", 1)
    assert (run["labels"]["storage"], run["labels"]["platform"]) == ("pmem", "esxi")
    [job] = json.loads(FIO)["jobs"]
    assert values(run, "iops", source="fio", direction="read") == [pytest.approx(job["read"]["iops"], 1e-5)]
    assert values(run, "iops", source="iostat")
    assert artifact(client, run, "a.out") == FIO


def test_series_come_back_as_they_were_parsed(client):
    [run], _ = upload(client, {"iostat.txt": IOSTAT})
    busiest = max((series for series in run["series"] if series["metric"] == "iops"), key=lambda each: each["mean"])

    [data] = ok(client.get("/series", params={"id": busiest["id"]}))

    assert len(data["times"]) == busiest["count"]
    assert sum(data["values"]) / len(data["values"]) == pytest.approx(busiest["mean"])


def test_each_makes_a_run_of_every_file_and_known_files_are_skipped(client):
    upload(client, {"fio.json": FIO})
    perfmon = (FIXTURES / "perfmon" / "written-sql-server.csv").read_bytes()

    runs, skipped = upload(
        client, {"again.json": FIO, "i.txt": IOSTAT, "i2.txt": IOSTAT, "p.csv": perfmon}, each="true"
    )

    assert [run["format"] for run in runs] == ["iostat", "perfmon"]
    assert [file["name"] for file in skipped] == ["again.json", "i2.txt"]


def test_a_file_that_cannot_be_read_is_kept_and_does_not_sink_the_rest(client):
    broken = FIO.replace(b'"jobs" : [', b'"jobs" : [,')

    [run], _ = upload(client, {"broken.json": broken, "iostat.txt": IOSTAT})

    assert run["status"] == "succeeded"
    [finding] = [finding for finding in run["findings"] if finding["code"] == "unreadable_file"]
    assert finding["message"].startswith("broken.json, line ")
    assert artifact(client, run, "broken.json") == broken


def test_a_failed_fio_job_is_no_good_result(client):
    [run], _ = upload(client, {"failed.json": (FIXTURES / "fio" / "3.33-failed.out").read_bytes()})

    assert (run["status"], run["headline"]) == ("failed", None)


def test_a_hint_rescues_a_file(client):
    [run], _ = upload(client, {"samples.log": (FIXTURES / "run" / "fio_iops.1.log").read_bytes()})
    assert (run["status"], run["measured_at"]) == ("failed", None)

    ok(client.patch(f"/artifacts/{run['artifacts'][0]['id']}", json={"hints": {"log_kind": "iops"}}))

    run = finished_run(client, run["id"])
    assert (run["status"], run["failure"], run["error"]) == ("succeeded", None, None)


def test_parsing_again_keeps_what_people_entered(client):
    [run], _ = upload(client, {"fio.json": FIO, "iostat.txt": IOSTAT}, label="build=1")
    [trial] = run["trials"]
    ok(client.patch(f"/trials/{trial['id']}", json={"labels": {"bs": "1m"}, "excluded_reason": "noisy"}))

    ok(client.patch(f"/runs/{run['id']}", json={"roles": [{"device": "*", "role": "Data"}]}))
    again = finished_run(client, run["id"])

    [kept] = again["trials"]
    assert (kept["id"], kept["excluded_reason"]) == (trial["id"], "noisy")
    assert (kept["labels"]["bs"], kept["labels"]["build"]) == ("1m", "1")
    assert len(again["measurements"]) == len(run["measurements"])
    assert values(again, "iops", role="data") == values(run, "iops", source="iostat")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"label": "novalue"}, "KEY=VALUE"),
        ({"role": "sda"}, "DEVICE_GLOB=ROLE"),
        ({"window": "9..1"}, "end after it starts"),
        ({"hint": "colour=red"}, "colour"),
        ({"study": " "}, "study"),
        ({"lable": "a=b"}, "lable"),
    ],
)
def test_bad_fields_are_named_and_nothing_is_stored(client, fields, words):
    response = client.post("/uploads", data={"study": "s"} | fields, files={"file": ("a", FIO)})

    assert response.status_code == 422
    assert words in response.json()["detail"]
    assert ok(client.get("/runs"))["items"] == []


def test_an_upload_may_be_larger_than_other_requests(client):
    [run], _ = upload(client, {"padded.json": FIO + b"\n" * 2**21})

    assert run["status"] == "succeeded"


def test_the_same_result_in_another_file_counts_once(client):
    upload(client, {"other.json": (FIXTURES / "fio" / "3.33-hist.out").read_bytes()}, label="platform=native")
    upload(client, {"a.json": FIO}, label="platform=kvm")

    [copy], _ = upload(client, {"b.json": FIO.replace(b"\n", b"\r\n")}, label="platform=kvm")

    assert [finding["code"] for finding in copy["findings"]] == ["too_short", "repeated_result"]
    question = {"study": "s", "metric": "iops", "by": "platform", "baseline": "native"}
    answer = ok(client.post("/comparisons", json=question))
    assert [case["n"] for case in answer["cells"] + answer["unpaired"] if case["labels"]["platform"] == "kvm"] == [1]
    assert [entry["code"] for entry in answer["left_out"]] == ["repeated"]


def test_a_label_that_contradicts_the_file_is_said_until_it_is_taken_away(client):
    [run], _ = upload(client, {"fio.json": FIO}, label="bs=64k")
    assert [finding["code"] for finding in run["findings"]] == ["too_short", "label_overridden"]

    run = ok(client.patch(f"/runs/{run['id']}", json={"labels": {}}))
    assert [finding["code"] for finding in run["findings"]] == ["too_short"]


def test_findings_are_explained_and_follow_the_labels(client):
    captures = Path(__file__).parents[1] / "analysis" / "validity" / "fixtures" / "io"
    files = {name: (captures / name).read_bytes() for name in ("cached.json", "stopped.json", "bad-size.json")}
    runs, _ = upload(client, files, each="true")

    def explained(run):
        return {one["code"] for one in run["findings"] if one["why"] and one["advice"]}

    assert {"page_cache", "interrupted", "io_errors"} <= set().union(*map(explained, runs))
    [cached] = [run for run in runs if "page_cache" in explained(run)]
    assert cached["status"] == "succeeded"
    ok(client.patch(f"/runs/{cached['id']}", json={"labels": {"storage": "ram"}}))
    assert "page_cache" not in explained(finished_run(client, cached["id"]))
