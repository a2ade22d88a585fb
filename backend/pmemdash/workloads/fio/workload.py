"""fio: one job, in as many copies as there are threads, reported as one group."""

import re

from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Command, Placement, Tool, size_bytes
from pmemdash.workloads.fio import checks
from pmemdash.workloads.fio.params import MAPPING_ENGINES, FioParams, with_defaults

FIO = Tool("fio", "--version", "fio", "runs the fio workload")
_SLOWEST_FILL_BYTES_PER_S = 5 * 2**20
_GRACE_S = 300  # for starting, draining the queue and writing the report

_ADVICE = (
    (r"No space left|Disk quota", "Free space on the volume, or lower size or numjobs."),
    (r"does not support direct|O_DIRECT", "Set direct=0, or use a block size that is a multiple of the sector size."),
    (r"io_uring|io_queue_init", "The kernel refused this engine. Check kernel.io_uring_disabled and fs.aio-max-nr."),
    (r"pmem_map_file|Operation not supported", "Mount the volume with DAX (-o dax), or choose another engine."),
    (r"Permission denied|not permitted", "Let the login user write the volume, or turn on sudo for the host."),
    (r"Cannot allocate memory|failed allocating", "Lower bs, iodepth or numjobs, or free memory on the target."),
    (r"Input/output error", "The device reported an error. Look at dmesg on the target before using it again."),
)


class Fio:
    name = "fio"
    title = "fio"
    description = "Synthetic reads and writes: IOPS, bandwidth and latency of one volume."
    params = FioParams
    volume_roles: tuple[str, ...] = ("data",)
    tools: tuple[Tool, ...] = (FIO,)

    def resolve(self, params: FioParams, placement: Placement) -> FioParams:
        return with_defaults(params, placement)

    def check(self, params: FioParams, placement: Placement) -> list[Finding]:
        for refusal in checks.refusals(params, placement):
            raise refusal
        return list(checks.findings(params, placement))

    def labels(self, params: FioParams, placement: Placement) -> Labels:
        """Spelled as the parser spells them, so a queued run is found by the labels that its result will have."""
        storage = placement.volumes["data"].storage
        if storage in ("pmem", "pmem-aware"):
            storage = "pmem-aware" if params.ioengine in MAPPING_ENGINES else "pmem"
        labels = {
            "storage": storage,
            "rw": params.rw,
            "rwmixread": params.rwmixread,
            "bs": params.bs,
            "size": params.size,
            "threads": params.numjobs,
            "iodepth": params.iodepth,
            "engine": params.ioengine,
            "direct": int(bool(params.direct)),
            "sync": int(bool(params.sync)),
            "runtime": params.runtime,
            "ramp_time": params.ramp_time,
            "emulated": "pmem" if params.emulate_pmem else None,
        }
        return {key: str(value) for key, value in labels.items() if value is not None}

    def summary(self, params: FioParams) -> str:
        return f"fio {params.bs} {params.rw}"

    def prepare(self, params: FioParams, placement: Placement) -> list[Command]:
        if placement.volumes["data"].kind == "device":
            return []
        # Real writes of every block, whatever the pattern: reads of a hole or of a fresh extent never reach the
        # device, and first writes would measure allocation.
        size = size_bytes(params.size)
        block = min(size & -size, 2**20)
        options = {**_files(params), "rw": "write", "bs": block, "ioengine": "psync", "end_fsync": 1}
        options |= {"refill_buffers": 1, "group_reporting": 1, **_pinning(params)}
        return [
            Command(
                name="fill",
                title="Writing the test files",
                argv=("fio", "--eta=always", "--output=fill.txt", "fill.fio"),
                files={"fill.fio": _job_file("fill", options)},
                deadline_s=_GRACE_S + size * params.numjobs // _SLOWEST_FILL_BYTES_PER_S,
            )
        ]

    def run(self, params: FioParams, placement: Placement) -> list[Command]:
        volume = placement.volumes["data"]
        # The threads share the start of a device: given an offset, dev-dax maps it again for every request.
        on_device = {"filename": volume.path, "size": params.size, "numjobs": params.numjobs}
        options = {
            "ioengine": params.ioengine,
            "rw": params.rw,
            "rwmixread": params.rwmixread,
            "bs": params.bs,
            "iodepth": params.iodepth,
            "direct": int(bool(params.direct)),
            "sync": int(bool(params.sync)),
            **(on_device if volume.kind == "device" else _files(params)),
            "allow_file_create": 0,
            "time_based": 1,
            "ramp_time": params.ramp_time,
            "runtime": params.runtime,
            **_pinning(params),
            "group_reporting": 1,
            "write_iops_log": "fio",
            "write_bw_log": "fio",
            "write_lat_log": "fio",
            "log_avg_msec": 1000 if params.runtime >= 20 else 250,
            "log_unix_epoch": 1,
        }
        expected_s = params.runtime + (params.ramp_time or 0)
        return [
            Command(
                name="fio",
                title="Running fio",
                argv=("fio", "--eta=always", "--output-format=json+", "--output=fio.json", "job.fio"),
                env={"PMEM_IS_PMEM_FORCE": "1"} if params.emulate_pmem else {},
                files={"job.fio": _job_file("benchmark", options)},
                results=("fio.json", "fio_iops.*.log", "fio_bw.*.log", "fio_lat.*.log"),
                expected_s=expected_s,
                deadline_s=expected_s + _GRACE_S,
            )
        ]

    def cleanup(self, params: FioParams, placement: Placement) -> list[Command]:
        return []

    def advise(self, output: str) -> str | None:
        return next((advice for pattern, advice in _ADVICE if re.search(pattern, output)), None)


def _files(params: FioParams) -> dict[str, object]:
    # Without the slash, fio looks at the link itself and finds no directory.
    return {"directory": "data/", "filename_format": "fio.$jobnum", "size": params.size, "numjobs": params.numjobs}


def _pinning(params: FioParams) -> dict[str, object]:
    node = params.numa_node
    return {
        "cpus_allowed": params.cpus_allowed,
        "numa_cpu_nodes": None if params.cpus_allowed else node,  # it would undo cpus_allowed
        "numa_mem_policy": None if node is None else f"bind:{node}",
    }


def _job_file(name: str, options: dict[str, object]) -> str:
    return f"[{name}]\n" + "".join(f"{key}={value}\n" for key, value in options.items() if value is not None)
