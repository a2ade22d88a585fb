import signal
from contextlib import suppress

import psutil
import pytest

from pmemdash.embedded.instance import find_instance
from testing.sshd import free_port

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("victims", ["up alone", "everything", "up, with the rest hung"])
def test_a_start_after_kill_9_recovers(start_up, victims):
    port = free_port()
    first = start_up(port=port).ready()
    first.sql("CREATE TABLE kept AS SELECT 42 AS answer")
    old = first.processes()
    if victims != "up alone":
        for process in old:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
    for process in old if victims == "everything" else [psutil.Process(first.process.pid)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    first.process.wait()
    assert find_instance(first.data_dir) is None

    second = start_up(port=port).ready()

    assert second.sql("SELECT answer FROM kept") == [(42,)]
    assert not set(old) & set(second.processes())
    assert second.stop(signal.SIGTERM) == 0
    assert second.processes() == []


def test_children_that_die_are_restarted(start_up, wait_for):
    up = start_up().ready()

    for name in ("api", "worker", "postgres"):
        victim = up.child(name)
        victim.kill()
        up.wait_for_text(f"{name} was ended by signal 9")
        assert wait_for(lambda name=name: up.child(name)) != victim
        wait_for(lambda: up.get("/readyz").status_code == 200)

    assert up.stop() == 0
    assert up.processes() == []
