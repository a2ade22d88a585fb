"""Going on at the knee of a sweep: the same knee that its chart marks."""

from collections.abc import Sequence
from math import prod

from pmemdash.analysis.charts.curves import knee_among
from pmemdash.core.errors import Invalid
from pmemdash.planning.cases import Case
from pmemdash.runs.launch_schemas import PreviewIn


def at_knee(case: Case, swept: Sequence[tuple[Case, float]]) -> tuple[PreviewIn, str]:
    """`swept` has the mean of each case of the sweep that was measured. Gives the launch, and what was decided."""
    knee = case.knee
    assert knee is not None
    if not any(value > 0 for _, value in swept):
        cause = f"The experiment {knee.of} measured no {knee.metric} for “{case.title}”, so there is no knee."
        raise Invalid(f"{cause} Run its failed runs again.", code="no_knee")
    settings = [{name: one.spec.params[name] for name in knee.params} for one, _ in swept]
    loads = [prod(int(value or 1) for value in own.values()) for own in settings]
    place = knee_among([(load, value) for load, (_, value) in zip(loads, swept, strict=True)])
    at = " and ".join(f"{name}={value}" for name, value in settings[place].items())
    why = f"the knee of {knee.of}" if loads[place] < max(loads) else f"the heaviest load of {knee.of}: it had no knee"
    spec = case.spec.model_copy(update={"params": case.spec.params | settings[place]})
    return spec, f"“{case.title}” runs with {at}, {why}."
