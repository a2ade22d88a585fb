"""Which fio jobs ran together, and when.

A new `groupid` is either `stonewall`, which runs later, or `new_group`, which runs at the same time. Many versions
leave such flags out of the options unless they were written with `=1`, so the times have to decide.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from pmemdash.formats.clocks import is_epoch
from pmemdash.formats.fio import options as fio_options
from pmemdash.formats.fio.jobs import Job
from pmemdash.metrics.fio_values import seconds
from pmemdash.metrics.records import Window


@dataclass(slots=True)
class Stage:
    """Jobs that ran together."""

    jobs: list[Job]
    window: Window | None = None
    doubtful: bool = False  # it may have run beside another stage

    @property
    def duration_s(self) -> float:
        return max(_lead_s(job) + job.runtime_s for job in self.jobs)


def find_stages(jobs: Sequence[Job], finished: float | None) -> list[Stage]:
    """Split a report's jobs into stages. `finished` is the epoch time at which the last one ended, if known."""
    groups: dict[tuple[float, str], list[Job]] = {}
    for job in jobs:
        groups.setdefault((job.group, job.options.get("wait_for", "")), []).append(job)
    units = [Stage(members) for _, members in sorted(groups.items(), key=lambda item: item[0][0])]
    if all(is_epoch(_start(job)) for job in jobs):
        return _by_start_times(units)
    stages = _by_options_and_duration(units)
    if finished is not None and not any(stage.doubtful for stage in stages):
        for stage in reversed(stages):
            began = finished - stage.duration_s
            measured_from = began + max(_lead_s(job) for job in stage.jobs)
            stage.window = _window(measured_from, finished)
            finished = began
    return stages


def _window(start: float, end: float) -> Window | None:
    return Window(start, end) if start < end and is_epoch(start) and is_epoch(end) else None


def _lead_s(job: Job) -> float:
    return job.ramp_s + (seconds(job.options, "startdelay") or 0.0)


def _start(job: Job) -> float:
    """fio sets `job_start` again when the ramp ends."""
    return job.figure("job_start") / 1000


def _waits(unit: Stage) -> bool:
    options = unit.jobs[0].options
    return fio_options.is_on(options, "stonewall") or "wait_for" in options


def _by_start_times(units: list[Stage]) -> list[Stage]:
    stages: list[Stage] = []
    for unit in units:
        start, end = min(map(_start, unit.jobs)), max(_start(job) + job.runtime_s for job in unit.jobs)
        last = stages[-1].window if stages else None
        # Servers run their stages at their own pace, so a brief overlap is not running together.
        if last and not _waits(unit) and last.end - start > min(end - start, last.end - last.start) / 2:
            stages[-1].jobs += unit.jobs
            stages[-1].window = _window(min(start, last.start), max(end, last.end))
        else:
            stages.append(Stage(unit.jobs, _window(start, end)))
    return stages


def _by_options_and_duration(units: list[Stage]) -> list[Stage]:
    stages: list[Stage] = []
    for unit in units:
        if stages and not _waits(unit) and fio_options.is_on(unit.jobs[0].options, "new_group"):
            stages[-1].jobs += unit.jobs
        else:
            stages.append(unit)
    elapsed = max(job.figure("elapsed") for stage in stages for job in stage.jobs)  # rounded up
    durations = [stage.duration_s for stage in stages]
    # A job that ended early, or a report printed on the way, has not spent all of its ramp.
    unfinished = any(job.figure("error") or not job.runtime_s for stage in stages for job in stage.jobs)
    if not elapsed or unfinished or sum(durations) <= elapsed or all(map(_waits, stages[1:])):
        return stages
    # They cannot all have run in turn. If even the shortest way to split them takes too long, none did.
    # Only measured times may show that, since a ramp is known from the options alone.
    runtimes = [max(job.runtime_s for job in stage.jobs) for stage in stages]
    shortest_split = min(max(runtimes[:at]) + max(runtimes[at:]) for at in (1, len(runtimes) - 1))
    if not any(map(_waits, stages[1:])) and shortest_split > elapsed:
        return [Stage([job for stage in stages for job in stage.jobs])]
    for stage in stages:
        stage.doubtful = True
    return stages
