import json
import signal
import subprocess
from dataclasses import replace

import pytest

from pmemdash.embedded import logs, watch
from pmemdash.embedded.errors import StartError
from pmemdash.embedded.identity import ProcessId
from pmemdash.embedded.processes import Program, Supervisor


def shell(script, **options):
    return Program("child", ["/bin/sh", "-c", script], **options)


def test_a_child_that_ignores_its_signal_is_killed_with_its_descendants(tmp_path, wait_for):
    with Supervisor(tmp_path) as supervisor:
        child = supervisor.start(shell("trap '' TERM; setsid sleep 60 & echo $!; wait", stop_timeout_s=0.2))
        grandchild = ProcessId.of(int(wait_for(child.log.path.read_text)))
        assert grandchild.is_alive()

    assert not child.id.is_alive()
    assert not grandchild.is_alive()


def test_a_failure_shows_what_this_attempt_logged(tmp_path):
    with Supervisor(tmp_path) as supervisor:
        supervisor.run(shell("echo long ago"))
        with pytest.raises(StartError, match=r"(?s)exited with status 3.*child\.log:\s+no room$"):
            supervisor.run(shell("echo no room >&2; exit 3"))


def test_a_fork_has_its_own_log_environment_and_exit_status(tmp_path, monkeypatch):
    (tmp_path / "greeting.py").write_text("import os, sys; print(os.environ['WORD'], sys.argv[1]); sys.exit(3)")
    monkeypatch.syspath_prepend(tmp_path)
    with Supervisor(tmp_path) as supervisor, pytest.raises(StartError, match=r"(?s)status 3.*child\.log:\s+good day$"):
        supervisor.run(Program("child", ["greeting", "day"], {"WORD": "good"}, forked=True))


def test_a_child_that_keeps_dying_is_reported_with_its_log(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "MAX_RESTARTS", 2)
    warnings = []
    with Supervisor(tmp_path) as supervisor:
        child = supervisor.start(shell("echo broken; exit 1"))
        with pytest.raises(StartError, match=r"(?s)2 restarts did not help.*broken"):
            watch.watch(supervisor, warnings.append)

    assert len(warnings) == 2
    assert child.log.path.read_text() == "broken\n" * 3


@pytest.mark.parametrize(("change", "stopped"), [({}, 1), ({"start_ticks": 1}, 0), ({"boot": "an earlier one"}, 0)])
def test_a_leftover_is_stopped_only_if_it_is_the_same_process(tmp_path, change, stopped):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        recorded = replace(ProcessId.of(process.pid), **change)
        (tmp_path / "processes.json").write_text(json.dumps([{"process": vars(recorded), "signal": signal.SIGTERM}]))

        assert Supervisor(tmp_path).stop_leftovers() == stopped
        assert process.poll() == (-signal.SIGTERM if stopped else None)


def test_a_long_log_is_rotated_under_a_child_that_has_it_open(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "MAX_BYTES", 5)
    log = logs.Log(tmp_path / "child.log")
    with log.open() as file:
        file.write(b"older lines\n")
        file.flush()
        log.rotate()
        file.write(b"newer\n")

    assert (log.path.read_text(), (tmp_path / "child.log.1").read_text()) == ("newer\n", "older lines\n")
