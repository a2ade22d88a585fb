import signal

import pytest

from pmemdash.embedded.folder import ram_dir_path

pytestmark = pytest.mark.slow

LONG_RUN = "run fio --target local --volume ram --study s --param size=16m --param runtime=300 --json"


def fio_processes(up):
    return [process for process in up.processes() if process.info["cmdline"] and "fio" in process.info["cmdline"][0]]


@pytest.mark.parametrize(
    ("moment", "signal_number"),
    [
        ("logs/initdb.log", signal.SIGINT),
        ("logs/postgres.log", signal.SIGTERM),
        ("scratch", signal.SIGINT),
        ("logs/api.log", signal.SIGHUP),
    ],
)
def test_a_signal_during_the_start_leaves_nothing(start_up, wait_for, moment, signal_number):
    up = start_up()
    wait_for((up.data_dir / moment).exists, longest_pause_s=0.02)

    assert up.stop(signal_number) == 0, up.output
    assert up.processes() == []
    assert "Traceback" not in up.output
    assert not ram_dir_path(up.data_dir).exists()


def test_stopping_cancels_a_local_run(start_up, wait_for):
    first = start_up().ready()
    run_id = first.cli(LONG_RUN)["runs"][0]["id"]
    wait_for(lambda: fio_processes(first))

    assert first.stop() == 0
    assert first.processes() == []
    assert "Warning" not in first.output

    assert start_up().ready().get(f"/api/v1/runs/{run_id}").json()["status"] == "cancelled"


def test_a_benchmark_is_ended_even_if_its_worker_cannot_cancel_it(start_up, wait_for):
    up = start_up().ready()
    up.cli(LONG_RUN)
    wait_for(lambda: fio_processes(up))
    up.child("worker").suspend()

    up.process.send_signal(signal.SIGINT)
    wait_for(lambda: up.process.send_signal(signal.SIGINT) or up.process.poll() is not None, longest_pause_s=0.02)

    assert "had not wound up" in up.output
    assert up.processes() == []
