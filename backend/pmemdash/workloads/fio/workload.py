"""fio: one job, in as many copies as there are threads, reported as one group."""

from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Command, Footprint, OpenRun, Placement, Tool, Workload
from pmemdash.workloads.fields import size_bytes
from pmemdash.workloads.fio import checks, common, open_ended
from pmemdash.workloads.fio.params import FioParams, with_defaults


class Fio(Workload[FioParams]):
    name = "fio"
    title = "fio"
    description = "Synthetic reads and writes: IOPS, bandwidth and latency of one volume."
    params = FioParams
    volume_roles: tuple[str, ...] = ("data",)
    tools: tuple[Tool, ...] = (common.FIO,)
    metrics: tuple[str, ...] = common.METRICS

    def resolve(self, params: FioParams, placement: Placement) -> FioParams:
        return with_defaults(params, placement)

    def check(self, params: FioParams, placement: Placement) -> list[Finding]:
        for refusal in checks.refusals(params, placement):
            raise refusal
        engine, volume = params.ioengine or "", placement.volumes["data"]
        return list(checks.engine_findings(engine, params.iodepth or 1, volume, buffered=not params.direct))

    def labels(self, params: FioParams, placement: Placement) -> Labels:
        """Spelled as the parser spells them, so a queued run is found by the labels that its result will have."""
        labels = {
            "storage": common.storage_label(placement.volumes["data"], [params.ioengine]),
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

    def footprint(self, params: FioParams, placement: Placement) -> list[Footprint]:
        copies = 1 if common.is_dax_device(placement.volumes["data"]) else params.numjobs
        return common.footprint(placement, size_bytes(params.size) * copies)

    def summary(self, params: FioParams) -> str:
        return f"fio {params.bs} {params.rw}"

    def prepare(self, params: FioParams, placement: Placement) -> list[Command]:
        volume = placement.volumes["data"]
        if common.is_dax_device(volume):
            return []
        # Real writes of every block, whatever the pattern: reads of a hole, a fresh extent or a trimmed block never
        # reach the medium, and first writes would measure allocation.
        size = size_bytes(params.size)
        options = {**_area(params, placement), "rw": "write", "bs": min(size & -size, 2**20), "ioengine": "psync"}
        if volume.kind == "device":
            options |= {"direct": 1, "ioengine": "windowsaio" if common.on_windows(placement) else "psync"}
        options |= {"end_fsync": 1, "refill_buffers": 1, "group_reporting": 1, **_pinning(params)}
        title = "Writing the test files" if volume.kind == "directory" else "Writing the test area"
        return [common.fill(title, options, size * params.numjobs)]

    def run(self, params: FioParams, placement: Placement) -> list[Command]:
        return [_measure(params, placement, params.runtime, {})]

    def run_open_ended(self, params: FioParams, placement: Placement, spare_s: int) -> OpenRun:
        command = _measure(params, placement, params.runtime + spare_s, open_ended.LOG_INTERVAL)
        return open_ended.open_run(command, ramp_s=params.ramp_time or 0, runtime_s=params.runtime)

    def rates(self, console: str) -> list[float]:
        return open_ended.rates(console)

    def advise(self, output: str) -> str | None:
        return common.advise(output)


def _measure(params: FioParams, placement: Placement, runtime_s: int, logging: common.Options) -> Command:
    options = {
        "ioengine": params.ioengine,
        "rw": params.rw,
        "rwmixread": params.rwmixread,
        "bs": params.bs,
        "iodepth": params.iodepth,
        "direct": int(bool(params.direct)),
        "sync": int(bool(params.sync)),
        **_area(params, placement),
        "allow_file_create": 0,
        "time_based": 1,
        "ramp_time": params.ramp_time,
        "runtime": runtime_s,
        **_pinning(params),
        "group_reporting": 1,
        **common.logging(runtime_s, placement),
        **logging,
    }
    expected_s = runtime_s + (params.ramp_time or 0)
    return common.measure(
        common.section("benchmark", options),
        expected_s=expected_s,
        deadline_s=expected_s + common.GRACE_S,
        emulate_pmem=bool(params.emulate_pmem),
    )


def _area(params: FioParams, placement: Placement) -> dict[str, object]:
    """Each thread has a file, or a stretch of the device, of its own."""
    volume = placement.volumes["data"]
    own: dict[str, object] = {"filename_format": "fio.$jobnum"}
    if volume.kind == "device":
        # The threads share the start of a DAX device: given an offset, dev-dax maps it again for every request.
        own = {} if common.is_dax_device(volume) else {"offset_increment": params.size}
    return common.place(placement) | own | {"size": params.size, "numjobs": params.numjobs}


def _pinning(params: FioParams) -> dict[str, object]:
    node = params.numa_node
    return {
        "cpus_allowed": params.cpus_allowed,
        "numa_cpu_nodes": None if params.cpus_allowed else node,  # it would undo cpus_allowed
        "numa_mem_policy": None if node is None else f"bind:{node}",
    }
