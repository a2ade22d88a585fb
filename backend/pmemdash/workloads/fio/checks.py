"""What fio would fail on, or measure wrongly, found before anything is written."""

from collections.abc import Iterator

from pmemdash.metrics.cpu_lists import expand_cpu_list
from pmemdash.metrics.fio_engines import MAPPING_ENGINES, idle_depth
from pmemdash.metrics.labels import spell_size
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Placement, Refusal
from pmemdash.workloads.facts import TargetFacts, VolumeFacts, VolumeUse
from pmemdash.workloads.fields import size_bytes
from pmemdash.workloads.fio.common import ASYNC_ENGINES, is_dax_device, on_windows
from pmemdash.workloads.fio.params import FioParams

_SPARE_SHARE = 0.05  # of the free space, left for whatever else lives on the volume
_PAGE_BYTES = 4096
_DAX_ALIGNMENT_BYTES = 2 * 2**20


def refusals(params: FioParams, placement: Placement) -> Iterator[Refusal]:
    volume = placement.volumes["data"]
    yield from engine_refusals(params.ioengine or "", placement, emulate_pmem=bool(params.emulate_pmem))
    yield from _contradictions(params, placement)
    if placement.facts is not None:
        yield from _missing_on_target(params, placement.target, placement.facts)
    if volume.facts is not None:
        yield from _unsuited_to_volume(params, volume, volume.facts)
    yield from space_refusals(volume, size_bytes(params.size) * (1 if is_dax_device(volume) else params.numjobs))


def engine_refusals(engine: str, placement: Placement, *, emulate_pmem: bool) -> Iterator[Refusal]:
    volume, facts = placement.volumes["data"], placement.facts
    if engine == "dev-dax" and not is_dax_device(volume):
        what = "a directory" if volume.kind == "directory" else "a block device"
        cause = f"dev-dax needs a device such as /dev/dax0.0, and the volume {volume.name} is {what}."
        yield Refusal("bad_parameters", cause, "Use libpmem or mmap for files.", "ioengine")
    if engine != "dev-dax" and is_dax_device(volume):
        cause = f"{engine} cannot use the DAX device {volume.path}."
        yield Refusal("bad_parameters", cause, "Use dev-dax.", "ioengine")
    if engine in ("libpmem", "mmap") and volume.kind == "device":
        cause = f"Mapping the block device {volume.path} would measure the page cache."
        yield Refusal("bad_parameters", cause, "Use libaio, or a volume with a DAX file system.", "ioengine")
    if facts is not None and engine not in facts.fio_engines:
        usable = [engine for engine in (*ASYNC_ENGINES, "psync", *MAPPING_ENGINES) if engine in facts.fio_engines]
        yield Refusal(
            "engine_missing",
            f"The fio on {placement.target} has no {engine} engine; it has {', '.join(usable) or 'none of ours'}.",
            "Pick one of those, or install a build that has it (Debian's does) and check the host again.",
            "ioengine",
        )
    if engine == "libpmem" and volume.facts and not volume.facts.dax and not emulate_pmem:
        yield Refusal(
            "dax_missing",
            f"libpmem needs a file system mounted with DAX, and the volume {volume.name} is not.",
            "Mount it with -o dax, or set emulate_pmem=1 to try the engine on ordinary storage.",
            "ioengine",
        )


def space_refusals(volume: VolumeUse, needed_bytes: int) -> Iterator[Refusal]:
    if volume.facts is None or volume.facts.free_bytes is None:
        return
    usable = int(volume.facts.free_bytes * (1 if volume.kind == "device" else 1 - _SPARE_SHARE))
    if needed_bytes > usable:
        yield Refusal(
            "no_space",
            f"The run needs {spell_size(needed_bytes)}, and the volume {volume.name} has room for {usable // 2**20}m.",
            "Lower size or numjobs, or free some space.",
            "size",
        )


def _contradictions(params: FioParams, placement: Placement) -> Iterator[Refusal]:
    def wrong(param: str, cause: str, advice: str) -> Refusal:
        return Refusal("bad_parameters", cause, advice, param)

    engine = params.ioengine
    if size_bytes(params.bs) > size_bytes(params.size):
        yield wrong("size", f"A block of {params.bs} does not fit a file of {params.size}.", "Raise size.")
    if engine == "dev-dax" and params.direct:
        yield wrong("direct", "dev-dax does not take direct I/O; it has no cache to go around.", "Set direct=0.")
    if engine == "dev-dax" and size_bytes(params.size) % _DAX_ALIGNMENT_BYTES:
        yield wrong("size", "A DAX device is mapped in pieces of 2m.", "Use a multiple of 2m.")
    if placement.volumes["data"].kind == "device" and size_bytes(params.size) % _PAGE_BYTES:
        yield wrong("size", "A device is written in whole sectors.", "Use a multiple of 4k.")
    if engine == "psync" and params.direct and on_windows(placement):
        yield wrong("direct", "On Windows, psync has no direct I/O.", "Use windowsaio, or set direct=0.")
    if params.emulate_pmem and engine != "libpmem":
        yield wrong("emulate_pmem", f"emulate_pmem has no effect on {engine}.", "Use libpmem, or turn it off.")
    if engine == "mmap" and params.direct and size_bytes(params.bs) % _PAGE_BYTES:
        yield wrong("bs", "mmap with direct I/O works in whole pages.", "Use a multiple of 4k, or set direct=0.")
    if engine not in MAPPING_ENGINES and params.direct and size_bytes(params.bs) % 512:
        yield wrong("bs", "Direct I/O works in whole sectors.", "Use a multiple of 512, or set direct=0.")


def _missing_on_target(params: FioParams, target: str, facts: TargetFacts) -> Iterator[Refusal]:
    if params.cpus_allowed:
        spans = [span.split("-") for span in params.cpus_allowed.split(",")]
        offline = facts.online_cpus and not expand_cpu_list(params.cpus_allowed) <= expand_cpu_list(facts.online_cpus)
        if offline or any(int(span[0]) > int(span[-1]) for span in spans):
            cause = f"{target} has the CPUs {facts.online_cpus}, not {params.cpus_allowed}."
            yield Refusal("no_such_cpu", cause, "Pick from those.", "cpus_allowed")
    if params.numa_node is not None:
        if not facts.fio_numa:
            cause = f"The fio on {target} was built without NUMA support."
            yield Refusal("numa_missing", cause, "Use cpus_allowed, or install a build with libnuma.", "numa_node")
        elif not facts.numa_nodes:
            yield Refusal("no_such_node", f"The kernel on {target} has no NUMA.", "Leave numa_node out.", "numa_node")
        elif params.numa_node not in expand_cpu_list(facts.numa_nodes):
            cause = f"{target} has the NUMA nodes {facts.numa_nodes}, not {params.numa_node}."
            yield Refusal("no_such_node", cause, "Pick one of those.", "numa_node")


def _unsuited_to_volume(params: FioParams, volume: VolumeUse, facts: VolumeFacts) -> Iterator[Refusal]:
    if params.direct and facts.direct_io is False and params.ioengine not in MAPPING_ENGINES:
        cause = f"The file system of the volume {volume.name} ({facts.filesystem}) refuses direct I/O."
        yield Refusal("direct_unsupported", cause, "Set direct=0.", "direct")


def engine_findings(engine: str, depth: int, volume: VolumeUse, *, buffered: bool = False) -> Iterator[Finding]:
    if finding := idle_depth(engine, depth, buffered=buffered):
        yield finding
    facts = volume.facts
    if facts is None or facts.in_memory or facts.dax:
        return
    if engine not in MAPPING_ENGINES:
        if facts.direct_io is False:
            message = f"This file system ({facts.filesystem}) refuses direct I/O, so the page cache is in the result."
            advice = "Use a size well above the target's memory, or another file system."
            yield Finding("page_cache", "warning", message, advice=advice)
    elif volume.storage != "pmem-aware":  # else the volume's own check says that it lacks DAX
        message = f"Without DAX, {engine} maps the page cache whatever `direct` says, so this mostly measures RAM."
        yield Finding("dax_missing" if volume.storage == "pmem" else "page_cache", "warning", message)
