"""What must hold for any input. A check raises when it does not; a clear refusal is no fault.

Each returns whether the input was taken.
"""

import dataclasses
import io
import math
import re
import traceback
import warnings
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import numpy as np

from pmemdash.analysis.migration.trials import assemble_run
from pmemdash.core.errors import TooLarge
from pmemdash.formats import redaction, registry
from pmemdash.formats.assembly import RunFile
from pmemdash.formats.base import Hints, ParseError
from pmemdash.metrics.migrations import Migration
from pmemdash.metrics.records import Event, Measurement, Series, TimeAxis, Window
from pmemdash.planning.problems import BadPlan
from pmemdash.planning.reading import read_plan
from pmemdash.results.intake import Intake, already_open
from pmemdash.results.reading import report_parsed

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_YEAR_10000 = 253_402_300_800


class Broken(Exception):
    """A promise that was not kept. The message says which, and has nothing of the input in it."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Broken(otherwise)


def strictly(check: Callable[[bytes], object], data: bytes) -> object:
    with warnings.catch_warnings(action="error"):
        return check(data)


def place_of(error: BaseException) -> str:
    """The same for all inputs that meet the same fault."""
    if isinstance(error, Broken):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    last = next((frame for frame in reversed(frames) if "/backend/pmemdash/" in frame.filename), frames[-1])
    return f"{type(error).__name__} in {'/'.join(Path(last.filename).parts[-2:])}, {last.name}"


def check_file(content: bytes, name: str, hints: Hints) -> bool:
    """Read a file and do with it what ingest does."""
    try:
        parsed = registry.parse(io.BytesIO(content), name, hints)
    except ParseError as error:
        if registry.UNEXPECTED in error.cause and error.__cause__:
            raise error.__cause__ from None
        check_storable(str(error), "the refusal")
        return False
    check_storable(parsed, "Parsed")
    file = RunFile("0" * 64, name, parsed)
    check_storable(report_parsed(file).model_dump(), "the report")
    if span := file.own_span:
        second_half = Window((span.start + span.end) / 2, span.end, span.clock)
        for trial in assemble_run([file], default_window=second_half).assembly.trials:
            check_storable(trial.measurements, "the means")
    return True


def check_detection(content: bytes, name: str, hints: Hints) -> bool:
    found = registry.detect(io.BytesIO(content), name, hints)
    require(found is None or found in registry.FORMATS, "detection names an unknown format")
    is_read = check_file(content, name, hints)
    require(found or not is_read, "a file is read though no format is detected")
    return is_read


def check_archive(content: bytes) -> bool:
    with Intake() as intake:
        try:
            items = intake.take("upload", already_open(io.BytesIO(content)))
        except TooLarge:
            return False
        require(items, "an upload gives neither a file nor a problem")
        for item in items:
            require((item.open is None) != (item.problem is None), "a member has no content and no problem, or both")
            require(not {"", ".."} & set(item.name.split("/")), "a member's name leaves its folder")
            check_storable([item.name, item.problem, item.warnings], "a member")
        return any(item.open for item in items)


def check_redaction(content: bytes) -> bool:
    file, out = io.BytesIO(content), io.BytesIO()
    changed = redaction.redact(file, out)
    require(file.tell() == 0, "redaction does not rewind the file")
    require(changed == bool(out.getvalue()), "redaction misreports whether it wrote")
    if changed:
        marks = (redaction.REDACTED.encode(encoding) for encoding in ("ascii", "utf-16-le", "utf-16-be"))
        cuts = [out.getvalue().split(mark) for mark in marks if mark in out.getvalue()]
        require(any(_in_order(kept, content) for kept in cuts), "redaction changes bytes outside the secrets")
    return changed


def _in_order(pieces: list[bytes], whole: bytes) -> bool:
    position = 0
    for piece in pieces:
        if (position := whole.find(piece, position)) < 0:
            return False
        position += len(piece)
    return whole.startswith(pieces[0]) and whole.endswith(pieces[-1])


def check_plan(content: bytes) -> bool:
    try:
        plan = read_plan(content.decode(errors="replace"))
    except BadPlan as error:
        require(error.problems, "a plan is refused with no problem")
        require(all(one.line > 0 and one.column > 0 for one in error.problems), "a plan's problem has no place")
        str(error).encode()
        return False
    check_storable(plan.model_dump(), "Plan")
    plan.model_dump_json()
    return True


def check_storable(value: object, where: str) -> None:
    """PostgreSQL and JSON must take all of it, and its times must be times."""
    if isinstance(value, str):
        require(not _UNSTORABLE.search(value), f"{where} has text that cannot be stored")
    elif isinstance(value, float):
        require(math.isfinite(value), f"{where} is not finite")
    elif isinstance(value, np.ndarray):
        require(not np.isinf(value).any(), f"{where} is not finite")
    elif isinstance(value, datetime):
        require(1 < value.year < 9999, f"{where} is at the edge of the calendar")
    elif isinstance(value, dict):
        for key, inner in value.items():
            check_storable(key, where)
            check_storable(inner, where)
    elif isinstance(value, list | tuple):
        for inner in value:
            check_storable(inner, where)
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            check_storable(getattr(value, field.name), f"{type(value).__name__}.{field.name}")
        _check_record(value)


def _check_record(record: object) -> None:
    if isinstance(record, Measurement):
        require(isinstance(record.value, int | float), "a measurement is no number")
        require("source" in record.labels, "a measurement has no source")
    elif isinstance(record, Series):
        require(len(record.values) == len(record.axis.seconds), "a series and its axis differ in length")
    elif isinstance(record, TimeAxis):
        require((np.abs(record.seconds) < _YEAR_10000).all(), "an axis has a time that is none")
    elif isinstance(record, Migration):
        require(max(abs(record.start or 0), abs(record.end or 0)) < _YEAR_10000, "a migration has a time that is none")
    elif isinstance(record, Window | Event):
        end = record.start if record.end is None else record.end
        require(record.start <= end, f"a {type(record).__name__} ends before it starts")
        require(max(-record.start, end) < _YEAR_10000, f"a {type(record).__name__} has a time that is none")
