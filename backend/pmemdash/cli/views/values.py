"""Single values as text. The comparison engine's wording loads numpy, so it is imported on first use."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any


def quantity(figure: Mapping[str, Any], unit: str | None = None) -> str:
    """Of a measurement, a headline or a side: `346 µs`, `< 10 µs`, `~20 µs`."""
    from pmemdash.analysis.naming import show_quantity

    about = "~" if figure.get("approximate") and not figure.get("bound") else ""
    return about + show_quantity(figure["value"], figure["unit"] if unit is None else unit, figure.get("bound"))


def size(size_bytes: int | None) -> str:
    return "" if size_bytes is None else quantity({"value": size_bytes}, "B")


def count(n: int, noun: str) -> str:
    from pmemdash.analysis import naming

    return naming.count(n, noun)


def label_list(labels: Mapping[str, Any]) -> str:
    from pmemdash.analysis.naming import in_order

    return " ".join(f"{key}={labels[key]}" for key in in_order(labels))


def moment(iso: str | None, form: str = "%Y-%m-%d %H:%M") -> str:
    """In UTC, and marked so. A time from a file that names no zone is left as it is."""
    if iso is None:
        return ""
    when = datetime.fromisoformat(iso)
    return when.astimezone(UTC).strftime(f"{form} UTC") if when.tzinfo else when.strftime(form)
