"""A run outlives its worker and its connection, and is never started twice."""

import pytest

from pmemdash.core.queue import ADVANCE_RUN, WakeUp, send
from testing.hosts import launch, processes_of
from testing.waiting import eventually, finished_run, ok, run_when

pytestmark = pytest.mark.slow


def running_fio(run_id):
    def main_process():
        fios = [process for process in processes_of(run_id) if "job.fio" in process.info["cmdline"]]
        return min(fios, key=lambda process: process.create_time(), default=None)

    return eventually(main_process, what="fio's start")


def test_a_run_outlives_its_worker(workers, client, lab, leftovers):
    [run_id] = launch(client, runtime=3)
    started = running_fio(run_id).create_time()

    workers.kill("worker")
    eventually(lambda: not processes_of(run_id), what="fio's end with no worker")
    workers.start("worker")
    run = finished_run(client, run_id)

    assert run["status"] == "succeeded", run["failure"]
    assert run["trials"][0]["window"]["start"] == pytest.approx(started, abs=3)  # the same fio, not a second one
    assert leftovers() == []


def test_a_run_outlives_its_connection(client, lab, sshd):
    [run_id] = launch(client, runtime=3)
    running_fio(run_id)

    sshd.stop()
    assert "Cannot reach" in run_when(client, run_id, lambda run: run["waiting_for"])["waiting_for"]
    sshd.start()

    assert finished_run(client, run_id)["status"] == "succeeded"


def test_repeated_messages_do_nothing(client, lab):
    [run_id] = launch(client)

    def pester(run):
        send([WakeUp(ADVANCE_RUN, queue, run_id) for queue in ("site.default", "ingest") * 3])
        return run["step"] is None

    run = run_when(client, run_id, pester)

    assert (run["status"], run["trial_count"]) == ("succeeded", 1)
    notes = [entry["text"] for entry in ok(client.get(f"/runs/{run_id}/log")) if entry["kind"] == "note"]
    assert len(notes) == len(set(notes))


def test_a_benchmark_that_vanishes_fails_and_is_not_started_again(client, lab, leftovers):
    [run_id] = launch(client, runtime=600)
    running_fio(run_id)

    [supervisor] = [process for process in processes_of(run_id) if ".pmemdash/supervise" in process.info["cmdline"]]
    supervisor.kill()
    run = finished_run(client, run_id)

    assert (run["status"], run["failure"]["code"]) == ("failed", "process_vanished")
    assert processes_of(run_id) == []
    assert leftovers() == []


def test_a_vanished_host_takes_no_run_until_it_is_clean(client, lab, sshd, leftovers):
    [lost] = launch(client, runtime=600)
    running_fio(lost)
    sshd.stop()
    ok(client.post(f"/runs/{lost}/cancel"))
    [following] = launch(client)

    run_when(client, lost, lambda run: run["status"] == "cancelled")
    waiting = run_when(client, following, lambda run: "not been cleaned up" in (run["waiting_for"] or ""))
    assert waiting["status"] == "queued"
    assert processes_of(lost)
    sshd.start()

    assert finished_run(client, following)["status"] == "succeeded"
    assert finished_run(client, lost)["status"] == "cancelled"
    assert processes_of(lost) == []
    assert leftovers() == []


def test_an_unreachable_host_fails_the_run_with_the_cause(client, lab, sshd):
    sshd.stop()

    run = finished_run(client, launch(client)[0])

    assert (run["failure"]["code"], run["failure"]["step"]) == ("host_unreachable", "check")
    assert "Connection refused" in run["failure"]["message"]
    assert ok(client.get("/hosts/lab"))["hold"] is None
