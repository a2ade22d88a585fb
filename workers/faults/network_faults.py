"""Hosts that are cut off, hang, or show another key."""

import hashlib
import select
import socket
import time
from contextlib import ExitStack
from functools import partial

from pmemdash.runs.steps import Step
from testing.hosts import artifact, checked, trust
from testing.waiting import FINAL, eventually, finished_job, finished_run, ok, run_when
from workers.faults.fault import Excuse, Fault
from workers.faults.processes import THREADS
from workers.faults.staging import await_benchmark, await_idle, define, log_of, tripwires

_BIG_BYTES = 6_000_000
_BIG = f"""
head -c {_BIG_BYTES} /dev/urandom >big.bin
sha256sum <big.bin >big.sha256
echo "Score 7"
note score 7
"""
_STEPS = (Step.CHECK, Step.PREPARE, Step.RUN, Step.COLLECT, Step.TEAR_DOWN, Step.CLEAN_UP)
_QUEUED_CHECKS = 12


def _cut_in_every_step(world, rng):
    """The first packet is a request that never arrives, and the second an answer that is lost."""
    host = world.hosts[world.any_host(rng)]
    cuts = {step: (rng.randint(1, 2 if step == Step.CLEAN_UP else 5), host.relay.cut) for step in _STEPS}
    with tripwires(world, host, cuts) as launch:
        run = launch()
        finished_run(world.client, run, 240)
    assert any("Cannot reach" in text for text in log_of(world, run)), "the run's log tells of no cut"


def _cut_while_stopping(world, rng):
    host = world.hosts[world.any_host(rng)]
    with tripwires(world, host, {Step.STOP: (rng.randint(1, 2), host.relay.cut)}) as launch:
        run = launch(seconds=600)
        await_benchmark(host, run)
        ok(world.client.post(f"/runs/{run}/cancel"))
        finished_run(world.client, run)
    return [Excuse("cancelled", run=run, required=True)]


def _cut_in_download(world, rng):
    host = world.hosts[world.any_host(rng)]
    define(world, host, "big", _BIG)
    cut = {Step.COLLECT: (rng.randint(_BIG_BYTES // 10, _BIG_BYTES * 9 // 10), host.relay.cut)}
    with tripwires(world, host, cut, counting=len) as launch:
        run = finished_run(world.client, launch("big"), 240)
    kept = hashlib.sha256(artifact(world.client, run, "big.bin")).hexdigest()
    assert artifact(world.client, run, "big.sha256").startswith(kept.encode()), "the file is not as it was written"


def _stay_away(world, rng):
    """For longer than a run waits. The run ends without its host, which stays held until it is clean."""
    host = world.hosts[world.any_host(rng)]
    lost = world.traffic.launch(host.name, seconds=600)
    await_benchmark(host, lost)
    host.relay.refusing = True
    try:
        host.relay.cut()
        following = world.traffic.launch(host.name)
        run_when(world.client, lost, lambda run: run["status"] in FINAL)
        assert ok(world.client.get(f"/runs/{following}"))["status"] == "queued", "a run took a host that is not clean"
    finally:
        host.relay.refusing = False
    return [Excuse("host_unreachable", run=lost, required=True)]


def _timed_run(world, host):
    began = time.monotonic()
    finished_run(world.client, world.traffic.launch(host.name), 240)
    return time.monotonic() - began


def _hang(world, rng):
    """One host hangs in mid-run, with work queued for it. So do more other hosts than the workers have threads."""
    victim, healthy = (world.hosts[name] for name in rng.sample(world.traffic.hosts, 2))
    await_idle(world, healthy)
    usual_s = _timed_run(world, healthy)
    with ExitStack() as crowd:
        silent = _register_silent_hosts(world, crowd, victim.login)
        run = world.traffic.launch(victim.name, seconds=2)
        await_benchmark(victim, run)
        victim.relay.flowing.clear()
        crowd.callback(victim.relay.flowing.set)
        for _ in range(2):
            world.traffic.launch(victim.name, seconds=0)
        paths = [f"/hosts/{victim.name}/check"] * _QUEUED_CHECKS + [f"/hosts/{name}/host-key/fetch" for name in silent]
        jobs = [ok(world.client.post(path), 202) for path in paths]

        # Each attempt takes 15 s to time out, so only workers that go on without them can have called all by then.
        listeners = list(silent.values())
        eventually(lambda: len(select.select(listeners, [], [], 0)[0]) == len(silent), 12, "a call to every host")
        took_s = _timed_run(world, healthy)
        assert took_s < 2 * usual_s + 3, f"a run took {took_s:.1f} s beside hung hosts, and {usual_s:.1f} s before"
        if not world.short:
            run_when(world.client, run, lambda run: "Cannot reach" in (run["waiting_for"] or ""))
    ends = [finished_job(world.client, job)["failure"] for job in jobs]
    for failure in ends[_QUEUED_CHECKS:] + list(filter(None, ends[:_QUEUED_CHECKS])):
        assert failure and failure["code"] == "host_unreachable", f"a job on a hung host ended as {failure}"  # noqa: PT018
    for name in silent:
        ok(world.client.delete(f"/hosts/{name}"))
    ok(world.client.post(f"/hosts/{victim.name}/check"))


def _register_silent_hosts(world, stack, login):
    """The kernel accepts their connections, and nobody reads them."""
    silent = {}
    for n in range(THREADS * len(world.processes.of("worker")) + 4):
        silent[f"silent-{n}"] = listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        spec = {"name": f"silent-{n}", "ssh": login | {"port": listener.getsockname()[1]}}
        ok(world.client.post("/hosts", json=spec), 201)
    return silent


def _change_key(confirmed, world, rng):
    """The server with the new key would let the workers in, and would log any attempt."""
    host = world.hosts[world.any_host(rng)]
    sshd = host.sshd
    run = world.traffic.launch(host.name, seconds=2)
    await_benchmark(host, run)
    old_files = {path: path.read_bytes() for path in (sshd.folder / "host", sshd.folder / "host.pub")}
    old_fingerprint = sshd.fingerprint
    sshd.stop()
    sshd.change_host_key()
    sshd.start()

    run_when(world.client, run, lambda run: f"offered the host key {sshd.fingerprint}" in (run["waiting_for"] or ""))
    heard = (sshd.folder / "log").read_text()
    assert f" {sshd.login['username']} " not in heard, f"a login was tried on a server with another key:\n{heard}"
    assert host.files(), "the run's files were touched through a server with another key"
    if confirmed:
        trust(world.client, sshd.fingerprint, host.name)
        assert checked(world.client, host.name)["state"] == "ready"
    else:
        sshd.stop()
        for path, content in old_files.items():
            path.write_bytes(content)
        sshd.fingerprint = old_fingerprint
        sshd.start()
    return [Excuse("host_key_changed", run=run)]


FAULTS = [
    Fault("cut-ssh-in-every-step", _cut_in_every_step),
    Fault("cut-ssh-while-stopping", _cut_while_stopping),
    Fault("cut-ssh-in-download", _cut_in_download),
    Fault("host-stays-away", _stay_away),
    Fault("hosts-hang", _hang),
    Fault("host-key-changes-back", partial(_change_key, False)),
    Fault("host-key-is-confirmed", partial(_change_key, True)),
]
