"""Rules on the span that was measured: that there is one, that it is long enough, and that the rate held in it."""

from collections.abc import Iterator

import numpy as np

from pmemdash.analysis.naming import listing
from pmemdash.analysis.sources import COLLECTORS
from pmemdash.analysis.validity import steady_state
from pmemdash.analysis.validity.rates import Rate, device_rate, own_rate
from pmemdash.analysis.validity.subject import Subject
from pmemdash.metrics.records import Finding, Severity

QUICK_LOOK_S = 10
_A_MOMENT_S = 0.5
_SLACK = 0.98  # a tool stops a little to either side of its runtime
_NOT_A_RATE = ("precondition", "redis-recovery")  # workloads that are meant to change as they go
_UNCUT = ("clock_not_aligned", "no_overlap", "no_window")
_LEAST_IOPS = 100  # below which a device is too idle to judge
_IDLE_LEVEL = 0.1
_IDLE_SHARE = 0.05


def measured_s(subject: Subject) -> float | None:
    if subject.window and subject.window.clock != "sample":
        return subject.window.end - subject.window.start
    try:
        return float(subject.labels["runtime"]) or None
    except (KeyError, ValueError):
        return None


def is_quick_look(subject: Subject) -> bool:
    length = measured_s(subject)
    return length is not None and length < QUICK_LOOK_S * _SLACK


def gravity(subject: Subject) -> Severity:
    """Of a fault that shows in a collector's mean. A few samples are too little to warn on."""
    return "info" if is_quick_look(subject) else "warning"


def _meant_to_change(subject: Subject) -> bool:
    return "migration" in subject.labels or subject.labels.get("workload") in _NOT_A_RATE


def too_short(subject: Subject) -> Iterator[Finding]:
    length = measured_s(subject)
    if length is None or not is_quick_look(subject) or _meant_to_change(subject) or subject.has_finding("interrupted"):
        return
    if subject.rows("iops") or subject.rows("throughput"):
        message = f"Measuring took {length:.2g} s. Under {QUICK_LOOK_S} s, that is a quick look and no steady state."
        yield Finding("too_short", "warning" if length < _A_MOMENT_S else "info", message)


def not_steady(subject: Subject) -> Iterator[Finding]:
    if _meant_to_change(subject) or is_quick_look(subject) or (rate := _judged_rate(subject)) is None:
        return
    values = rate.values[1:-1]  # fio counts its ramp in the first sample, and the last may be partial
    if len(values) < steady_state.WINDOWS or (found := steady_state.unsteadiness(values)) is None:
        return
    what, size = f"The rate that {rate.source} recorded", f"{abs(found.share):.0%}"
    message = {
        "stop": f"{what} was zero throughout the second half of the measurement.",
        "range": f"{what} ranged over {size} of its mean in the last five of ten windows. "
        f"Steady is within {steady_state.MAX_RANGE:.0%}.",
        "drift": f"{what} {'rose' if found.share > 0 else 'fell'} by {size} over the last five of ten windows. "
        f"Steady is within {steady_state.MAX_DRIFT:.0%}.",
        "bias": f"{what} settled only during the measurement, so its mean is {size} "
        f"{'above' if found.share > 0 else 'below'} that of the second half.",
    }[found.kind]
    yield Finding("not_steady", "warning", message)


def _judged_rate(subject: Subject) -> Rate | None:
    rate = own_rate(subject) or _stand_in(subject)
    if rate is None or rate.length_s is None:
        return rate
    length = measured_s(subject) or rate.length_s
    # A log that is much longer could not be cut to the window, and holds a warm-up or other results.
    return rate if QUICK_LOOK_S * 0.8 <= rate.length_s <= length * 1.1 + 2 else None


def _stand_in(subject: Subject) -> Rate | None:
    """The devices' rate, where it is the result or agrees with it. A database's I/O comes in bursts."""
    if subject.window is None or subject.has_finding(*_UNCUT) or (rate := device_rate(subject)) is None:
        return None
    mean = float(rate.values.mean())
    if not subject.has_benchmark:
        return rate if mean >= _LEAST_IOPS else None
    own = subject.figure("iops", "fio")
    return rate if own and abs(mean / own - 1) < 0.2 else None


def no_window(subject: Subject) -> Iterator[Finding]:
    """Collectors' files with no benchmark beside them. With one, assembling the trial says so."""
    sources = sorted({one.labels["source"] for one in subject.series}.intersection(COLLECTORS))
    if subject.window or subject.has_benchmark or not sources or "migration" in subject.labels:
        return
    message = f"No measurement window is set, so the means of {listing(sources)} are of the whole recording."
    rate = device_rate(subject)
    peak = float(np.sort(rate.values)[-min(3, len(rate.values))]) if rate else 0.0
    if rate and peak >= _LEAST_IOPS and (idle := float((rate.values < peak * _IDLE_LEVEL).mean())) > _IDLE_SHARE:
        yield Finding("no_window", "warning", f"{message} The devices were all but idle for {idle:.0%} of it.")
    else:
        yield Finding("no_window", "info", message)
