"""A start, an end and an offset that a person enters."""

import pytest

from pmemdash.analysis.migration.placing import Choices
from pmemdash.analysis.migration.trials import assemble_run
from pmemdash.formats.alignment import RunFile
from pmemdash.formats.base import Parsed
from pmemdash.metrics.migrations import Migration, Sourced
from testing.migrations import T0, fio_log, run_file


def report_with(log_start=0, **choices):
    figures = {"migration_duration": Sourced(5, "libvirt")}
    undated = Migration("1", "qemu", outcome="completed", clock="elapsed", start=0, figures=figures)
    log = RunFile("r", "r", Parsed("domjobinfo", 1, migrations=[undated]))
    load = run_file("fio_iops.1.log", fio_log(34, start=log_start))
    [told] = assemble_run([load, log], choices=Choices(**choices)).migrations
    return told.report


def messages(report):
    return {finding.code: finding.message for finding in report.findings}


@pytest.mark.parametrize("log_start", [0, T0])
def test_an_offset_moves_a_typed_start(log_start):
    typed, moved = report_with(log_start, start=12.9), report_with(log_start, start=12.9, offset_s=-2.05)

    assert (moved.start - typed.start, moved.end - typed.end) == pytest.approx((-2.05, -2.05))


@pytest.mark.parametrize(
    ("start", "end", "doubts"),
    [
        (10, 16, set()),
        (10, 30, {"typed_length_differs"}),
        (300, None, {"typed_times_outside"}),
        (300, 420, {"typed_times_outside", "typed_length_differs"}),
    ],
)
def test_unlikely_times_get_a_warning(start, end, doubts):
    assert {code for code in messages(report_with(start=start, end=end)) if code.startswith("typed_")} == doubts


def test_work_lost_is_not_called_a_lower_bound_when_it_is_unknown():
    report = report_with(start=30, end=36)

    assert report.value_of("migration_work_lost") is None
    assert messages(report)["not_recovered"].endswith("the work lost is unknown.")
