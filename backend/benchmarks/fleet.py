"""Hundreds of hosts at once. All are this machine, so their shells and collectors share its CPUs with pmemdash."""

import os
from contextlib import ExitStack

import psutil

from backend.benchmarks.instance import Instance
from backend.benchmarks.rows import Row, at_most, duration, timed
from testing.hosts import register
from testing.sshd import Sshd
from testing.waiting import eventually, ok
from testing.workers import fork, kill

_SITE = "fleet"
_WORKERS = 2
# A real host has only its own processes to look through when a command ends.
_APART = ("unshare", "--pid", "--fork", "--mount-proc") if os.geteuid() == 0 else ()


def _add_hosts(instance, sshds, folder):
    client = instance.client
    for name, sshd in sshds.items():
        (folder / name).mkdir()
        register(client, sshd.login, folder / name, name, site=_SITE)
        ok(client.post(f"/hosts/{name}/host-key/fetch"))
    _await_jobs(instance)
    for name, sshd in sshds.items():
        ok(client.post(f"/hosts/{name}/host-key/confirm", json={"fingerprint": sshd.fingerprint}))
    _await_jobs(instance)
    assert {ok(client.get(f"/hosts/{name}"))["state"] for name in sshds} == {"ready"}


def _await_jobs(instance):
    eventually(lambda: not instance.value("SELECT count(*) FROM job WHERE finished_at IS NULL"), 600, "the checks")


def _sleep_on(instance, names):
    batches = []

    def launch():
        for name in names:
            spec = {"workload": "sleep", "target": name, "study": "fleet"}
            batches.append(ok(instance.client.post("/runs", json=spec))["batch"])
        instance.await_runs()

    seconds = timed(launch)
    for batch in batches:
        instance.require_success(batch, 1)
    return seconds


def _cpu_s(processes):
    return sum(sum(psutil.Process(process.pid).cpu_times()[:2]) for process in processes)


def hosts(bench):
    count, seconds = bench.sized(200, 2), bench.sized(60, 1)
    names = [f"host-{number}" for number in range(count)]
    with ExitStack() as stack:
        folder = stack.enter_context(bench.scratch())
        instance = stack.enter_context(Instance(folder / "data"))
        workers = []
        for number in range(_WORKERS):
            arguments, log = ["worker", "--site", _SITE], folder / f"worker-{number}.log"
            workers.append(fork("pmemdash_workers", arguments, os.environ | instance.settings, log))
            stack.callback(kill, workers[-1])
        sshds = {name: stack.enter_context(Sshd(folder / f"sshd-{name}", wrapper=_APART)) for name in names}
        _add_hosts(instance, sshds, folder)
        sleep = {"run": {"argv": ["sleep", seconds]}, "expected_s": seconds}
        ok(instance.client.post("/commands", json={"name": "sleep", "definition": sleep}))
        one, before_s = _sleep_on(instance, names[:1]), _cpu_s(workers)
        all_hosts, workers_s = _sleep_on(instance, names), _cpu_s(workers) - before_s
    work = f"{count} hosts, each with a job that sleeps {seconds} s, on {_WORKERS} workers"
    yield at_most(2, work, all_hosts, "one host", one)
    yield Row("The workers' CPU time for each of those runs", duration(workers_s / count))
