"""Targets that reboot or fill up, and benchmarks that do not end or do not keep quiet."""

import time
from contextlib import suppress
from functools import partial

import psutil

from pmemdash.runs.steps import Step
from testing.hosts import SMALL, artifact
from testing.waiting import eventually, finished_run, run_when
from workers.faults.boxes import box_of, fill
from workers.faults.fault import Excuse, Fault
from workers.faults.staging import await_benchmark, define, log_of, tripwires

# Each has printed a figure that could pass for its result.
_ENDS_WELL_WHEN_TOLD = """
trap 'echo "Score 1"; exit 0' TERM
setsid sleep 600 &
sleep 600 &
wait
"""
_DEAF = """
echo "Score 1"
trap '' TERM
setsid sleep 600 &
sleep 600
"""
_FLOODS = """
echo "Score 1"
for round in 1 2 3 4 5 6 7 8; do yes | head -c 4000000 >&"$1"; sleep 0.3; done
yes "$(printf %01000d 0)" >&"$1"
exit 0
"""
_LOSES_A_DIGIT = """
printf 'Score 12' >score
cat score
until [ -e ../../filled ]; do sleep 0.1; done
[ "$1" = 0 ] && head -c 9000 /dev/zero >>score || { printf %09000d 3; echo; }
exit 0
"""
_CONSOLE_BYTES = 2**27


def _reboot(orderly, world, rng):
    box = box_of(world)
    define(world, box, "obliging", _ENDS_WELL_WHEN_TOLD)
    run = world.traffic.launch(box.name, "obliging")
    world.traffic.launch(box.name)
    await_benchmark(box, run)
    time.sleep(rng.uniform(0.1, 1))
    if orderly:
        box.shut_down()
    box.cut_power()
    assert not box.processes(), "the reboot left a process"
    time.sleep(rng.uniform(0, 3))
    box.boot()
    return [Excuse("target_rebooted", run=run, required=True)]


def _fill_volume(world, rng):
    """Once after the run has seen that there is room, and then it is full from the start."""
    box = box_of(world)
    with box.small_disk("volume", "24m") as disk:
        with tripwires(world, box, {Step.PREPARE: (1, partial(fill, disk))}) as launch:
            surprised = finished_run(world.client, launch("fio", **SMALL))
        assert "No space left" in str(surprised["failure"]), f"the cause is not named: {surprised['failure']}"
        warned = finished_run(world.client, world.traffic.launch(box.name, "fio", **SMALL))
        assert [path.name for path in disk.iterdir()] == ["filler"], "a test file is left on the full volume"
    return [
        Excuse("tool_failed", run=surprised["id"], required=True),
        Excuse("no_space", run=warned["id"], required=True),
    ]


def _fill_work_folder(world, rng):
    """Under a tool that loses output and ends well, be it to its console or to a file. It stays full for the next."""
    box = box_of(world)
    define(world, box, "lossy", _LOSES_A_DIGIT)
    with box.small_disk("work", "4m") as disk:
        runs = [world.traffic.launch(box.name, "lossy", seconds=rng.choice([0, 1])), world.traffic.launch(box.name)]
        await_benchmark(box, runs[0])
        fill(disk)
        (disk / "filled").touch()
        # Cleaning up after the first frees a little, but too little for the second.
        for run in runs:
            run_when(world.client, run, lambda run: fill(disk) or (run["finished_at"] and not run["step"]))
        assert not list(disk.glob("runs/*")), "a run's folder is left in the full work folder"
    return [Excuse("no_space", run=run, required=True) for run in runs]


def _never_end(world, rng):
    """It is the target that ends it, so no worker may reach the target until then."""
    host = world.hosts[world.any_host(rng)]
    define(world, host, "endless", rng.choice([_ENDS_WELL_WHEN_TOLD, _DEAF]), deadline_s=2)
    run = world.traffic.launch(host.name, "endless")
    await_benchmark(host, run)
    host.relay.flowing.clear()
    try:
        eventually(lambda: not host.processes(), 30, "the benchmark's end at its deadline")
    finally:
        host.relay.flowing.set()
    return [Excuse("deadline_passed", run=run, required=True)]


def _flood(world, rng):
    host = world.hosts[world.any_host(rng)]
    stream = rng.choice([1, 2])
    name = f"command.{'out' if stream == 1 else 'err'}"
    define(world, host, "flood", _FLOODS)
    run = world.traffic.launch(host.name, "flood", seconds=stream)
    await_benchmark(host, run)
    workers = [psutil.Process(world.processes.running[each].pid) for each in world.processes.of("worker")]
    memory_before = [worker.memory_info().rss for worker in workers]

    def is_bounded_and_over(seen):
        with suppress(FileNotFoundError):
            size = (host.folder / "work/runs" / run / name).stat().st_size
            assert size <= _CONSOLE_BYTES, f"the console has {size} bytes on the target"
        for worker, before in zip(workers, memory_before, strict=True):
            assert worker.memory_info().rss < before + _CONSOLE_BYTES / 2, "a worker's memory grew with the console"
        return seen["finished_at"]

    console = artifact(world.client, run_when(world.client, run, is_bounded_and_over), name)
    assert len(console) < 2**21, f"{len(console)} bytes of the console were stored"
    assert b"cut this console" in console[-200:], "the stored console does not say that it was cut"
    shown = "\n".join(log_of(world, run))
    assert len(shown) < 100_000, f"the log on the page has {len(shown)} characters"
    assert shown.count("\n") < 3000, "the log on the page has thousands of lines"
    return [Excuse("log_flooded", run=run, required=True)]


FAULTS = [
    Fault("target-loses-power", partial(_reboot, False)),
    Fault("target-reboots", partial(_reboot, True)),
    Fault("full-volume", _fill_volume),
    Fault("full-work-folder", _fill_work_folder),
    Fault("benchmark-never-ends", _never_end),
    Fault("benchmark-floods", _flood),
]
