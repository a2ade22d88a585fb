"""One target under Atheris, in a child process with limits on its time and memory."""

import os
import resource
import signal
import time
import traceback
from collections.abc import Callable
from random import Random

import atheris
import psutil

from backend.fuzz import mutation, oracle
from backend.fuzz.record import Record

_MAX_INPUT_BYTES = 32_000
_HANG_S = 3  # of CPU, for one input
_MORE_MEMORY_BYTES = 512 << 20


class Hang(BaseException):
    """No Exception, so that no reader catches it."""


def fuzz(check: Callable[[bytes], object], record: Record, seconds: float) -> None:
    """Try the earlier findings again, then fuzz for some seconds of CPU."""
    if (child := os.fork()) == 0:
        try:
            _Session(check, record, seconds).run()
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    _, status, usage = os.wait4(child, 0)
    if status:
        record.count(usage.ru_utime + usage.ru_stime, 0)
        data = record.current.read_bytes() if record.current.exists() else b""
        record.note("the process died", data, f"Status {os.waitstatus_to_exitcode(status)}; see the file log.")


class _Session:
    def __init__(self, check: Callable[[bytes], object], record: Record, seconds: float) -> None:
        self._check, self._record, self._seconds = check, record, seconds
        self._executions = 0
        self._loading = True  # libFuzzer runs the whole corpus before its first mutation
        self._taken: list[bytes] = []
        self._current = os.open(record.current, os.O_WRONLY | os.O_CREAT)

    def run(self) -> None:
        os.dup2(os.open(self._record.current.with_name("log"), os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
        memory = psutil.Process().memory_info().vms + _MORE_MEMORY_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        cpu = int(self._seconds) + 60  # for a hang in C, which no handler can end
        resource.setrlimit(resource.RLIMIT_CPU, (cpu, cpu))
        signal.signal(signal.SIGPROF, _hang)
        for path, place in self._record.places().items():
            if self._try(path.read_bytes()) != place:
                self._record.forget(path)
        options = [f"-max_len={_MAX_INPUT_BYTES}", "-len_control=0", "-timeout=3600", "-rss_limit_mb=0", "-reload=0"]
        options += ["-reduce_inputs=0", f"-artifact_prefix={self._record.current.parent}/"]
        atheris.Setup(["fuzz", str(self._record.corpus), *options], self._execute, custom_mutator=self._mutate)
        atheris.Fuzz()

    def _mutate(self, data: bytes, max_size: int, seed: int) -> bytes:
        """Much of a corpus is refused at once, so half the time an input that was taken is changed instead."""
        rng, self._loading = Random(seed), False
        if self._taken and rng.random() < 0.5:
            data = min(rng.choices(self._taken, k=2), key=len)
        return mutation.mutate(data, max_size, rng, atheris.Mutate)[:max_size]

    def _execute(self, data: bytes) -> None:
        self._try(data)
        self._executions += 1
        if (spent := time.process_time()) >= self._seconds:  # libFuzzer's own limit counts wall-clock time
            self._record.count(spent, self._executions)
            os._exit(0)

    def _try(self, data: bytes) -> str | None:
        os.ftruncate(self._current, os.pwrite(self._current, data, 0))
        try:
            signal.setitimer(signal.ITIMER_PROF, _HANG_S)
            try:
                if oracle.strictly(self._check, data) and self._loading:
                    self._taken.append(data)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
        except (Exception, Hang) as error:
            place = oracle.place_of(error)
            self._record.note(place, data, "".join(traceback.format_exception(error, limit=-12)))
            return place
        return None


def _hang(*_: object) -> None:
    raise Hang
