"""An edit may say, as `previous_FIELD`, which value it began from. It then never replaces another that it has not seen.

Each field is judged alone, so edits to different things do not meet.
"""

from typing import Any

from pydantic import Field

from pmemdash.core.errors import Conflict


def began_from(field: str) -> Any:
    """The schema's field that goes beside `field`."""
    return Field(
        None, description=f"What the edit began from. If that has changed since, it is refused as `{field}_changed`."
    )


def refuse_overtaken(field: str, what: str, *, stored: object, previous: object, wanted: object) -> None:
    """The row must be locked. Two people who make the same edit do not conflict."""
    if wanted is not None and previous is not None and stored not in (previous, wanted):
        raise Conflict(
            f"Someone else has changed {what} since you began. Look at their change before you replace it.",
            code=f"{field}_changed",
        )
