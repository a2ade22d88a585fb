"""Asking the server again and again, through short outages and within a time limit."""

import math
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pmemdash.cli.errors import CommandError, ServerAway
from pmemdash.cli.output import Document, tell

if TYPE_CHECKING:
    from pmemdash.cli.api import Api

PATIENCE_S = 120
_ANSWER_S = 30
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.1, 1.0


def poll(api: "Api", *path: str, query: Document | None = None, timeout_s: float | None) -> Iterator[Document]:
    """The document at `path`, for as long as the caller wants another. Raises a CommandError when the time is up."""
    deadline = time.monotonic() + (math.inf if timeout_s is None else timeout_s)
    pause_s = _FIRST_PAUSE_S
    away_since: float | None = None
    while True:
        asked = time.monotonic()
        try:
            document = api.get(*path, query=query, timeout_s=min(_ANSWER_S, max(deadline - asked, 2)))
        except ServerAway:
            if away_since is None:
                away_since = asked
                tell((f"The server does not answer. Trying again for up to {PATIENCE_S} s.", "yellow"))
            if time.monotonic() >= min(away_since + PATIENCE_S, deadline):
                raise
        else:
            if away_since is not None:
                tell("The server is back.")
            away_since = None
            yield document
        now = time.monotonic()
        if now >= deadline:
            raise CommandError("timeout", f"Stopped waiting after {timeout_s:g} s.")
        # A batch of thousands is slow to answer, and asking for it without a break would slow its workers.
        time.sleep(min(max(pause_s, min(2 * (now - asked), 10)), deadline - now))
        pause_s = min(pause_s * 1.5, _LONGEST_PAUSE_S)
