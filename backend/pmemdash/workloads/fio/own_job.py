"""fio with a job file that the user brings."""

from typing import Annotated

from pydantic import AfterValidator, Field

from pmemdash.metrics.fio_values import seconds, whole_number
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import ACCEPTS_TIME_SUFFIX, Command, Parameters, Placement, Refusal, Tool
from pmemdash.workloads.facts import VolumeUse
from pmemdash.workloads.fio import checks, common
from pmemdash.workloads.fio.job_file import Job, read_jobs
from pmemdash.workloads.fio.params import EmulatePmem
from pmemdash.workloads.found import poses_as_pmem


def _readable(text: str) -> str:
    if "\0" in text:
        raise ValueError("it is not a text file; save it as UTF-8")
    read_jobs(text)
    return text


class OwnJobParams(Parameters):
    job_file: Annotated[str, Field(max_length=100_000), AfterValidator(_readable)] = Field(
        title="Job file",
        description="Its text. Options that run commands, load code or name paths are refused.",
        json_schema_extra={"multiline": True},
    )
    time_limit: Annotated[int, Field(ge=1, le=30 * 86400), ACCEPTS_TIME_SUFFIX] = Field(
        86400,
        title="Time limit",
        description="Seconds after which it is stopped, beyond its jobs' own runtimes.",
        json_schema_extra={"advanced": True},
    )
    emulate_pmem: EmulatePmem = None


class OwnJob:
    name = "fio-job"
    title = "fio, your own job file"
    description = "Runs a job file that you already have, on one volume."
    params = OwnJobParams
    volume_roles: tuple[str, ...] = ("data",)
    tools: tuple[Tool, ...] = (common.FIO,)

    def resolve(self, params: OwnJobParams, placement: Placement) -> OwnJobParams:
        needed = "libpmem" in _engines(params, placement) and poses_as_pmem(placement.volumes["data"])
        return params.model_copy(update={"emulate_pmem": needed}) if params.emulate_pmem is None else params

    def check(self, params: OwnJobParams, placement: Placement) -> list[Finding]:
        volume, engines = placement.volumes["data"], _engines(params, placement)
        try:
            for engine in engines:
                for refusal in checks.engine_refusals(engine, placement, emulate_pmem=bool(params.emulate_pmem)):
                    raise refusal
            for refusal in checks.space_refusals(volume, _needed_bytes(read_jobs(params.job_file), volume)):
                raise refusal
        except Refusal as refusal:
            refusal.param = "job_file"
            raise
        depths = [(_engine(job, placement), job.options.get("iodepth", "1")) for job in read_jobs(params.job_file)]
        found = (one for engine, depth in depths for one in checks.engine_findings(engine, int(depth), volume))
        return list(dict.fromkeys(found))

    def labels(self, params: OwnJobParams, placement: Placement) -> Labels:
        """The rest come from fio's report, as for an upload."""
        storage = common.storage_label(placement.volumes["data"], _engines(params, placement))
        return {"workload": "fio", "storage": storage} | ({"emulated": "pmem"} if params.emulate_pmem else {})

    def summary(self, params: OwnJobParams) -> str:
        first, *others = read_jobs(params.job_file)
        return f"fio {first.name}" + (f" and {len(others)} more" if others else "")

    def prepare(self, params: OwnJobParams, placement: Placement) -> list[Command]:
        return []

    def run(self, params: OwnJobParams, placement: Placement) -> list[Command]:
        jobs = read_jobs(params.job_file)
        lengths = _stage_lengths_s(jobs)
        shortest_s = min(seconds(job.options, "runtime") or float("inf") for job in jobs)
        ours = {**common.place(placement), **common.logging(shortest_s, placement)}
        return [
            common.measure(
                "\n".join(common.section(job.name, job.options | ours) for job in jobs),
                expected_s=sum(lengths) if all("runtime" in job.options for job in jobs) else None,
                deadline_s=int(sum(lengths)) + params.time_limit,
                emulate_pmem=bool(params.emulate_pmem),
            )
        ]

    def cleanup(self, params: OwnJobParams, placement: Placement) -> list[Command]:
        return []

    def advise(self, output: str) -> str | None:
        return common.advise(output)


def _engine(job: Job, placement: Placement) -> str:
    return job.options.get("ioengine", "windowsaio" if common.on_windows(placement) else "psync")


def _engines(params: OwnJobParams, placement: Placement) -> list[str]:
    return list(dict.fromkeys(_engine(job, placement) for job in read_jobs(params.job_file)))


def _stage_lengths_s(jobs: list[Job]) -> list[float]:
    lengths = [0.0]
    for job in jobs:
        if job.options.get("stonewall") == "1" or "wait_for" in job.options:
            lengths.append(0.0)
        own = sum(seconds(job.options, name) or 0 for name in ("startdelay", "ramp_time", "runtime"))
        lengths[-1] = max(lengths[-1], own)
    return lengths


def _needed_bytes(jobs: list[Job], volume: VolumeUse) -> int:
    """At most. On a device, shares and a missing size are of the device, so they fit."""
    files: dict[object, int] = {}
    for index, job in enumerate(jobs):
        options = job.options
        base = int(options.get("kb_base", 1024))
        size, each, offset, step = (
            whole_number(options.get(name, "0"), base) for name in ("size", "filesize", "offset", "offset_increment")
        )
        if volume.kind == "directory" and (None in (size, offset, step) or not (size or each)):
            cause = f"The job {job.name} does not say in bytes how large its files are, so free space is unchecked."
            raise Refusal("bad_parameters", cause, "Give size, and any offset, like size=1g.")
        copies, count = int(options.get("numjobs", 1)), int(options.get("nrfiles", 1))
        reach = max(size or 0, (each or 0) * count) + ((offset or 0) + (step or 0) * (copies - 1)) * count
        key = "device" if volume.kind == "device" else options.get("filename", index)
        files[key] = max(files.get(key, 0), reach * (copies if key == index else 1))
    return sum(files.values())
