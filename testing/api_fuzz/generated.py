"""Requests that Schemathesis makes up from the document, within its rules and against them."""

from contextlib import nullcontext, suppress
from urllib.parse import unquote

import hypothesis
import schemathesis
from hypothesis.errors import Unsatisfiable
from schemathesis.core import NOT_SET
from schemathesis.core.control import SkipTest
from schemathesis.generation.feedback import NO_FEEDBACK

from testing.api_fuzz.calls import Call

_PARTS = {"path": "path_parameters", "query": "query", "header": "headers"}


class Generator:
    def __init__(self, document):
        self._schema = schemathesis.openapi.from_dict(document)
        self._schema.config.generation.update(with_security_parameters=False)

    def calls(self, good, mode, count, rng):
        """Few made-up requests name a record that exists, so each also lends one of its fields to the good request."""
        for case in self._cases(good.operation, mode, count, rng.getrandbits(32)):
            parts = {part: dict(getattr(case, name) or {}) for part, name in _PARTS.items()}
            parts["path"] = good.parts.get("path", {}) | {key: unquote(str(v)) for key, v in parts["path"].items()}
            call = Call(good.operation, parts | ({} if case.body is NOT_SET else {"body": case.body}))
            yield call if rng.random() < 0.25 else call.having(["path"], good.parts.get("path", {}))
            given = {part: held for part, held in call.parts.items() if part != "path" and isinstance(held, dict)}
            if fields := [(part, key) for part, held in given.items() for key in held]:
                part, key = rng.choice(fields)
                yield good.having([part, key], given[part][key])

    def _cases(self, operation, mode, count, seed):
        strategy = self._schema[operation.path][operation.method].as_strategy(mode, feedback=NO_FEEDBACK)
        cases = []

        @hypothesis.seed(seed)
        @hypothesis.settings(
            max_examples=count,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(strategy)
        def collect(case):
            cases.append(case)

        # An operation that takes nothing, or any text, has no rule to break.
        with suppress(Unsatisfiable, SkipTest) if mode.is_negative else nullcontext():
            collect()
        return cases
