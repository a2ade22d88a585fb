"""What the fio workloads share: where the files go, how fio is started, and what its failures mean."""

import re
from collections.abc import Iterable, Mapping

from pmemdash.metrics.fio_engines import MAPPING_ENGINES
from pmemdash.workloads.base import Command, Footprint, Placement, Refusal, Tool
from pmemdash.workloads.facts import VolumeUse
from pmemdash.workloads.found import PMEM_KINDS

FIO = Tool("fio", "--version", "fio", "runs the fio workload")
GRACE_S = 300  # for starting, draining the queue and writing the report
ASYNC_ENGINES = ("libaio", "io_uring", "windowsaio")
METRICS = (
    "iops",
    "bandwidth",
    "latency_mean",
    "latency_max",
    "completion_latency_mean",
    "latency_p50",
    "latency_p95",
    "latency_p99",
    "latency_p99.9",
)
_SLOWEST_FILL_BYTES_PER_S = 5 * 2**20

Options = Mapping[str, object]

_ADVICE = (
    (r"No space left|Disk quota", "Free space on the volume, or lower size or numjobs."),
    (r"does not support direct|O_DIRECT", "Set direct=0, or use a block size that is a multiple of the sector size."),
    (r"io_uring|io_queue_init", "The kernel refused this engine. Check kernel.io_uring_disabled and fs.aio-max-nr."),
    (r"pmem_map_file|Operation not supported", "Mount the volume with DAX (-o dax), or choose another engine."),
    (r"Permission denied|not permitted", "Let the login user write the volume, or turn on sudo for the host."),
    (r"Cannot allocate memory|failed allocating", "Lower bs, iodepth or numjobs, or free memory on the target."),
    (r"Input/output error", "The device reported an error. Look at dmesg on the target before using it again."),
)


def advise(output: str) -> str | None:
    return next((advice for pattern, advice in _ADVICE if re.search(pattern, output)), None)


def on_windows(placement: Placement) -> bool:
    return placement.facts is not None and placement.facts.system == "windows"


def is_dax_device(volume: VolumeUse) -> bool:
    return volume.kind == "device" and volume.path.startswith("/dev/dax")


def storage_label(volume: VolumeUse, engines: Iterable[str | None]) -> str:
    if volume.storage not in PMEM_KINDS:
        return volume.storage
    return "pmem-aware" if all(engine in MAPPING_ENGINES for engine in engines) else "pmem"


def place(placement: Placement) -> dict[str, object]:
    """The options that put a job on the volume."""
    volume = placement.volumes["data"]
    threads = {"thread": 1} if on_windows(placement) else {}
    if volume.kind == "directory":
        # On Linux, without the slash, fio looks at the link itself and finds no directory.
        return {"directory": "data" if on_windows(placement) else "data/", **threads}
    if not re.fullmatch(r"[\w/.:@+=,-]+|\\\\\.\\PhysicalDrive\d+", volume.path, re.ASCII | re.IGNORECASE):
        cause = f"fio would not read the path {volume.path} as it stands."
        raise Refusal("bad_path", cause, "Allow the device under a name with only letters, digits and / . : - _.")
    return {"filename": volume.path.replace(":", r"\:"), "allow_file_create": 0, **threads}


def logging(runtime_s: float | None, placement: Placement) -> Options:
    version = re.match(r"(\d+)\.(\d+)", placement.facts.tools.get("fio", "") if placement.facts else "")
    # An older fio gives percentiles of total latency instead of those of completion, not beside them.
    has_both = version is not None and (int(version[1]), int(version[2])) >= (3, 19)
    return {
        **({"lat_percentiles": 1} if has_both else {}),
        **dict.fromkeys(("write_iops_log", "write_bw_log", "write_lat_log"), "fio"),
        "log_avg_msec": 250 if runtime_s and runtime_s < 20 else 1000,
        "log_unix_epoch": 1,
    }


def section(name: str, options: Options) -> str:
    return f"[{name}]\n" + "".join(f"{key}={value}\n" for key, value in options.items() if value is not None)


def footprint(placement: Placement, size: int | None) -> list[Footprint]:
    if placement.volumes["data"].kind == "device":
        return [Footprint("Test data, in place of what the device holds", "data", size, stays=True)]
    return [Footprint("fio's test files", "data", size)]


def fill(title: str, options: Options, total_bytes: int, expected_s: float | None = None) -> Command:
    return Command(
        name="fill",
        title=title,
        argv=("fio", "--eta=always", "--output=fill.txt", "fill.fio"),
        files={"fill.fio": section("fill", options)},
        expected_s=expected_s,
        deadline_s=GRACE_S + total_bytes // _SLOWEST_FILL_BYTES_PER_S,
    )


def measure(job_file: str, *, expected_s: float | None, deadline_s: int, emulate_pmem: bool) -> Command:
    return Command(
        name="fio",
        title="Running fio",
        argv=("fio", "--eta=always", "--output-format=json+", "--output=fio.json", "job.fio"),
        env={"PMEM_IS_PMEM_FORCE": "1"} if emulate_pmem else {},
        files={"job.fio": job_file},
        results=("fio.json", "fio_iops.*.log", "fio_bw.*.log", "fio_lat.*.log"),
        expected_s=expected_s,
        deadline_s=deadline_s,
    )
