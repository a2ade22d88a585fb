"""When a case has had enough trials. It looks at the width of the interval, never at what the trials say."""

import math
from collections.abc import Sequence

from pmemdash.analysis.ratios import reach_of, spread_of
from pmemdash.planning.document import Until

FEWEST_TRIALS = 5


def width_percent(values: Sequence[float]) -> float | None:
    """Half the width of the mean's 95% interval, over the mean. None where that cannot be told."""
    if len(values) < 2 or (spread := spread_of(values)).mean == 0:
        return None
    width = 100 * reach_of(spread) / abs(spread.mean)
    return width if math.isfinite(width) else None


def wants_more(until: Until, values: Sequence[float], attempts: int) -> bool:
    """`values` has a number for each sound trial. `attempts` counts failed runs too, so that the cap always ends it."""
    if attempts >= until.max_trials:
        return False
    width = width_percent(values)
    return len(values) < FEWEST_TRIALS or width is None or width > until.within_percent
