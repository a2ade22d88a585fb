"""Subjects for the validity rules: from files as an upload gives them, or from a few figures."""

from dataclasses import replace
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from pmemdash.analysis.migration.trials import assemble_run
from pmemdash.analysis.validity.subject import Subject
from pmemdash.analysis.validity.subjects import subject_of
from pmemdash.formats.assembly import RunFile
from pmemdash.formats.base import Hints
from pmemdash.metrics.records import Measurement, Series, TimeAxis
from pmemdash.results.reading import read_file, with_role


def subjects_from(*paths: Path, roles: dict[str, str] | None = None) -> list[Subject]:
    """The trials of one run with these files. `roles` is by device."""
    files = []
    for path in paths:
        data = path.read_bytes()
        files.append(RunFile(sha256(data).hexdigest(), path.name, read_file(BytesIO(data), path.name, Hints())))
    rules = [{"device": device, "role": role} for device, role in (roles or {}).items()]
    whole = assemble_run(files)
    return [subject_of(trial, whole.files, lambda labels: with_role(labels, rules)) for trial in whole.assembly.trials]


def subject_from(*paths: Path, roles: dict[str, str] | None = None, **changes: Any) -> Subject:
    """The only trial of these files. `labels` add to its own; other fields are replaced."""
    (subject,) = subjects_from(*paths, roles=roles)
    return replace(subject, **changes | {"labels": subject.labels | changes.get("labels", {})})


def figure(metric: str, value: float, source: str = "fio", **labels: str) -> Measurement:
    return Measurement(metric, value, {"source": source, **labels})


def series(metric: str, values: Any, source: str = "fio", *, step_s: float = 1.0, **labels: str) -> Series:
    samples = np.asarray(values, dtype=np.float64)
    axis = TimeAxis(np.arange(1, len(samples) + 1) * step_s, "elapsed", 0.0)
    return Series(metric, axis, samples, {"source": source, **labels})
