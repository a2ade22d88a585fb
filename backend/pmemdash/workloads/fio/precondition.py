"""Brings a flash device to the state that it has in use, so that what is measured next does not flatter it."""

from typing import Annotated

from pydantic import Field

from pmemdash.metrics.labels import Labels, spell_size
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Command, Footprint, Parameters, Placement, Refusal, Tool, Workload
from pmemdash.workloads.fields import ACCEPTS_TIME_SUFFIX, Size, size_bytes
from pmemdash.workloads.fio import checks, common
from pmemdash.workloads.fio.params import FioParams, with_defaults

_FILL_BLOCK_BYTES = 128 * 2**10
_TYPICAL_FILL_BYTES_PER_S = 500 * 2**20
_LARGEST_BYTES = 2**44  # for the deadline, while the device has not been looked at


class PreconditionParams(Parameters):
    passes: int = Field(2, ge=1, le=10, title="Passes", description="How often it is filled from start to end.")
    size: Size | None = Field(None, title="Size", description="How much of the device. All of it unless given.")
    bs: Size = Field("4k", title="Block size", description="Of the random writes.")
    iodepth: int = Field(32, ge=1, le=4096, title="Queue depth")
    runtime: Annotated[int, Field(ge=1, le=7 * 86400), ACCEPTS_TIME_SUFFIX] = Field(
        1800, title="Runtime", description="Seconds of random writes after the filling."
    )


class Precondition(Workload[PreconditionParams]):
    name = "precondition"
    title = "Precondition a device"
    description = "Fills a raw device, then writes it at random, so that a fresh drive's burst is over."
    params = PreconditionParams
    volume_roles: tuple[str, ...] = ("data",)
    tools: tuple[Tool, ...] = (common.FIO,)
    metrics: tuple[str, ...] = common.METRICS

    def resolve(self, params: PreconditionParams, placement: Placement) -> PreconditionParams:
        facts = placement.volumes["data"].facts
        whole = (facts.free_bytes or 0) // _FILL_BLOCK_BYTES * _FILL_BLOCK_BYTES if facts else 0
        return params if params.size or not whole else params.model_copy(update={"size": spell_size(whole)})

    def check(self, params: PreconditionParams, placement: Placement) -> list[Finding]:
        volume = placement.volumes["data"]
        if volume.kind == "directory":
            cause = f"The volume {volume.name} is a directory, and only a raw device can be preconditioned."
            raise Refusal("not_a_device", cause, "Leave this out: fio fills its files before every run anyway.")
        if common.is_dax_device(volume):
            raise Refusal("not_a_device", f"The DAX device {volume.path} is memory.", "It needs no preconditioning.")
        writes = _random_writes(params, placement)
        for refusal in checks.refusals(writes, placement):
            raise refusal
        return list(checks.engine_findings(writes.ioengine or "", params.iodepth, volume))

    def labels(self, params: PreconditionParams, placement: Placement) -> Labels:
        """The rest come from fio's report."""
        storage = common.storage_label(placement.volumes["data"], [None])
        return {"storage": storage, "passes": str(params.passes), "runtime": str(params.runtime)}

    def footprint(self, params: PreconditionParams, placement: Placement) -> list[Footprint]:
        return common.footprint(placement, size_bytes(params.size) if params.size else None)

    def summary(self, params: PreconditionParams) -> str:
        return "Preconditioning"

    def prepare(self, params: PreconditionParams, placement: Placement) -> list[Command]:
        size = size_bytes(params.size) if params.size else _LARGEST_BYTES
        options = {"rw": "write", "bs": min(size & -size, _FILL_BLOCK_BYTES), "loops": params.passes, "end_fsync": 1}
        return [
            common.fill(
                "Filling the device",
                _area(params, placement) | options,
                size * params.passes,
                expected_s=size * params.passes / _TYPICAL_FILL_BYTES_PER_S if params.size else None,
            )
        ]

    def run(self, params: PreconditionParams, placement: Placement) -> list[Command]:
        options = {"rw": "randwrite", "bs": params.bs, "norandommap": 1, "time_based": 1, "runtime": params.runtime}
        job = common.section(
            "precondition", {**_area(params, placement), **options, **common.logging(params.runtime, placement)}
        )
        deadline_s = params.runtime + common.GRACE_S
        return [common.measure(job, expected_s=params.runtime, deadline_s=deadline_s, emulate_pmem=False)]

    def advise(self, output: str) -> str | None:
        return common.advise(output)


def _random_writes(params: PreconditionParams, placement: Placement) -> FioParams:
    size = params.size or spell_size(_LARGEST_BYTES if placement.volumes["data"].facts is None else _FILL_BLOCK_BYTES)
    volume = placement.volumes["data"].model_copy(update={"storage": "disk"})  # a block device is never mapped
    writes = FioParams(rw="randwrite", bs=params.bs, size=size, iodepth=params.iodepth, direct=True)
    return with_defaults(writes, Placement(placement.target, placement.facts, {"data": volume}))


def _area(params: PreconditionParams, placement: Placement) -> dict[str, object]:
    """Fresh data in every block, since a drive that compresses would otherwise stay empty."""
    engine = _random_writes(params, placement).ioengine
    own = {"size": params.size, "ioengine": engine, "iodepth": params.iodepth, "direct": 1, "refill_buffers": 1}
    return common.place(placement) | own
