"""fio with a job file that the user brings."""

from typing import Annotated

from pydantic import AfterValidator, Field

from pmemdash.metrics.fio_values import seconds, whole_number
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Command, Footprint, OpenRun, Parameters, Placement, Refusal, Tool, Workload
from pmemdash.workloads.facts import VolumeUse
from pmemdash.workloads.fields import ACCEPTS_TIME_SUFFIX, ADVANCED
from pmemdash.workloads.fio import checks, common, open_ended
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
        json_schema_extra=dict(ADVANCED),
    )
    emulate_pmem: EmulatePmem = None


class OwnJob(Workload[OwnJobParams]):
    name = "fio-job"
    title = "fio, your own job file"
    description = "Runs a job file that you already have, on one volume."
    params = OwnJobParams
    volume_roles: tuple[str, ...] = ("data",)
    tools: tuple[Tool, ...] = (common.FIO,)
    metrics: tuple[str, ...] = common.METRICS

    def resolve(self, params: OwnJobParams, placement: Placement) -> OwnJobParams:
        needed = "libpmem" in _engines(params, placement) and poses_as_pmem(placement.volumes["data"])
        return params.model_copy(update={"emulate_pmem": needed}) if params.emulate_pmem is None else params

    def check(self, params: OwnJobParams, placement: Placement) -> list[Finding]:
        volume, jobs = placement.volumes["data"], read_jobs(params.job_file)
        depths = [(_engine(job, placement), job.options.get("iodepth", "1")) for job in jobs]
        try:
            for engine, _ in depths:
                for refusal in checks.engine_refusals(engine, placement, emulate_pmem=bool(params.emulate_pmem)):
                    raise refusal
            for refusal in checks.space_refusals(volume, _needed_bytes(jobs, volume)):
                raise refusal
        except Refusal as refusal:
            refusal.param = "job_file"
            raise
        found = (one for engine, depth in depths for one in checks.engine_findings(engine, int(depth), volume))
        return list(dict.fromkeys(found))

    def labels(self, params: OwnJobParams, placement: Placement) -> Labels:
        """The rest come from fio's report, as for an upload."""
        storage = common.storage_label(placement.volumes["data"], _engines(params, placement))
        return {"workload": "fio", "storage": storage} | ({"emulated": "pmem"} if params.emulate_pmem else {})

    def footprint(self, params: OwnJobParams, placement: Placement) -> list[Footprint]:
        return common.footprint(placement, _needed_bytes(read_jobs(params.job_file), placement.volumes["data"]) or None)

    def summary(self, params: OwnJobParams) -> str:
        first, *others = read_jobs(params.job_file)
        return f"fio {first.name}" + (f" and {len(others)} more" if others else "")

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

    def run_open_ended(self, params: OwnJobParams, placement: Placement, spare_s: int) -> OpenRun:
        jobs = read_jobs(params.job_file)
        for job in jobs:
            if reason := _why_it_ends(job, is_first=job is jobs[0]):
                cause = f"A migration needs one steady load, and the job {job.name} {reason}."
                advice = "Run all jobs at once, each with time_based and a runtime."
                raise Refusal("cannot_carry_migration", cause, advice, "job_file")
        runtime_s = max(seconds(job.options, "runtime") or 0 for job in jobs)
        ramp_s = max(sum(seconds(job.options, name) or 0 for name in ("startdelay", "ramp_time")) for job in jobs)
        longest_s = int(ramp_s + runtime_s) + spare_s
        ours = {**common.place(placement), **common.logging(None, placement), **open_ended.LOG_INTERVAL}
        command = common.measure(
            "\n".join(common.section(job.name, job.options | ours | {"runtime": longest_s}) for job in jobs),
            expected_s=None,
            deadline_s=int(ramp_s) + longest_s + params.time_limit,
            emulate_pmem=bool(params.emulate_pmem),
        )
        return open_ended.open_run(command, ramp_s=ramp_s, runtime_s=runtime_s)

    def rates(self, console: str) -> list[float]:
        return open_ended.rates(console)

    def advise(self, output: str) -> str | None:
        return common.advise(output)


def _engine(job: Job, placement: Placement) -> str:
    return job.options.get("ioengine", "windowsaio" if common.on_windows(placement) else "psync")


def _engines(params: OwnJobParams, placement: Placement) -> list[str]:
    return list(dict.fromkeys(_engine(job, placement) for job in read_jobs(params.job_file)))


def _waits(job: Job) -> bool:
    return job.options.get("stonewall") == "1" or "wait_for" in job.options


def _why_it_ends(job: Job, *, is_first: bool) -> str | None:
    if job.options.get("time_based") != "1" or not seconds(job.options, "runtime"):
        return "is not time-based"
    if "steadystate" in job.options:
        return "ends at a steady state"
    return "waits for another" if _waits(job) and not is_first else None


def _stage_lengths_s(jobs: list[Job]) -> list[float]:
    lengths = [0.0]
    for job in jobs:
        if _waits(job):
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
