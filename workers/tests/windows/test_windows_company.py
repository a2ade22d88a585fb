"""What clients, neighbours and data sets need of a Windows target."""

import time
import uuid

import pytest

from pmemdash.workloads.base import Command
from testing.waiting import eventually

pytestmark = pytest.mark.slow


def test_rounds_repeat_with_their_secret_and_a_data_set_outlasts_its_run(windows, tmp_path):
    volume, data_set = tmp_path / "volume", uuid.uuid4()
    volume.mkdir()
    workspace = windows.workspace(str(tmp_path / "work"), uuid.uuid4(), {"data": str(volume)})
    workspace.open(data_set)
    script = "cat .pmemdash/secret >>data/rows; [ $(wc -c <data/rows) -lt 3 ] || exit 4"
    load = Command("load", "Load", ("sh", "-c", script), 60, secret_files={"secret": "x"})
    recorder = Command("recorder", "Recording", (), 60)
    began = time.time()

    workspace.start(recorder, {})
    workspace.start(load, {}, [load])
    seen = eventually(lambda: (seen := workspace.look(load)).state != "running" and seen)

    assert (seen.state, workspace.look(recorder).state) == ("4", "running")
    assert began < seen.started_at <= seen.ended_at < time.time()
    assert "secret" not in workspace.list_files()
    workspace.stop([recorder])
    assert workspace.look(recorder).state == "stopped"
    workspace.remove()
    assert (volume / f"pmemdash-{data_set}" / "rows").read_text() == "xxx"
    workspace.remove_data_set(data_set)
    assert list(volume.iterdir()) == []
