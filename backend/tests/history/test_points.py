import csv
import io
import uuid

import pytest

from testing.factories import make_token, make_user
from testing.histories import day, figure
from testing.statements import statements


def values(history):
    return [point["value"] for point in history["points"]]


def test_points_span_studies_and_sit_where_they_were_measured(nights):
    trial = nights.add(5, 99, 101, run={"study": "new"})
    nights.add(1, 80, run={"study": "old"}, vm_count="1", note="only describes")
    nights.add(400, 70, run={"kind": "launch", "started_at": day(3)})  # its target's clock is wrong
    undated = nights.add(None, 60)
    for other in ({"bs": "8k"}, {"machine": "lab-2"}, {"depth": "2", "trial": {"case_keys": ["depth"]}}):
        nights.add(2, 1, **other)

    history = nights.history(trial)
    assert [(one["study"], one["value"], one["side"]["n"]) for one in history["points"]] == [
        ("old", 80, 1),
        ("s", 70, 1),
        ("new", 100, 2),
    ]
    assert [one["trial_id"] for one in history["undated"]] == [str(undated.id)]
    assert (history["name"], history["machine"]) == ("fio, KVM, 4k randread", "lab-1")
    assert history["sentence"].startswith("IOPS was 100/s on 2026-03-06. It has 3 of the 6 points")


def test_one_upload_of_many_nights_gives_a_point_for_each_sitting(nights):
    run = {"batch": uuid.uuid4()}
    for night, value, build in ((0, 10, "1"), (0.1, 20, "1"), (1, 30, "1"), (1.01, 40, "2")):
        trial = nights.add(night, value, run=run, build=build)
    assert values(nights.history(trial)) == [15, 30, 40]


def test_what_comparisons_leave_out_stays_out_and_doubtful_points_are_marked(nights):
    warning = {"code": "not_steady", "severity": "warning", "message": "It drifts."}
    trial = nights.add(0, 10, trial={"fingerprint": "same", "findings": [warning]})
    nights.add(1, 10, trial={"fingerprint": "same"}, run={"study": "copy"})
    nights.add(2, 20, trial={"excluded_reason": "noisy"})
    nights.add(3, 30, trial={"invalid_reason": "failed"})
    nights.add(4, 40, run={"status": "failed"})
    nights.level((5, 6), 10)
    nights.add(7, [figure(500, bound="upper")])

    history = nights.history(trial)
    assert [one["code"] for one in history["left_out"]] == ["repeated", "excluded", "invalid"]
    first, *_, last = history["points"]
    assert [one["code"] for one in first["warnings"]] == ["not_steady"]
    assert (len(history["points"]), last["bound"], last["band"]) == (4, "upper", None)
    assert 9.5 < first["band"]["low"] < 10 < first["band"]["high"] < 10.5


def test_sources_and_subjects_are_never_joined(nights):
    nights.level(range(6), 100)
    for night in range(6, 12):
        trial = nights.add(night, [figure(50 + night % 2, source="iostat")])
    history = nights.history(trial)
    assert [(one["source"], one["point_count"]) for one in history["lines"]] == [("iostat", 6), ("fio", 6)]
    assert (history["source"], history["changes"]) == ("iostat", [])
    assert min(values(nights.history(trial, source="fio"))) > 99

    redis = nights.add(0, [figure(1, operation="get"), figure(2, operation="set")], workload="redis")
    assert values(nights.history(redis, part="operation=set")) == [2]
    for query, code in (({"source": "sar"}, "no_such_line"), ({"metric": "score"}, "no_such_metric")):
        assert nights.client.get(f"/histories/{trial.case_id}", params=query).json()["code"] == code
    assert nights.client.get(f"/histories/{uuid.uuid4()}").json()["code"] == "no_such_case"


def test_each_point_is_set_against_the_nearest_native_one_of_its_machine(nights):
    native = nights.add(0, 99, 100, 101, platform="native")
    nights.add(10, 199, 200, 201, platform="native")
    nights.add(13, 5, platform="native", machine="lab-2")
    for night in (1, 8, 13):
        trial = nights.add(night, 89, 90, 91, emulated="cpu")

    history = nights.history(trial)
    assert [(one["native"]["ratio"], one["native"]["age_s"] / 86400) for one in history["points"]] == [
        (0.9, 1),
        (0.45, -2),
        (0.45, 3),
    ]
    assert (
        history["native_sentence"]
        == "The last point is 45% of native (43.9 to 46.1), which was measured 3 days earlier."
    )
    assert nights.history(native)["native_sentence"] is None
    assert "not been measured natively" in nights.history(nights.add(0, 1, machine="lab-3"))["native_sentence"]


def test_marks_pass_over_points_that_recorded_nothing(nights):
    for night, environment in enumerate(
        ({"kernel": "6.1", "os": "a"}, {}, {"kernel": "6.1"}, {}, {"kernel": "6.8", "os": "b"})
    ):
        trial = nights.add(night, 1, trial={"environment": environment})
    (mark,) = nights.history(trial)["marks"]
    assert (mark["at"][:10], mark["sentence"]) == ("2026-03-05", "The kernel changed from 6.1 to 6.8.")


def test_statements_do_not_grow_with_the_history(nights):
    counts = []
    for span in (range(3), range(3, 20)):
        trial = nights.level(span, 100)[0]
        nights.level(span, 110, platform="native")
        nights.history(trial)
        with statements() as seen:
            nights.history(trial)
        counts.append(len(seen))
    assert counts[0] == counts[1]


def test_cases_are_found_by_label_metric_study_run_and_words(nights):
    changed = nights.step()[0]
    newer = nights.add(30, [figure(7), figure(0.002, "latency_p99")], bs="8k", run={"study": "other"})

    def found(**query):
        return [one["case_id"] for one in nights.get("/histories", **query)["items"]]

    assert found(run=str(newer.run_id)) == found(trial=str(newer.id)) == [str(newer.case_id)]  # before any worker
    nights.detect()
    page = nights.get("/histories", limit=1)
    (first,) = page["items"]
    assert (first["case_id"], first["point_count"], first["open_changes"]) == (str(changed.case_id), 14, 1)
    assert first["last_value"] == pytest.approx(90.18)
    assert found(open=True) == found(label=["bs=4096", "machine=lab-1"]) == [str(changed.case_id)]
    assert found(cursor=page["next_cursor"]) == found(study="other") == found(q="8K kvm") == [str(newer.case_id)]
    assert [one["last_value"] for one in nights.get("/histories", metric="latency_p99")["items"]] == [0.002]

    assert nights.client.patch(f"/trials/{newer.id}", json={"labels": {"machine": "lab-9"}}).status_code == 200
    nights.detect()
    assert [one["machine"] for one in nights.get("/histories", label="bs=8k")["items"]] == ["lab-9"]


def test_notes_are_changed_only_by_their_author_or_an_admin(nights, db, client):
    trial = nights.add(0, 1)
    member = {"Authorization": f"Bearer {make_token(db, make_user(db, 'member', 'member'))}"}
    db.commit()
    path = f"/histories/{trial.case_id}/notes"
    admins = client.post(path, json={"at": "2026-03-02", "text": "New DIMM"}).json()
    own = client.post(path, json={"at": "2026-03-01", "text": "Moved"}, headers=member).json()
    assert client.post(path, json={"at": "2026-03-01", "text": " "}).status_code == 422

    assert client.delete(f"/history-notes/{admins['id']}", headers=member).status_code == 403
    assert client.patch(f"/history-notes/{own['id']}", json={"text": "Moved racks"}, headers=member).json()["edited_at"]
    assert [(one["text"], one["created_by"]) for one in nights.history(trial)["notes"]] == [
        ("Moved racks", "member"),
        ("New DIMM", "admin"),
    ]
    assert client.delete(f"/history-notes/{own['id']}").status_code == 204
    assert [one["id"] for one in nights.history(trial)["notes"]] == [admins["id"]]


def test_the_table_keeps_text_as_text(nights):
    trial = nights.add(0, 5, machine="=1+1")
    (row,) = csv.DictReader(io.StringIO(nights.client.get(f"/histories/{trial.case_id}/points.csv").text))
    assert (row["machine"], row["value"], row["at"]) == ("'=1+1", "5.0", "2026-03-01T02:00:00+00:00")
