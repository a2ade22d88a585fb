"""What the Java workloads share: the JVM's command line, and whether its heap fits."""

import re

from pmemdash.metrics.labels import Labels
from pmemdash.workloads.base import Placement, Refusal, Tool
from pmemdash.workloads.fields import size_bytes
from pmemdash.workloads.memory.params import JavaParams

JAVA = Tool(
    "java",
    "-version",
    "default-jdk-headless",
    "runs the Java workloads",
    required=False,
    source="a JDK, 11 or later, such as `apt-get install default-jdk-headless` or `dnf install java-17-openjdk-devel`",
)
_BESIDE_HEAP_BYTES = 384 * 2**20  # for the system, and the JVM's own code
_COLLECTOR_SHARE = 0.04  # the garbage collector's tables
_ADVICE = {
    "jdk.compiler": "This Java cannot run a source file. Install a whole JDK, 11 or later.",
    "Could not find or load main class": "This Java cannot run a source file. Install a JDK, 11 or later.",
    "OutOfMemoryError": "The heap is too small for its records. Lower the live share, or -Xmn.",
    "insufficient memory": "The target could not spare the heap. Use a smaller one.",
    "Unrecognized VM option": "This Java does not know one of the JVM options. Check them.",
}


def check(params: JavaParams, placement: Placement) -> None:
    placement.require(JAVA)
    memory = placement.facts.memory_bytes if placement.facts else None
    most = memory and int((memory - _BESIDE_HEAP_BYTES) / (1 + _COLLECTOR_SHARE))
    if memory and most is not None and size_bytes(params.heap) > most:
        cause = f"A heap of {params.heap} does not fit in the {memory / 2**30:.1f} GiB of {placement.target}."
        advice = f"Use {max(most, 0) >> 20}m at most, or a target with more memory."
        raise Refusal("not_enough_memory", cause, advice, "heap")


def labels(params: JavaParams) -> Labels:
    return {"heap": params.heap} | ({"jvm_options": params.jvm_options} if params.jvm_options else {})


def argv(params: JavaParams, placement: Placement) -> tuple[str, ...]:
    """The JVM would choose its collector by the size of the machine, so that two VMs might not be alike."""
    own = (params.jvm_options or "").split()
    collector = () if any(re.fullmatch(r"-XX:\+Use\w+GC", option) for option in own) else ("-XX:+UseParallelGC",)
    heap = (f"-Xms{params.heap}", f"-Xmx{params.heap}", "-XX:+AlwaysPreTouch")
    return (placement.path(JAVA), *heap, *collector, *own)


def advise(output: str) -> str | None:
    return next((advice for sign, advice in _ADVICE.items() if sign in output), None)
