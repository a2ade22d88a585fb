"""pmemdash's own Java program, which keeps a large heap in use and needs no licence."""

from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Collector, Command, OpenRun, Placement, Tool, Workload
from pmemdash.workloads.fields import size_bytes
from pmemdash.workloads.host_collectors import PCM_MEMORY
from pmemdash.workloads.memory import java
from pmemdash.workloads.memory.params import JavaHeapParams
from pmemdash.workloads.programs import printed_rates, shipped

_SOURCE = "HeapWorkload.java"
_GRACE_S = 600
_SLOWEST_BYTES_PER_S = 20 * 2**20  # for touching, filling and auditing the heap


class JavaHeap(Workload[JavaHeapParams]):
    name = "java-heap"
    title = "Java heap"
    description = "A Java program that reads and replaces records all over a large heap."
    params = JavaHeapParams
    tools: tuple[Tool, ...] = (java.JAVA, PCM_MEMORY.tool)
    native_collectors: tuple[Collector, ...] = (PCM_MEMORY,)
    metrics: tuple[str, ...] = ("throughput",)

    def resolve(self, params: JavaHeapParams, placement: Placement) -> JavaHeapParams:
        if params.ramp_time is not None:
            return params
        return params.model_copy(update={"ramp_time": min(params.runtime // 3, 300)})

    def check(self, params: JavaHeapParams, placement: Placement) -> list[Finding]:
        java.check(params, placement)
        return []

    def labels(self, params: JavaHeapParams, placement: Placement) -> Labels:
        names = ("live_share", "threads", "seed", "runtime", "ramp_time")
        return java.labels(params) | {name: str(getattr(params, name)) for name in names}

    def summary(self, params: JavaHeapParams) -> str:
        return f"Java, {params.heap} heap"

    def run(self, params: JavaHeapParams, placement: Placement) -> list[Command]:
        return [_measure(params, placement, spare_s=0, interval_ms=1000)]

    def run_open_ended(self, params: JavaHeapParams, placement: Placement, spare_s: int) -> OpenRun:
        command = _measure(params, placement, spare_s, interval_ms=100)
        return OpenRun(command, ramp_s=params.ramp_time or 0, runtime_s=params.runtime, end_file="java-heap.end")

    def rates(self, console: str) -> list[float]:
        return printed_rates(console)

    def advise(self, output: str) -> str | None:
        return java.advise(output)


def _measure(params: JavaHeapParams, placement: Placement, spare_s: int, interval_ms: int) -> Command:
    heap, ramp_s = size_bytes(params.heap), params.ramp_time or 0
    numbers = (heap * params.live_share // 100, params.threads, params.seed, ramp_s, params.runtime + spare_s)
    case = (f"{name}={getattr(params, name)}" for name in ("heap", "live_share", "threads", "seed"))
    return Command(
        name="java-heap",
        title="Running the Java program",
        argv=(*java.argv(params, placement), _SOURCE, *map(str, numbers), str(interval_ms), *case),
        files={_SOURCE: shipped("memory", _SOURCE)},
        results=("java-heap.out",),
        expected_s=ramp_s + params.runtime,
        deadline_s=ramp_s + params.runtime + spare_s + _GRACE_S + heap // _SLOWEST_BYTES_PER_S,
    )
