"""The shell side of a detached command, on this machine."""

import os
import signal
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from pmemdash.workloads.base import Command
from pmemdash_workers.errors import HostError
from pmemdash_workers.linux.workspace import Workspace
from pmemdash_workers.runs.console import tidy
from pmemdash_workers.transports.local import LocalTransport
from testing.hosts import processes_of
from testing.waiting import eventually


@pytest.fixture
def workspace(tmp_path):
    opened = Workspace(LocalTransport(), str(tmp_path / "work"), uuid.uuid4(), {"data": str(tmp_path)})
    opened.open()
    return opened


def shell(script, deadline_s=60):
    return Command("job", "Job", ("sh", "-c", script), deadline_s)


def ended(workspace, command):
    return eventually(lambda: (seen := workspace.look(command)).state != "running" and seen)


def test_status_and_new_output_are_reported(workspace):
    command = shell("echo out; echo err >&2; exit 3")
    workspace.start(command, {})

    seen = ended(workspace, command)

    assert (seen.state, seen.stdout, seen.stderr) == ("3", "out\n", "err\n")
    assert workspace.look(command, (2, 4)).stdout == "t\n"


def test_a_command_starts_once_however_often_it_is_asked(workspace, tmp_path):
    command = shell(f"echo started >> {tmp_path}/starts")
    workspace.start(command, {})
    ended(workspace, command)

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: workspace._do("start", "job", "60", "512", "0", doing="start"), range(6)))
    eventually(lambda: not processes_of(str(workspace.run_id)))

    assert (tmp_path / "starts").read_text() == "started\n"


def test_a_start_that_comes_after_the_cancel_does_nothing(workspace, tmp_path):
    command = shell(f"touch {tmp_path}/ran")
    workspace.stop([command])

    workspace.start(command, {})
    eventually(lambda: not processes_of(str(workspace.run_id)))

    assert workspace.look(command).state == "stopped"
    assert not (tmp_path / "ran").exists()


def test_a_killed_timer_is_not_a_passed_deadline(workspace, tmp_path):
    command = shell(f"until [ -e {tmp_path}/go ]; do sleep 0.05; done", deadline_s=777)
    workspace.start(command, {})
    [timer] = eventually(
        lambda: [one for one in processes_of(str(workspace.run_id)) if one.info["cmdline"] == ["sleep", "777"]]
    )
    its_shell = timer.parent()
    timer.kill()
    eventually(lambda: its_shell not in processes_of(str(workspace.run_id)))
    (tmp_path / "go").touch()

    assert ended(workspace, command).state == "0"


def test_the_deadline_is_kept_on_the_target(workspace):
    command = shell("setsid sleep 600 & sleep 600", deadline_s=1)
    workspace.start(command, {})

    assert ended(workspace, command).state == "overdue"
    eventually(lambda: not processes_of(str(workspace.run_id)), 5)


@pytest.mark.slow
def test_stop_ends_processes_that_ignore_signals_or_left_the_group(workspace, tmp_path):
    command = shell(f"trap '' TERM; setsid sleep 600 & touch {tmp_path}/ready; sleep 600")
    workspace.start(command, {})
    eventually((tmp_path / "ready").exists)

    workspace.stop([command])

    assert processes_of(str(workspace.run_id)) == []


@pytest.mark.parametrize("script", ["yes", "yes >&2", "trap '' PIPE; yes 2>/dev/null; sleep 600", "seq 500000; true"])
def test_a_console_is_bounded_and_a_cut_one_is_no_success(workspace, script):
    command = replace(shell(script), console_bytes=2**21)
    workspace.start(command, {})

    seen = ended(workspace, command)

    assert seen.state == "flooded"
    assert "cut this console" in seen.stdout + seen.stderr
    assert max(workspace.list_files().values()) < 2**20 + 100
    eventually(lambda: not processes_of(str(workspace.run_id)), 5)


def test_the_console_is_whole_when_the_command_has_ended(workspace):
    command = shell("seq 300000")
    workspace.start(command, {})

    assert ended(workspace, command).state == "0"
    assert Path(workspace.folder, "job.out").read_text().split() == [str(n) for n in range(1, 300001)]


def test_a_tool_that_ends_well_at_a_shutdown_has_not_finished(workspace, tmp_path):
    command = shell(f"trap 'exit 0' TERM; touch {tmp_path}/ready; sleep 600 & wait")
    workspace.start(command, {})
    eventually((tmp_path / "ready").exists)
    record = tmp_path / "work" / "markers" / f"{workspace.run_id}.job" / "process"

    os.kill(int(record.read_text().split()[0]), signal.SIGTERM)

    assert ended(workspace, command).state == "terminated"
    record.write_text(f"1 1 {uuid.uuid4()}\n")
    assert workspace.look(command).state == "rebooted"


@pytest.mark.slow
def test_a_server_ends_itself_once_nobody_looks_in(workspace):
    command = replace(shell("setsid sleep 600 & sleep 600"), unattended_s=1.5)
    workspace.start(command, {})
    looking_until = time.monotonic() + 3
    while time.monotonic() < looking_until:
        assert workspace.look(command).state == "running"

    eventually(lambda: not processes_of(str(workspace.run_id)), 30)

    assert workspace.look(command).state == "abandoned"


def test_a_reboot_is_told_from_a_reused_pid(workspace, tmp_path):
    marker = tmp_path / "work" / "markers" / f"{workspace.run_id}.job"
    marker.mkdir()
    (marker / "process").write_text(f"1 1 {uuid.uuid4()}\n")

    assert workspace.look(shell("true")).state == "rebooted"


def test_a_work_folder_that_others_can_write_is_refused(tmp_path):
    tmp_path.chmod(0o777)

    with pytest.raises(HostError) as refused:
        Workspace(LocalTransport(), str(tmp_path), uuid.uuid4(), {}).open()

    assert "only" in refused.value.output


def test_the_workers_secrets_do_not_reach_a_local_command(workspace, monkeypatch):
    monkeypatch.setenv("PMEMDASH_SECRET_KEY", "hush")
    command = shell("env")
    workspace.start(command, {})

    environment = ended(workspace, command).stdout

    assert "PATH=" in environment
    assert "hush" not in environment


def test_progress_lines_show_their_last_state():
    assert tidy("a\n\x1b[1m10%\r20%\r   \r\n\nb") == "a\n20%\nb"
