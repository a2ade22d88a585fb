"""Sizes, durations and marks that parameter models share."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator
from pydantic.config import JsonDict

from pmemdash.metrics.labels import parse_size, spell_size

ADVANCED: JsonDict = {"advanced": True}  # a field's `json_schema_extra`, for the launch form


def _spelled_size(text: str) -> str:
    size = parse_size(text)
    if not size or size >= 2**60:
        raise ValueError("give a size such as 512, 4k, 16m or 5g")
    return spell_size(size)


def _seconds(value: object) -> object:
    if isinstance(value, str) and (match := re.fullmatch(r"(\d{1,9})\s*([smh])", value.strip(), re.IGNORECASE)):
        return int(match[1]) * {"s": 1, "m": 60, "h": 3600}[match[2].lower()]
    return value


def number_as_text(value: object) -> object:
    return str(value) if type(value) is int else value


Size = Annotated[str, BeforeValidator(number_as_text), AfterValidator(_spelled_size)]
ACCEPTS_TIME_SUFFIX = BeforeValidator(_seconds)  # 90, 90s, 5m, 2h


def size_bytes(size: str) -> int:
    """Of a value that has passed as a Size."""
    return parse_size(size) or 0
