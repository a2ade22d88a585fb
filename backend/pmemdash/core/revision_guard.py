"""Keeps the API off a database of another schema. It stays up, so that pages and commands can say why it refuses."""

import logging
import time

from starlette.concurrency import run_in_threadpool

from pmemdash.core.revisions import OtherSchema, mismatch

log = logging.getLogger(__name__)
TRUSTED_S = 1.0


class RevisionGuard:
    """A dependency. A schema that was right is trusted for a moment, so most requests cost no query."""

    def __init__(self) -> None:
        self._asked_at = float("-inf")
        self._refusal: OtherSchema | None = None

    async def __call__(self) -> None:
        if self._refusal or time.monotonic() - self._asked_at >= TRUSTED_S:
            found = await run_in_threadpool(mismatch)
            if found and not self._refusal:
                log.error("%s", found.detail)
            self._asked_at, self._refusal = time.monotonic(), found
            if found:
                raise found
