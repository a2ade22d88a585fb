"""One machine, registered twice, with one address and two host keys."""

import pytest

from testing.hosts import launch, ready_host
from testing.sshd import Sshd
from testing.waiting import eventually, finished_run, ok

pytestmark = pytest.mark.slow


def boot(sshd, key):
    sshd.stop()
    for name, text in key.items():
        (sshd.folder / name).write_text(text)
    sshd.start()


def test_runs_wait_for_their_side_and_let_the_other_by(workers, client, tmp_path):
    with Sshd(tmp_path / "sshd") as sshd:
        ready_host(client, sshd, tmp_path, "old", machine="box")
        old_key = {name: (sshd.folder / name).read_text() for name in ("host", "host.pub")}
        sshd.change_host_key()
        boot(sshd, {})
        ready_host(client, sshd, tmp_path, "new", machine="box")

        waiting = launch(client, "old", repeat=2)
        assert finished_run(client, launch(client, "new")[0])["status"] == "succeeded"
        for run_id in waiting:
            said = eventually(lambda run_id=run_id: ok(client.get(f"/runs/{run_id}"))["waiting_for"])
            assert said == "Boot the machine box as old (native). Another system answers at its address now."

        boot(sshd, old_key)
        first, second = (finished_run(client, run_id) for run_id in waiting)

    assert (first["status"], second["status"]) == ("succeeded", "succeeded")
    assert first["started_at"] < second["started_at"]
