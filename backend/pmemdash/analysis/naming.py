"""The names and the order of labels, cases and sides, and figures as text."""

import re
from collections.abc import Collection, Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal

from pmemdash.metrics.labels import Labels, parse_size, show_value
from pmemdash.metrics.records import Bound

BOUND_WORDS: dict[Bound | None, str] = {None: "", "upper": "less than ", "lower": "more than "}
_FIRST = ("workload", "config", "storage", "platform", "bs", "rw", "rwmixread", "threads", "iodepth")
_LAST = ("source", "target", "job", "role", "device", "cpu", "direction")
_PHRASES = {
    "set_share": "{}% SETs",
    "rwmixread": "{}% reads",
    "iodepth": "depth {}",
    "cpu": "CPU {}",
    "build": "build {}",
    "size": "size {}",
}
_COUNTED = {"threads": "thread", "users": "user", "vm_count": "VM", "tiles": "tile", "clients": "client"}
_MEANINGLESS_ALONE = re.compile(r"[-+\d.,% ]+|true|false|yes|no|on|off|none", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d{1,18}(?:\.\d{1,18})?")
_DIGITS = re.compile(r"(\d{1,18})")
_TIME_SCALES = ((1e-9, "ns"), (1e-6, "µs"), (1e-3, "ms"), (1, "s"))
_BYTE_SCALES = tuple((1024**power, name) for power, name in enumerate(("B", "KiB", "MiB", "GiB", "TiB")))

ValueOrder = tuple[int, float, list[str]]


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def listing(words: Iterable[str], most: int = 6) -> str:
    """`a, b and c`, cut short after `most`."""
    shown = list(words)
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most} more"]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def in_order(labels: Iterable[str]) -> list[str]:
    """Labels in the order in which a name uses them."""

    def place(label: str) -> tuple[int, str]:
        if label in _FIRST:
            return _FIRST.index(label) - len(_FIRST), label
        return (_LAST.index(label) + 1 if label in _LAST else 0), label

    return sorted(labels, key=place)


def number_in(label: str, value: str) -> float | None:
    """The number that a label's value stands for, if it is one."""
    if label in ("bs", "size", "value_size") and (size := parse_size(value)) is not None:
        return size
    return float(value) if _NUMBER.fullmatch(value) else None


def value_order(label: str, value: str | None) -> ValueOrder:
    """Sorts 512 before 4k, 2 before 16 and pmem2 before pmem10. A missing value comes first."""
    if not value:
        return 0, 0, []
    if (number := number_in(label, value)) is not None:
        return 1, number, [value]
    return 2, 0, [*(word.zfill(18) if word.isdigit() else word for word in _DIGITS.split(value.lower())), value]


def sorted_values(label: str, values: Iterable[str]) -> list[str]:
    return sorted(values, key=lambda value: value_order(label, value))


def is_virtual(labels: Labels) -> bool:
    return labels.get("platform", "native") != "native"


def value_name(label: str, value: str, *, virtual: bool = False) -> str:
    """A value in words that can stand alone: `vPMEM`, `4k`, `16 threads`, `direct=1`."""
    if label in _PHRASES:
        return _PHRASES[label].format(value)
    if label in _COUNTED:
        return f"{value} {_COUNTED[label]}{'' if value == '1' else 's'}"
    if label != "bs" and _MEANINGLESS_ALONE.fullmatch(value):
        return f"{label}={value}"
    return show_value(label, value, virtual=virtual)


def case_name(labels: Labels, split_by: Collection[str], *, virtual: bool) -> str:
    name, previous = "", ""
    for label in in_order(labels.keys() & split_by):
        joined = (previous, label) in (("bs", "rw"), ("role", "direction"), ("device", "direction"))
        name += (" " if joined else ", " if name else "") + value_name(label, labels[label], virtual=virtual)
        previous = label
    return name or (f"no {listing(in_order(split_by))}" if split_by else "")


def show_number(value: float, bound: Bound | None = None, digits: int = 3) -> str:
    """To `digits` significant digits, or to a whole number. A bound is rounded so that it stays true."""
    exact = Decimal(f"{value:.12g}")
    rounding = {None: ROUND_HALF_EVEN, "upper": ROUND_CEILING, "lower": ROUND_FLOOR}[bound]
    if not -7 < exact.adjusted() < 15:
        return f"{exact.quantize(Decimal(1).scaleb(exact.adjusted() + 1 - digits), rounding).normalize():e}"
    step = Decimal(1).scaleb(min(exact.adjusted() + 1 - digits, 0))
    return f"{exact.quantize(step, rounding).normalize():,f}"


def digits_apart(values: Iterable[float | None], fewest: int = 3) -> int:
    """The significant digits, up to six, with which different values also look different."""
    marks = {value for value in values if value is not None}
    return next((n for n in range(fewest, 6) if len({show_number(mark, digits=n) for mark in marks}) == len(marks)), 6)


def show_quantity(value: float, unit: str, bound: Bound | None = None, digits: int = 3) -> str:
    """`346 µs`, `< 10 µs`, `2.55 GiB/s`, `19,044/s`."""
    scales = {"s": _TIME_SCALES, "B": _BYTE_SCALES, "B/s": _BYTE_SCALES}.get(unit)
    if scales and value:
        size, name = max((scale for scale in scales if scale[0] <= abs(value)), default=scales[0])
        value, unit = value / size, name + unit[1:]
    suffix = {"1/s": "/s", "%": "%", "": ""}.get(unit, f" {unit}")
    sign = {None: "", "upper": "< ", "lower": "> "}[bound]
    return sign + show_number(value, bound, digits) + suffix
