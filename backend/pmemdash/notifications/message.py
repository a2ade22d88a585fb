from dataclasses import dataclass
from typing import Literal

Tone = Literal["info", "success", "warning", "failure"]


@dataclass(frozen=True)
class Message:
    """Plain text."""

    id: str  # the same in every attempt, so that a receiver can drop a repeat
    event: str
    tone: Tone
    title: str
    lines: list[str]
    url: str
