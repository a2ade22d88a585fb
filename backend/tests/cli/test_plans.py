import pytest

from pmemdash.core.queue import get_celery
from testing.waiting import eventually, ok

PLAN = """\
version: 1
title: Disk and RAM
slots: {target: {}}
trials: 2
experiments:
  - name: reads
    workload: fio
    target: target
    params: {size: 4m, runtime: 1, ramp_time: 0, direct: 0, ioengine: psync}
    matrix: {storage: [disk, ram]}
figures: [{title: IOPS, metric: iops, by: storage, baseline: disk}]
claims: [{text: Both read, metric: iops, value_above: 1}]
"""
APPLY = ("study", "apply", "plan.yaml", "--study=s", "--bind=target=local")


def test_a_problem_is_printed_with_its_file_and_line(cli):
    (cli.folder / "plan.yaml").write_text(PLAN.replace("workload: fio", "workload: foi"))
    assert "\nplan.yaml:7: " in cli(*APPLY, status=2).err


@pytest.mark.slow
def test_a_plan_outlives_its_workers_and_its_queue(cli, client, local, workers):
    (cli.folder / "plan.yaml").write_text(PLAN)
    assert "2 cases, 4 runs" in cli(*APPLY, "--preview").out
    waiting = cli.start(*APPLY, "--wait", "--json")
    eventually(lambda: any(each["counts"]["succeeded"] for each in ok(client.get("/executions"))), what="a first run")

    workers.kill("ingest")  # it advances plans
    with get_celery().connection_for_write() as connection:
        broker = connection.default_channel.client
        broker.delete("ingest", "unacked", "unacked_index", *broker.keys("site.*"))
    workers.start("ingest")

    ended = cli.finish(waiting).json
    assert [(run["status"], run["batch"]) for run in ended["runs"]] == [("succeeded", ended["batch"])] * 4
    shown = cli("study", "status", "s").words
    assert "2 trials a side" in ended["figures"][0]["sentence"]
    for expected in (ended["figures"][0]["sentence"], "Claim: Both read", f"/studies/{ended['study']['id']}"):
        assert expected in shown
