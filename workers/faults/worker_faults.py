"""Workers and schedulers that are killed or frozen."""

import signal
import time
from functools import partial

from pmemdash.runs.steps import Step
from testing.waiting import eventually, finished_job, ok
from workers.faults.fault import Excuse, Fault
from workers.faults.world import LEASE_S


def _kill_at(world, rng, subject, cause):
    """Either just after it has begun, or when all its work is done and none of that is recorded."""
    early = rng.random() < 0.35
    with world.trap(f"{subject} {'begins' if early else 'ends'}") as caught:
        result = cause()
        victim = caught()
        if not early:
            world.processes.kill(victim)
    if early:
        time.sleep(rng.uniform(0.005, 0.05))
        world.processes.kill(victim)
    world.processes.start(victim)
    return result


def _kill_in_step(step, world, rng):
    _kill_at(world, rng, step, lambda: world.traffic.launch(world.any_host(rng)))


def _kill_while_stopping(world, rng):
    host = world.hosts[world.any_host(rng)]
    run = world.traffic.launch(host.name, seconds=600)

    def measuring():
        return sum(entry.run == run and entry.event == "start" for entry in host.journal()) > 1

    eventually(measuring, 120, "the benchmark's start")
    _kill_at(world, rng, Step.STOP, lambda: ok(world.client.post(f"/runs/{run}/cancel")))
    return [Excuse("cancelled", run=run, required=True)]


def _kill_in_job(world, rng):
    job = _kill_at(world, rng, "job", lambda: ok(world.client.post(f"/hosts/{world.any_host(rng)}/check")))
    job = finished_job(world.client, job)
    assert job["status"] == "succeeded", f"the job failed: {job['failure']}"


def _kill_in_plan(world, rng):
    _kill_at(world, rng, "execution", lambda: world.traffic.apply_plan(world.any_host(rng)))


def _kill_schedulers(world, rng):
    """All of them, and a worker too, whose step only a scheduler can hand on."""
    time.sleep(rng.uniform(0, 2))
    with world.trap("run ends") as caught:
        world.traffic.launch(world.any_host(rng))
        victims = [caught(), *world.processes.of("scheduler")]
        for name in victims:
            world.processes.kill(name)
    time.sleep(rng.uniform(1, LEASE_S))
    for name in victims:
        world.processes.start(name)


def _freeze_worker(in_transaction, world, rng):
    """The others must finish its run meanwhile. Then it wakes up, and believes that the step is still its own."""
    step = rng.choice([Step.CHECK, Step.PREPARE, Step.RUN, Step.COLLECT, Step.CLEAN_UP])
    with world.trap(f"{step} {'ends' if in_transaction else 'begins'}") as caught:
        world.traffic.launch(world.any_host(rng))
        victim = caught()
        if in_transaction:
            world.processes.signal(victim, signal.SIGSTOP)
    if not in_transaction:
        time.sleep(rng.uniform(0.02, 0.06))
        world.processes.signal(victim, signal.SIGSTOP)
    try:
        time.sleep(LEASE_S)
        world.await_launches(f"the end of the runs without {victim}")
    finally:
        world.processes.signal(victim, signal.SIGCONT)
    world.traffic.launch(world.any_host(rng))


FAULTS = [
    *(
        Fault(f"kill-worker-in-{step.replace('_', '-')}", partial(_kill_in_step, step))
        for step in Step
        if step != Step.STOP
    ),
    Fault("kill-worker-in-stop", _kill_while_stopping),
    Fault("kill-worker-in-job", _kill_in_job),
    Fault("kill-worker-in-plan", _kill_in_plan),
    Fault("kill-schedulers", _kill_schedulers),
    Fault("freeze-worker", partial(_freeze_worker, False)),
    Fault("freeze-worker-in-transaction", partial(_freeze_worker, True)),
]
