"""STREAM, MLC and SPECjbb2015, which people install themselves and name by their path."""

from posixpath import dirname

from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Collector, Command, Placement, Tool, Workload
from pmemdash.workloads.host_collectors import PCM_MEMORY
from pmemdash.workloads.memory import java
from pmemdash.workloads.memory.params import MlcParams, SpecjbbParams, StreamParams
from pmemdash.workloads.programs import require_linux

_HOUR_S = 3600
_ABSENT = "is not on this target"
# A build without OpenMP ignores the number of threads, and its result would carry a false label.
_STREAM = """"$1" >stream.txt || exit
cat stream.txt
[ "$OMP_NUM_THREADS" = 1 ] || grep -qi 'number of threads' stream.txt ||
    { echo "$1 ran on one thread. Build it with -fopenmp." >&2; exit 1; }
"""
# SPECjbb reads config/ from the folder that it runs in, and writes its results there.
_SPECJBB = 'cp -RL "$1" config && shift && exec "$@"\n'


def _find(name: str, test: str, path: str) -> Command:
    script = f'[ {test} "$1" ] || {{ echo "$1 {_ABSENT}, or this login may not use it." >&2; exit 1; }}'
    return Command(f"find-{name}", f"Looking for {name}", ("sh", "-c", script, "-", path), 60, measured=False)


def _advise(output: str) -> str | None:
    return "Install it there, or give its place in the parameter path." if _ABSENT in output else None


class Stream(Workload[StreamParams]):
    name = "stream"
    title = "STREAM"
    description = "Memory bandwidth of copy, scale, add and triad, from your own build."
    params = StreamParams
    tools: tuple[Tool, ...] = (PCM_MEMORY.tool,)
    native_collectors: tuple[Collector, ...] = (PCM_MEMORY,)
    metrics: tuple[str, ...] = ("memory_bandwidth",)

    def check(self, params: StreamParams, placement: Placement) -> list[Finding]:
        require_linux(self.title, placement)
        return []

    def labels(self, params: StreamParams, placement: Placement) -> Labels:
        return {"threads": str(params.threads)}

    def summary(self, params: StreamParams) -> str:
        return f"STREAM × {params.threads}"

    def prepare(self, params: StreamParams, placement: Placement) -> list[Command]:
        return [_find("stream", "-x", params.path)]

    def run(self, params: StreamParams, placement: Placement) -> list[Command]:
        env = {"OMP_NUM_THREADS": str(params.threads), "OMP_PROC_BIND": "spread", "LC_ALL": "C"}
        argv, files = ("sh", "stream.sh", params.path), {"stream.sh": _STREAM}
        return [Command("stream", "Running STREAM", argv, _HOUR_S, env=env, files=files, results=("stream.txt",))]

    def advise(self, output: str) -> str | None:
        return _advise(output)


class Mlc(Workload[MlcParams]):
    name = "mlc"
    title = "Intel MLC"
    description = "Memory latency and bandwidth, from your copy of Intel's Memory Latency Checker."
    params = MlcParams
    tools: tuple[Tool, ...] = (PCM_MEMORY.tool,)
    native_collectors: tuple[Collector, ...] = (PCM_MEMORY,)
    metrics: tuple[str, ...] = ("memory_bandwidth", "memory_idle_latency", "memory_loaded_latency")

    def check(self, params: MlcParams, placement: Placement) -> list[Finding]:
        require_linux(self.title, placement)
        if placement.facts is None or placement.facts.user in (None, "root"):
            return []
        message = "Only as root can MLC turn the prefetchers off. It then measures latency by random access instead."
        return [Finding("mlc_not_root", "info", message)]

    def labels(self, params: MlcParams, placement: Placement) -> Labels:
        return {} if params.test == "all" else {"mode": params.test}

    def summary(self, params: MlcParams) -> str:
        return "MLC" if params.test == "all" else f"MLC {params.test.replace('_', ' ')}"

    def prepare(self, params: MlcParams, placement: Placement) -> list[Command]:
        return [_find("mlc", "-x", params.path)]

    def run(self, params: MlcParams, placement: Placement) -> list[Command]:
        mode = () if params.test == "all" else (f"--{params.test}",)
        return [Command("mlc", "Running MLC", (params.path, *mode), 2 * _HOUR_S, results=("mlc.out",))]

    def advise(self, output: str) -> str | None:
        if "hugepages" in output.lower().replace(" ", ""):
            return "MLC needs huge pages. Set some aside in /proc/sys/vm/nr_hugepages."
        return _advise(output)


class Specjbb(Workload[SpecjbbParams]):
    name = "specjbb"
    title = "SPECjbb2015"
    description = "A composite run of your licensed copy. It takes about two hours."
    params = SpecjbbParams
    tools: tuple[Tool, ...] = (java.JAVA, PCM_MEMORY.tool)
    native_collectors: tuple[Collector, ...] = (PCM_MEMORY,)
    metrics: tuple[str, ...] = ("throughput", "critical_jops")

    def check(self, params: SpecjbbParams, placement: Placement) -> list[Finding]:
        require_linux(self.title, placement)
        java.check(params, placement)
        return []

    def labels(self, params: SpecjbbParams, placement: Placement) -> Labels:
        return java.labels(params) | {"mode": "composite"}

    def summary(self, params: SpecjbbParams) -> str:
        return f"SPECjbb2015, {params.heap} heap"

    def prepare(self, params: SpecjbbParams, placement: Placement) -> list[Command]:
        return [_find("specjbb", "-r", params.path)]

    def run(self, params: SpecjbbParams, placement: Placement) -> list[Command]:
        program = (*java.argv(params, placement), "-jar", params.path, "-m", "COMPOSITE")
        return [
            Command(
                name="specjbb",
                title="Running SPECjbb2015",
                argv=("sh", "specjbb.sh", f"{dirname(params.path)}/config", *program),
                files={"specjbb.sh": _SPECJBB},
                results=("specjbb.out",),
                expected_s=2 * _HOUR_S,
                deadline_s=12 * _HOUR_S,
            )
        ]

    def advise(self, output: str) -> str | None:
        return _advise(output) or java.advise(output)
