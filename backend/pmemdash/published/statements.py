"""Reads a number as a paper words it: `about 5×`, `12× lower`, `+35%`, `less than 3% overhead`, `388 µs`."""

import re
from dataclasses import dataclass
from typing import Literal

from pmemdash.metrics.units import parse_unit

Qualifier = Literal["about", "up_to", "more_than", "less_than"]

_QUALIFIERS: dict[str, Qualifier] = {
    "up to more than": "more_than",
    "up to": "up_to",
    "about": "about",
    "almost": "about",
    "nearly": "about",
    "more than": "more_than",
    "less than": "less_than",
}
_OPPOSITES: dict[Qualifier | None, Qualifier] = {"more_than": "less_than", "less_than": "more_than"}
_STATEMENT = re.compile(rf"(?:({'|'.join(_QUALIFIERS)}) )?([+-]?)(\d[\d,]*(?:\.\d+)?) ?(.+)")


@dataclass(frozen=True, slots=True)
class Statement:
    value: float | None
    ratio: float | None
    unit: str | None  # None for a ratio
    qualifier: Qualifier | None  # of the value or ratio: a loss of less than 3% is a ratio of more than 0.97
    best_case: bool
    conversion: str | None  # how the number was derived from the words


def read_statement(text: str, *, binary: bool = False) -> Statement:
    """With `binary`, GB is 2^30 bytes, as in the size of a VM."""
    match = _STATEMENT.fullmatch(text)
    if match is None:
        raise ValueError(f"{text!r} states no number")
    words, sign, digits, rest = (part or "" for part in match.groups())
    number, qualifier, best_case = float(digits.replace(",", "")), _QUALIFIERS.get(words), words.startswith("up to")
    opposite = _OPPOSITES.get(qualifier, qualifier)

    def ratio(amount: float, holds: Qualifier | None, conversion: str | None = None) -> Statement:
        return Statement(None, float(f"{amount:.12g}"), None, holds, best_case, conversion)

    match sign, rest:
        case "", "×":
            return ratio(number, qualifier)
        case "", "× lower" | "× fewer":
            return ratio(1 / number, opposite, f"1 ÷ {digits}")
        case "", "% of the baseline":
            return ratio(number / 100, qualifier, f"{digits}% as a ratio")
        case "+", "%":
            return ratio(1 + number / 100, qualifier, f"1 + {digits}%")
        case ("-", "%") | ("", "% overhead" | "% lost" | "% faster"):
            return ratio(1 - number / 100, opposite, f"1 - {digits}%")
    unit = parse_unit(rest)
    if unit is None or sign:
        raise ValueError(f"{text!r} is neither a ratio nor a quantity")
    scale, conversion = unit.scale, None
    if unit.twin and "i" not in rest and number:
        scale = unit.twin if binary else scale
        conversion = f"{rest.removesuffix('/s')} read as {scale:,.0f} bytes"
    return Statement(float(f"{number * scale:.15g}"), None, unit.base, qualifier, best_case, conversion)
