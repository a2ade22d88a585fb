"""The threads of a site worker. `--threads` is its number of seats, and a task that waits for a host gives its seat up.

A host that hangs keeps a thread until its deadline, and a guest that boots or a clone for far longer. With a fixed
number of threads, enough of those would stop the work on every other host.
"""

import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from celery.concurrency.base import apply_target
from celery.concurrency.thread import ApplyResult, TaskPool  # type: ignore[attr-defined]

from pmemdash_workers.transports.contact import noting_contact

_SEATED_S = 0.25  # a host that is well has answered by then
_MOST_STANDING = 500


class SeatedPool(TaskPool):
    """Celery's own executor has the seats. Each seat hands its task to another thread, and watches it."""

    limit: int
    executor: ThreadPoolExecutor

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._threads = ThreadPoolExecutor(self.limit + _MOST_STANDING)
        self._standing: set[Future[None]] = set()

    @property
    def num_processes(self) -> int:
        """Celery takes messages while it has fewer tasks than this."""
        return self.limit + len(self._standing)

    def on_apply(
        self,
        target: Any,
        args: Any = None,
        kwargs: Any = None,
        callback: Any = None,
        accept_callback: Any = None,
        **_: Any,
    ) -> ApplyResult:
        return ApplyResult(self.executor.submit(self._seat, target, args, kwargs, callback, accept_callback))

    def on_stop(self) -> None:
        super().on_stop()
        self._threads.shutdown()

    def _seat(self, *task: Any) -> None:
        contacted = threading.Event()

        def work() -> None:
            with noting_contact(contacted):
                apply_target(*task)

        working = self._threads.submit(work)
        while wait([working], _SEATED_S).not_done:
            if contacted.is_set() and len(self._standing) < _MOST_STANDING:
                self._standing.add(working)
                working.add_done_callback(self._standing.discard)
                return
