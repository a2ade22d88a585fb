"""HammerDB leaves its time profile in a file of its own, where one from an earlier run is easily picked up."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from pmemdash.analysis.validity.subject import Subject
from pmemdash.metrics.records import Finding

_WINDING_DOWN_S = 120  # users start one by one, and stop only when they next look
_LATEST_S = 1800
_RATE_FACTOR = 1.5  # the profile includes the ramp-up, which can be much slower


def stale_profile(subject: Subject) -> Iterator[Finding]:
    if "profiled_s" in subject.facts and subject.has_benchmark and (clue := next(_clues(subject), None)):
        yield Finding("stale_profile", "warning", f"The time profile seems to be of another run: {clue}.", "hammerdb")


def _clues(subject: Subject) -> Iterator[str]:
    facts, labels, window = subject.facts, subject.labels, subject.window
    if "users" in facts and labels.get("users", facts["users"]) != facts["users"]:
        yield f"it has {facts['users']} users, and the test had {labels['users']}"
    if window and "profiled_at" in facts:
        written = datetime.fromisoformat(facts["profiled_at"])
        after_s = written.replace(tzinfo=written.tzinfo or UTC).timestamp() - window.end
        if window.clock == ("utc" if written.tzinfo else "local") and not -_WINDING_DOWN_S < after_s < _LATEST_S:
            yield f"it was written {abs(after_s) / 60:,.0f} min {'after' if after_s > 0 else 'before'} the test ended"
    profiled_s, runtime_s, ramp_s = (
        _number(facts, "profiled_s"),
        *(_number(labels, k) for k in ("runtime", "ramp_time")),
    )
    if not profiled_s or "migration" in labels:
        return
    if runtime_s and ramp_s is not None and abs(profiled_s - runtime_s - ramp_s) > _WINDING_DOWN_S + runtime_s / 10:
        yield f"it covers {profiled_s:,.0f} s, and the test took {runtime_s + ramp_s:,.0f} s with its ramp-up"
    orders, rate = _number(facts, "profiled_new_orders"), subject.figure("throughput", "hammerdb")
    if orders and rate and not rate * (runtime_s or 0) / _RATE_FACTOR <= orders <= rate * profiled_s * _RATE_FACTOR:
        yield f"it has {orders / profiled_s * 60:,.0f} new orders a minute, and the test had {rate * 60:,.0f}"


def _number(texts: Mapping[str, str], key: str) -> float | None:
    try:
        return float(texts[key])
    except (KeyError, ValueError):
        return None
