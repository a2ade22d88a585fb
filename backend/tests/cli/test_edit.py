from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workers")]
RUN = Path(__file__).parents[1] / "formats" / "fixtures" / "run"


def test_labels_change_one_at_a_time_and_a_trial_can_be_excluded(cli):
    labels = ("--label=storage=pmem", "--label=platform=kvm", "--label=note=x")
    [run] = cli.json("upload", str(RUN / "fio.json"), "--study=s", *labels, "--wait")["runs"]

    edited = cli.json("edit", run["id"], "--label=platform=esxi", "--label=note=", "--exclude=noisy")

    assert edited["user_labels"] == {"storage": "pmem", "platform": "esxi"}
    assert edited["trials"][0]["excluded_reason"] == "noisy"
    assert cli.json("edit", run["id"], "--include")["trials"][0]["excluded_reason"] is None


def test_an_unreadable_file_keeps_failing_until_a_hint_rescues_it(cli):
    (cli.folder / "samples.log").write_bytes((RUN / "fio_iops.1.log").read_bytes())
    [run] = cli.json("upload", "samples.log", "--study=s", "--wait", status=1)["runs"]
    assert cli.json("upload", "samples.log", "--study=s", "--wait", status=1)["skipped"][0]["error"]

    assert cli.json("edit", run["id"], "--hint=log_kind=iops")["status"] == "succeeded"
