"""The steps of a run, and the status that each one shows."""

from enum import StrEnum
from typing import Literal, get_args

Status = Literal["queued", "preparing", "running", "collecting", "ingesting", "succeeded", "failed", "cancelled"]
FINAL: tuple[Status, ...] = ("succeeded", "failed", "cancelled")
# A query that names these uses the index on the status. One that rules out the final ones reads every run.
UNFINISHED: tuple[Status, ...] = tuple(status for status in get_args(Status) if status not in FINAL)


class Step(StrEnum):
    WAIT = "wait"  # for its machines
    CHECK = "check"
    PREPARE = "prepare"
    RUN = "run"
    STOP = "stop"  # after a failure or a cancel: make sure that nothing runs
    COLLECT = "collect"
    TEAR_DOWN = "tear_down"  # the workload's own clean-up
    CLEAN_UP = "clean_up"
    INGEST = "ingest"


STATUS: dict[Step, Status] = {
    Step.WAIT: "queued",
    Step.CHECK: "preparing",
    Step.PREPARE: "preparing",
    Step.RUN: "running",
    Step.STOP: "collecting",
    Step.COLLECT: "collecting",
    Step.TEAR_DOWN: "collecting",
    Step.CLEAN_UP: "collecting",
    Step.INGEST: "ingesting",
}
# Once the benchmark has ended there is nothing to cancel, and its result is kept.
CANCELLABLE = (Step.WAIT, Step.CHECK, Step.PREPARE, Step.RUN)
