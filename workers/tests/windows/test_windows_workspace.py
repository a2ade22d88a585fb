"""Detached commands on a Windows target, with real PowerShell and stand-ins for what Linux lacks."""

import json
import subprocess
import sys
import uuid
from pathlib import Path

import psutil
import pytest

from pmemdash.workloads.base import Command
from pmemdash.workloads.collectors import PERFMON
from pmemdash_workers.errors import HostError
from testing.waiting import eventually
from testing.windows.machine import PWSH

pytestmark = pytest.mark.slow

AWKWARD = ["", "two words", 'a"b', "end\\", 'x\\"y z\\', "$(throw 1); %PATH% & 'ü'"]


@pytest.fixture
def volume(tmp_path):
    (tmp_path / "it's [a] $volume").mkdir()
    return tmp_path / "it's [a] $volume"


@pytest.fixture
def workspace(windows, tmp_path, volume):
    opened = windows.workspace(str(tmp_path / "work"), uuid.uuid4(), {"data": str(volume)})
    opened.open()
    yield opened
    opened.stop([shell("")])


def shell(script, deadline_s=60):
    return Command("job", "Job", ("sh", "-c", script), deadline_s)


def ended(workspace, command):
    return eventually(lambda: (seen := workspace.look(command)).state != "running" and seen)


def start_sleepers(workspace, deadline_s=60):
    """A command with a child of its own, and both processes."""
    command = shell("sleep 60 & echo $$ $!; wait", deadline_s)
    workspace.start(command, {})
    pids = eventually(lambda: workspace.look(command).stdout).split()
    return command, [int(pid) for pid in pids]


def living(pids):
    return [each for each in psutil.process_iter(["status"]) if each.pid in pids and each.info["status"] != "zombie"]


def note(workspace, name):
    return Path(workspace.work_dir, "markers", f"{workspace.run_id}.job", name)


def test_arguments_files_and_consoles_arrive_unchanged(workspace, volume):
    script = (
        "import json, os, sys; print(json.dumps([sys.argv[1:], os.environ['WORDS'], open('in.txt').read()]));"
        "os.write(2, bytes(range(256)) * 5000); open('data/made', 'w'); sys.exit(3)"
    )
    argv = (sys.executable, "-c", script, *AWKWARD)
    command = Command("job", "Job", argv, 60, env={"WORDS": AWKWARD[-1]}, files={"in.txt": AWKWARD[-1]})
    workspace.start(command, {})

    seen = ended(workspace, command)

    assert (seen.state, json.loads(seen.stdout)) == ("3", [AWKWARD, AWKWARD[-1], AWKWARD[-1]])
    assert workspace.look(command, (seen.offsets[0] - 2, seen.offsets[1])).stdout == "]\n"
    assert (volume / f"pmemdash-{workspace.run_id}" / "made").exists()
    sizes = workspace.list_files()
    assert sizes.keys() == {"in.txt", "job.out", "job.err"}
    with workspace.download(sizes) as files:
        assert files["job.err"].read() == bytes(range(256)) * 5000


def test_a_command_starts_once_however_often_it_is_asked(workspace, machine, tmp_path):
    command = shell(f"echo started >> {tmp_path}/starts")
    workspace.start(command, {})
    workspace.start(command, {})
    assert ended(workspace, command).state == "0"

    # A supervisor from a start whose answer was lost.
    beside = Path(workspace.work_dir, "runs", str(workspace.run_id), ".pmemdash", "job")
    subprocess.run([PWSH, "-NoProfile", "supervise.ps1"], cwd=beside, env=machine.environment, check=True)

    assert (tmp_path / "starts").read_text() == "started\n"


def test_a_start_that_comes_after_the_cancel_does_nothing(workspace):
    command = shell("echo ran")
    assert workspace.look(command).state == "absent"
    workspace.stop([command])

    workspace.start(command, {})

    assert (workspace.look(command).state, workspace.list_files()) == ("stopped", {})


def test_the_deadline_is_kept_on_the_target(workspace):
    command, pids = start_sleepers(workspace, deadline_s=1)

    assert ended(workspace, command).state == "overdue"
    assert living(pids) == []


def test_a_command_outlives_its_connection_until_it_is_stopped(workspace, windows_sshd):
    command, pids = start_sleepers(workspace)
    windows_sshd.stop()
    windows_sshd.start()
    assert workspace.look(command).state == "running"
    assert len(living(pids)) == 2

    workspace.stop([command])

    assert (workspace.look(command).state, living(pids)) == ("stopped", [])


def test_a_lost_supervisor_is_told_from_a_reboot_and_its_command_can_be_stopped(workspace, machine):
    command, pids = start_sleepers(workspace)
    eventually(note(workspace, "child.1").exists)  # the console may have its first line before that
    psutil.Process(int(note(workspace, "process").read_text().split()[0])).kill()

    assert ended(workspace, command).state == "vanished"
    machine.change("Win32_OperatingSystem", LastBootUpTime="2024-03-02T08:00:00Z")
    assert workspace.look(command).state == "rebooted"
    workspace.stop([command])
    assert living(pids) == []


def test_a_process_that_got_the_same_pid_is_left_alone(workspace):
    with psutil.Popen(["sleep", "60"]) as other:
        note(workspace, "claim").parent.mkdir()
        note(workspace, "claim").touch()
        note(workspace, "process").write_text(f"{other.pid} 133000000000000000")

        state = workspace.look(shell("")).state
        workspace.stop([shell("")])
        status = other.poll()
        other.kill()

    assert (state, status) == ("vanished", None)


def test_a_refusal_by_wmi_is_reported(workspace, machine):
    machine.change(create_returns=2)

    with pytest.raises(HostError) as refused:
        workspace.start(shell("true"), {})

    assert refused.value.output == "Win32_Process.Create returned 2"


def test_perfmon_is_asked_in_its_language_and_answers_in_english_up_to_the_end(workspace):
    command = shell("TZ=Asia/Kolkata date '+%m/%d/%Y %H:%M:%S.%3N'")
    workspace.start(command, {"perfmon.csv": PERFMON})
    ended_at = ended(workspace, command).stdout.strip()

    with workspace.download(workspace.list_files()) as files:
        heading, *rows = files["perfmon.csv"].read().decode().splitlines()

    assert heading.strip('"').split('","') == [
        "(PDH-CSV 4.0) (Local Time)(-330)",
        r"\\WIN\PhysicalDisk(1 F:)\Disk Reads/sec",
        r"\\WIN\PhysicalDisk(1 F:)\% Idle Time",
        r"\\WIN\Processor Information(_Total)\% Processor Time",
        r"\\WIN\Processor Information(_Total)\% Idle Time",
        r"\\WIN\MSSQL$BENCH:Databases(tpcc)\Log Flushes/sec",
    ]
    assert rows[-1].split('"')[1] > ended_at


@pytest.mark.parametrize(("mode", "owner"), [(0o777, "S-1-5-32-544"), (0o700, "S-1-5-21-1-2-3-1002")])
def test_a_work_folder_in_which_others_have_a_hand_is_refused(windows, machine, tmp_path, mode, owner):
    tmp_path.chmod(mode)
    machine.change(owner=owner)

    with pytest.raises(HostError) as refused:
        windows.workspace(str(tmp_path), uuid.uuid4(), {}).open()

    assert "only" in refused.value.output
    assert list(tmp_path.iterdir()) == []


def test_removal_takes_the_runs_own_folders_and_follows_no_link(workspace, volume):
    (volume / "theirs").mkdir()
    (volume / "theirs" / "kept").touch()
    own = volume / f"pmemdash-{workspace.run_id}"
    (own / "inner").mkdir()
    (own / "inner" / "link").symlink_to(volume / "theirs")

    workspace.remove()
    workspace.remove()

    assert sorted(path.name for path in volume.rglob("*")) == ["kept", "theirs"]
    assert list(Path(workspace.work_dir, "runs").iterdir()) == []
    with pytest.raises(HostError) as refused:
        workspace.open()
    assert "cleaned up" in refused.value.output


def test_a_file_can_be_left_as_a_sign_to_a_command(workspace):
    command = shell("until [ -e end ]; do sleep 0.1; done")
    workspace.start(command, {})

    workspace.leave_file("end")

    assert ended(workspace, command).state == "0"
