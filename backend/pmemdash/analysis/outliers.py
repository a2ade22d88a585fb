"""Finds the trials that lie far from their fellows. docs/statistics.md has the method and its rate of false alarms."""

import math
from collections.abc import Sequence
from statistics import median

_LEAST_FACTOR = 1.1
# By the number of trials: how many median absolute deviations normal noise exceeds in one set of a hundred.
_MULTIPLES = {3: 169, 4: 24, 5: 28, 6: 15, 7: 16, 8: 12, 9: 12.5, 10: 10.5, 15: 9, 20: 8, 30: 7.2}
# A handful of trials tells little about the noise, so that would let a gross departure pass.
_GROSS_FACTOR, _GROSS_MULTIPLE = 1.5, 10


def far_from_fellows(values: Sequence[float]) -> list[bool]:
    if len(values) < min(_MULTIPLES) or min(values) <= 0 or max(values) / min(values) <= _LEAST_FACTOR:
        return [False] * len(values)
    logs = [math.log(value) for value in values]
    middle = median(logs)
    distances = [abs(one - middle) for one in logs]
    usual = median(distances)
    multiple = _MULTIPLES[max(n for n in _MULTIPLES if n <= len(values))]
    limit = min(max(math.log(_LEAST_FACTOR), multiple * usual), max(math.log(_GROSS_FACTOR), _GROSS_MULTIPLE * usual))
    return [distance > limit for distance in distances]
