"""What is fuzzed. For a file, the first byte of an input picks its name and the second its hints."""

from collections.abc import Callable
from functools import cache, partial

from backend.fuzz import oracle
from pmemdash.formats import named_numbers
from pmemdash.formats.base import Hints
from pmemdash.formats.registry import FORMATS

NAMES = ("file", "a_iops.1.log", "a_bw.2.log", "a_lat.1.log", "a_clat.log", "a.csv", "a.tsv", "a.json", "a.xlsx")
HINTS: tuple[dict[str, object], ...] = (
    {},
    {"zone": "Europe/Berlin"},
    {"zone": "-09:30", "date_order": "dmy"},
    {"date_order": "ymd", "decimal": "comma"},
    {"interval": 2, "first_report": "interval"},
    {"started_at": 1.7e9, "ended_at": 1.7e9 + 60},
    {"recorded_on": "host", "ended_on_purpose": True},
    {"log_kind": "lat", "latency_unit": "us"},
    {"encoding": "cp1250", "units": "Latency:ms", "label_columns": "threads"},
)
_NUMBERS = [{"metric": "score", "after": "Score:"}, {"metric": "latency_mean", "after": "took", "unit": "ms"}]


def as_input(content: bytes, name: str = "file") -> bytes:
    ending = (index for index, known in enumerate(NAMES) if name.endswith(known[1:]))
    return bytes([next(ending, 0), 0]) + content


@cache
def _hints(format: str | None, choice: int) -> Hints:
    numbers = _NUMBERS if format == named_numbers.PARSER.name else None
    return Hints.model_validate({"format": format, "numbers": numbers} | HINTS[choice])


def _as_file(check: Callable[[bytes, str, Hints], object], format: str | None, data: bytes) -> object:
    name, choice = data[:2].ljust(2, b"\0")
    return check(data[2:], NAMES[name % len(NAMES)], _hints(format, choice % len(HINTS)))


TARGETS: dict[str, Callable[[bytes], object]] = {
    **{name: partial(_as_file, oracle.check_file, name) for name in FORMATS},
    "detection": partial(_as_file, oracle.check_detection, None),
    "archives": oracle.check_archive,
    "redaction": oracle.check_redaction,
    "plans": oracle.check_plan,
}
