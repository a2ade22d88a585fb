"""What pmemdash adds to a run of fio: in time, and in the figure that fio reports."""

import shlex
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from backend.benchmarks.instance import Instance
from backend.benchmarks.rows import Row, at_most, medians
from testing.hosts import ready_host
from testing.sshd import Sshd
from testing.waiting import ok


class _Rig:
    """One host, reached both ways. Its volume is in memory, where fio is bound by the CPU, as it is on PMEM."""

    def __init__(self, instance, sshd, volume):
        self.instance, self.sshd, self.volume = instance, sshd, volume

    def through_pmemdash(self, params):
        spec = {"workload": "fio", "target": "lab", "study": "overhead", "params": params, "labels": {"way": "ours"}}
        batch = ok(self.instance.client.post("/runs", json=spec))["batch"]
        self.instance.await_runs()
        self.instance.require_success(batch, 1)

    def by_ssh(self, params):
        """Gives fio's report."""
        login, folder = self.sshd.login, self.sshd.folder
        (folder / "known").write_text(f"[127.0.0.1]:{login['port']} {(folder / 'host.pub').read_text()}")
        ssh = ["ssh", "-F", "none", "-i", folder / "user", "-o", f"UserKnownHostsFile={folder / 'known'}"]
        fio = ["fio", "--name=bare", f"--directory={self.volume}", "--time_based", "--unlink=1", "--output-format=json"]
        fio += [f"--{name}={value}" for name, value in params.items()]
        command = [*ssh, "-p", str(login["port"]), "127.0.0.1", shlex.join(fio)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL).stdout


@contextmanager
def _rig(bench):
    with ExitStack() as stack:
        folder = stack.enter_context(bench.scratch())
        volume = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm")))
        instance, sshd = stack.enter_context(Instance(folder / "data")), stack.enter_context(Sshd(folder / "sshd"))
        volumes = [{"name": "scratch", "path": str(volume), "storage": "ram"}]
        ready_host(instance.client, sshd, folder, volumes=volumes)
        yield _Rig(instance, sshd, volume)


def _params(runtime_s):
    reads = {"rw": "randread", "bs": "4k", "size": "64m", "ioengine": "psync", "direct": 0}
    return reads | {"runtime": runtime_s, "ramp_time": 0}


def job(bench):
    params = _params(bench.sized(10, 1))
    with _rig(bench) as rig:
        ways = (lambda: rig.through_pmemdash(params), lambda: rig.by_ssh(params))
        ours, theirs = medians(*ways, rounds=bench.sized(3, 1), warm_up=0)
    work = f"A job of {params['runtime']} s, from the request until it can be compared"
    yield at_most(1.25, work, ours, "`ssh host fio`", theirs)


def overhead(bench):
    """pmemdash's own engine judges the claim. Which way goes first changes from pair to pair."""
    params, pairs, reports = _params(bench.sized(5, 1)), bench.sized(20, 2), {}
    with _rig(bench) as rig:
        for pair in range(pairs):
            if pair % 2:
                rig.through_pmemdash(params)
            reports[f"{pair}.json"] = rig.by_ssh(params)
            if not pair % 2:
                rig.through_pmemdash(params)
        client = rig.instance.client
        launched = ok(client.get("/runs"))["items"][0]["labels"]
        labels = [f"{key}={launched[key]}" for key in ("platform", "storage", "machine")]
        rig.instance.upload(reports, study="overhead", each="true", label=[*labels, "way=bare"])
        rig.instance.await_runs()
        question = {"study": "overhead", "metric": "iops", "by": "way", "baseline": "bare", "source": "fio"}
        answer = ok(client.post("/comparisons", json=question | {"claim": {"overhead_under_percent": 1}}))
    assert [(cell["n"], cell["baseline_n"]) for cell in answer["cells"]] == [(pairs, pairs)], answer["sentence"]
    [cell], verdict = answer["cells"], answer["claim"]["verdict"]
    yield Row(
        f"IOPS through pmemdash, collectors on, in {pairs} pairs of {params['runtime']} s",
        f"{cell['value']:,.0f}",
        f"bare fio: {cell['baseline_value']:,.0f}",
        f"{cell['ratio']:.3f}" + (f", {cell['low']:.3f} to {cell['high']:.3f}" if cell["low"] else ""),
        f"overhead under 1%: **{verdict}**",
        {"shown": True, "refuted": False}.get(verdict),
    )
