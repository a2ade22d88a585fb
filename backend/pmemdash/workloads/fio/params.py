"""fio's parameters, under fio's own names, and the defaults that suit a volume."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from pmemdash.metrics.fio_engines import MAPPING_ENGINES
from pmemdash.workloads.base import Parameters, Placement
from pmemdash.workloads.fields import ACCEPTS_TIME_SUFFIX, ADVANCED, Size, number_as_text
from pmemdash.workloads.fio.common import ASYNC_ENGINES, is_dax_device, on_windows
from pmemdash.workloads.found import poses_as_pmem

Engine = Literal["libaio", "io_uring", "windowsaio", "psync", "mmap", "libpmem", "dev-dax"]
Pattern = Literal["randread", "randwrite", "randrw", "read", "write", "rw"]

MIXED_PATTERNS = ("randrw", "rw")
_DEPTH_BY_STORAGE = {"pmem": 1, "pmem-aware": 1, "ram": 1, "cxl": 1, "pmem-disk": 4}
_DEPTH_OF_A_DISK = 16

EmulatePmem = Annotated[
    bool | None,
    Field(
        title="Emulate PMEM",
        description="Let libpmem treat any file as PMEM. Nothing is durable; results are labelled emulated.",
        json_schema_extra=dict(ADVANCED),
    ),
]


class FioParams(Parameters):
    rw: Annotated[Pattern, BeforeValidator(lambda value: "rw" if value == "readwrite" else value)] = Field(
        "randread", title="Pattern", description="Random or sequential; reads, writes or a mix."
    )
    rwmixread: int | None = Field(
        None, ge=0, le=100, title="Reads in the mix", description="Percent, for randrw and rw. 50 unless given."
    )
    bs: Size = Field("4k", title="Block size", description="Such as 512, 4k or 1m.")
    numjobs: int = Field(1, ge=1, le=256, title="Threads", description="Each has a file of its own.")
    iodepth: int | None = Field(
        None, ge=1, le=4096, title="Queue depth", description="For each thread. Only asynchronous engines go above 1."
    )
    size: Size = Field("1g", title="Size", description="Of each thread's file, such as 256m or 5g.")
    ramp_time: Annotated[int | None, Field(ge=0, le=86400), ACCEPTS_TIME_SUFFIX] = Field(
        None, title="Ramp-up", description="Seconds before measuring. A sixth of the runtime unless given, up to 60."
    )
    runtime: Annotated[int, Field(ge=1, le=7 * 86400), ACCEPTS_TIME_SUFFIX] = Field(
        30, title="Runtime", description="Seconds that are measured."
    )
    ioengine: Engine | None = Field(
        None, title="Engine", description="mmap, libpmem and dev-dax map the volume and use loads and stores."
    )
    direct: bool | None = Field(
        None, title="Direct I/O", description="Go around the page cache. On wherever the volume allows it."
    )
    sync: bool | None = Field(
        None, title="Synchronous writes", description="Make each write durable. On for libpmem, else off."
    )
    cpus_allowed: Annotated[
        str | None,
        Field(pattern=r"^\d{1,4}(-\d{1,4})?(,\d{1,4}(-\d{1,4})?)*$", max_length=200),
        BeforeValidator(number_as_text),
    ] = Field(None, title="CPUs", description="Keep fio on these, such as 0-3,8.", json_schema_extra=dict(ADVANCED))
    numa_node: int | None = Field(
        None,
        ge=0,
        le=1023,
        title="NUMA node",
        description="Keep fio's memory on this node, and its threads too unless CPUs are given.",
        json_schema_extra=dict(ADVANCED),
    )
    emulate_pmem: EmulatePmem = None


def with_defaults(params: FioParams, placement: Placement) -> FioParams:
    volume = placement.volumes["data"]
    engine = params.ioengine or _default_engine(params, placement)
    refuses_direct = volume.facts is not None and volume.facts.direct_io is False and engine not in MAPPING_ENGINES
    defaults = {
        "ioengine": engine,
        "iodepth": _DEPTH_BY_STORAGE.get(volume.storage, _DEPTH_OF_A_DISK) if engine in ASYNC_ENGINES else 1,
        "direct": engine != "dev-dax" and not refuses_direct,
        "sync": engine == "libpmem",  # from fio 3.23, only sync=1 makes libpmem drain its stores
        "ramp_time": min(params.runtime // 6, 60),
        "rwmixread": 50,
        "emulate_pmem": engine == "libpmem" and poses_as_pmem(volume),
    }
    filled = {name: value for name, value in defaults.items() if getattr(params, name) is None}
    return params.model_copy(update=filled | ({} if params.rw in MIXED_PATTERNS else {"rwmixread": None}))


def _default_engine(params: FioParams, placement: Placement) -> Engine:
    volume = placement.volumes["data"]
    if is_dax_device(volume):
        return "dev-dax"
    if on_windows(placement):
        return "mmap" if volume.storage == "pmem-aware" else "windowsaio"
    if volume.storage == "pmem-aware" or params.emulate_pmem:
        return "libpmem"
    if placement.facts is not None and "libaio" not in placement.facts.fio_engines:
        return "io_uring" if "io_uring" in placement.facts.fio_engines else "psync"
    # A file system in memory finishes each request before it returns, so a queue would only add cost.
    in_memory = (volume.facts.in_memory and not poses_as_pmem(volume)) if volume.facts else volume.storage == "ram"
    return "psync" if in_memory and (params.iodepth or 1) == 1 else "libaio"
