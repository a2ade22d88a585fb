"""Made-up files of a migration under load."""

import io

import numpy as np

from pmemdash.formats.alignment import RunFile
from pmemdash.formats.base import Hints
from pmemdash.formats.registry import parse
from pmemdash.metrics.migration_journal import Journal, Poll
from pmemdash.metrics.migrations import Outcome, Sourced

T0 = 1_780_000_000.0


def run_file(name: str, text: str, target: str | None = None, offset_s: float = 0.0) -> RunFile:
    return RunFile(name, name, parse(io.BytesIO(text.encode()), name, Hints()), target, offset_s)


def fio_log(seconds: int, rate: float = 1000, *, start: float = T0, noise: float = 0) -> str:
    """IOPS every 100 ms."""
    rates = np.random.default_rng(1).normal(rate, rate * noise, seconds * 10)
    return "".join(f"{start * 1000 + 100 * row:.0f}, {value:.0f}, 0, 0, 0\n" for row, value in enumerate(rates, 1))


def journal(
    after_s: float,
    duration_s: float,
    *,
    downtime_s: float | None = 0.3,
    number: int = 1,
    outcome: Outcome = "completed",
) -> str:
    start = T0 + after_s
    figures = {"migration_duration": Sourced(duration_s, "libvirt's time elapsed")} if outcome == "completed" else {}
    figures |= {"migration_downtime": Sourced(downtime_s, "libvirt's downtime")} if downtime_s else {}
    return Journal(
        number=number,
        hypervisor="qemu",
        vm="db-1",
        source="kvm-1",
        destination="kvm-2",
        outcome=outcome,
        start=start,
        end=start + duration_s,
        figures=figures,
        polls=[Poll(at=start + second, memory_remaining_bytes=2**30 >> second, iteration=1) for second in (1, 2, 3)],
    ).model_dump_json()
