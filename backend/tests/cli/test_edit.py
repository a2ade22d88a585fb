from pathlib import Path

import pytest

from testing.migrations import T0, fio_log, journal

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


def test_a_migration_is_lined_up_by_hand_and_shown_with_its_origins(cli):
    (cli.folder / "fio_iops.1.log").write_text(fio_log(60))
    (cli.folder / "move.json").write_text(journal(120, 10))
    [run] = cli.json("upload", "fio_iops.1.log", "move.json", "--study=s", "--wait")["runs"]

    shown = cli("edit", run["id"], "--migration-offset=-100").words

    assert "Migration downtime 300 ms libvirt's downtime, in move.json" in shown
    assert "Disk data to move unknown" in shown
    assert "Work lost 300 ms" in shown
    entered = cli.json("edit", run["id"], "--no-guest-clock", "--migration-end=2026-05-28T20:27:15Z")
    assert (entered["user_migration"]["offset_s"], entered["migrations"][0]["end"]) == (-100, T0 + 35)
    assert "no migration '9'" in cli("edit", run["id"], "--migration=9", status=2).err
