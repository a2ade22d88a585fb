"""Sends requests, and keeps whatever no request should cause."""

import traceback
from collections import Counter, defaultdict

from pmemdash.core.problems import RACED
from testing.api_fuzz import rewinding
from testing.api_fuzz.instance import Contacted

_NOT_READY = ("get_readiness", 503)  # no worker runs here
_READ_BY_ALL = {"api_token", "user"}


def _origin(error):
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "/pmemdash/" in frame.filename]
    if not ours:
        raise error
    return f"{type(error).__name__} at {ours[-1].filename.rpartition('/pmemdash/')[2]}:{ours[-1].lineno}", str(error)


class Judge:
    def __init__(self, client, rng, reads):
        self._client, self._rng, self._reads = client, rng, reads
        self._readers = []
        self.statuses = defaultdict(Counter)  # by kind of request
        self.faults = defaultdict(list)  # by where they arose

    def _send(self, call, kind, after=None):
        self._client.cookies.clear()
        response, fault = None, None
        try:
            response = self._client.request(**call.encoded())
        except (Exception, Contacted, BaseExceptionGroup) as error:
            fault = _origin(error)
        else:
            failed = response.is_server_error and (call.operation.name, response.status_code) != _NOT_READY
            # Nothing else writes here, so what looks like a race is a check that is missing.
            if failed or (response.status_code == 409 and RACED in response.text):
                fault = f"{response.status_code} from {call.operation.name}", response.text
        self.statuses[kind][500 if response is None else response.status_code] += 1
        if fault:
            self.faults[fault[0]].append(f"{call}{f' after {after}' if after else ''}\n      {fault[1][:300]!a}")
        return response

    def first_good(self, candidates):
        """The first that succeeds, or else the first, with its refusal."""
        refusals = []
        for call in candidates:
            with rewinding.tables_read() as tables:
                response = self._send(call, "Good requests")
            rewinding.rewind()
            if response is not None and not response.is_error:
                if call.operation.method == "GET":
                    self._readers.append((call, tables - _READ_BY_ALL))
                return call, None
            refusals.append("a fault" if response is None else response.json().get("detail", response.text))
        return candidates[0], refusals[0]

    def judge(self, call, kind):
        response = self._send(call, kind)
        if call.operation.method == "GET":
            return
        if response is not None and response.is_success:
            for reader in self._later_reads(call, response):
                self._send(reader, "Later GETs", after=call)
        rewinding.rewind()

    def _later_reads(self, call, response):
        """GETs that read a table which the call has changed. Those of the very record come first."""
        changed = rewinding.changed_tables()
        answer = response.json() if response.status_code in (201, 202) else None
        made = answer.get("id") if isinstance(answer, dict) else None
        own, others = [], []
        for reader, tables in self._readers:
            if not tables & changed:
                continue
            for name in reader.parts.get("path", {}):
                if name in call.parts.get("path", {}):
                    reader = reader.having(["path", name], call.parts["path"][name])
                elif made and reader.operation.path.startswith(f"{call.operation.path}/{{{name}}}"):
                    reader = reader.having(["path", name], made)
            near = reader.operation.path.split("/")[3:4] == call.operation.path.split("/")[3:4]
            (own if near else others).append(reader)
        self._rng.shuffle(own)
        self._rng.shuffle(others)
        half = (self._reads + 1) // 2
        return [*own[:half], *others, *own[half:]][: self._reads]
