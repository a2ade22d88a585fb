"""How long runs take: guessed from their commands, then learnt from the runs that have ended."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import median

from pydantic import BaseModel

from pmemdash.planning.cases import Case
from pmemdash.runs.launch_schemas import Preview
from pmemdash.runs.lengths import OVERHEAD_S, running_s


class Cost(BaseModel):
    workload: str
    run_s: float
    prepare_s: float
    data_set: str | None  # while its volumes keep this one, a run prepares nothing
    volumes: list[str]


def cost_of(case: Case, shown: Preview) -> Cost:
    volumes = sorted({f"{case.spec.target}/{volume.name}" for volume in shown.volumes.values()})
    return Cost(
        workload=case.spec.workload,
        run_s=running_s(shown.expected_s, shown.migration),
        prepare_s=shown.prepare_s,
        data_set=shown.data_set and " ".join([case.spec.workload, shown.data_set, *volumes]),
        volumes=volumes,
    )


def durations(costs: Sequence[Cost], order: Iterable[int], took_s: Mapping[int, float] | None = None) -> list[float]:
    """For each place in `order`, which names cases. `took_s` has the places whose runs are known."""
    kept: dict[str, str | None] = {}
    kinds: list[tuple[int, bool]] = []  # the case, and whether it has to prepare
    for index in order:
        cost = costs[index]
        kinds.append((index, not cost.data_set or any(kept.get(each) != cost.data_set for each in cost.volumes)))
        if cost.data_set:
            kept |= dict.fromkeys(cost.volumes, cost.data_set)

    def guess(index: int, prepares: bool) -> float:
        return costs[index].run_s + prepares * costs[index].prepare_s

    own: dict[tuple[int, bool], list[float]] = defaultdict(list)
    errors: dict[tuple[str, bool], list[float]] = defaultdict(list)
    for place, seconds in (took_s or {}).items():
        index, prepares = kinds[place]
        own[index, prepares].append(seconds)
        errors[costs[index].workload, prepares].append(seconds - guess(index, prepares))
    usual_error = {kind: median(values) for kind, values in errors.items()}

    def expect(index: int, prepares: bool) -> float:
        if (index, prepares) in own:
            return median(own[index, prepares])
        corrected = guess(index, prepares) + usual_error.get((costs[index].workload, prepares), 0)
        return max(corrected, costs[index].run_s - OVERHEAD_S)

    expected = {kind: expect(*kind) for kind in set(kinds)}
    return [expected[kind] for kind in kinds]


def further_rounds(more: Mapping[int, int]) -> list[int]:
    """The cases of the rounds that `until` may add, given the most trials that each may still get."""
    return [index for done in range(max(more.values(), default=0)) for index, most in more.items() if most > done]
