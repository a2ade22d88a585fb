"""fio as the load under a migration: it runs until it is told to end, and its console tells the rate meanwhile."""

import re
from dataclasses import replace

from pmemdash.workloads.base import Command, OpenRun

LOG_INTERVAL = {"log_avg_msec": 100}
_END_FILE = "fio.end"
_STATUS = re.compile(r"Jobs: \d+ \(f=\d+\)[^\r\n\[]*\[(?P<states>[^\]\r\n]*)\](?P<rest>[^\r\n]*?)\[eta [^\]\r\n]*\]")
_IOPS = re.compile(r"\[([^\]]*) IOPS\]")
_RATE = re.compile(r"[rwt]=(\d+(?:\.\d+)?)([kMG]?)")
_FACTORS = {"": 1, "k": 1e3, "M": 1e6, "G": 1e9}
# fio's letters for the state of a job.
_WORKING, _NOT_YET = frozenset("RrWwMmDdV"), frozenset("PCIp/")


def open_run(command: Command, *, ramp_s: float, runtime_s: float) -> OpenRun:
    """A trigger file ends fio as its runtime would. A signal would mark the report, and may cut the logs short."""
    program, *arguments = command.argv
    return OpenRun(
        replace(command, argv=(program, f"--trigger-file={_END_FILE}", *arguments), expected_s=ramp_s + runtime_s),
        ramp_s=ramp_s,
        runtime_s=runtime_s,
        end_file=_END_FILE,
        hints={"fio.json": {"ended_on_purpose": True}},
        litter=("local-*-verify.state",),
    )


def rates(console: str) -> list[float]:
    """IOPS. fio leaves the figure out of a line when it is zero."""
    found = []
    for line in _STATUS.finditer(console):
        if _NOT_YET.isdisjoint(line["states"]) and not _WORKING.isdisjoint(line["states"]):
            shown = _RATE.findall(iops[1]) if (iops := _IOPS.search(line["rest"])) else []
            found.append(sum((float(number) * _FACTORS[prefix] for number, prefix in shown), 0.0))
    return found
