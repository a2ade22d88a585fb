"""What an execution decides from its own results: where the knee is, and which cases need more trials."""

from collections import defaultdict
from collections.abc import Collection
from statistics import fmean
from uuid import UUID

from pmemdash.analysis.charts.cases import measure
from pmemdash.analysis.inputs import Question
from pmemdash.analysis.naming import count
from pmemdash.comparisons.schemas import Scope
from pmemdash.comparisons.service import Trials
from pmemdash.planning import stopping
from pmemdash.planning.document import Until
from pmemdash.planning.knee import at_knee
from pmemdash.planning.ordering import another_round
from pmemdash.plans.agenda import Agenda
from pmemdash.plans.models import Item
from pmemdash.runs.launch_schemas import PreviewIn


def _values(agenda: Agenda, indexes: Collection[int], metric: str) -> dict[int, list[float]]:
    """By case, one number for each sound run, as the comparison engine reduces it."""
    cases = {item.run_id: item.spec["case"] for item in agenda.runs("succeeded") if item.run_id}
    runs = [run_id for run_id, index in cases.items() if index in indexes]
    values: dict[int, list[float]] = defaultdict(list)
    if not runs:
        return values
    found = measure(Trials(agenda.db, Scope(runs=runs)), Question(metric, "", ""), metric)
    by_run: dict[UUID, list[float]] = defaultdict(list)
    for case in found.cases:
        for point in case.side.trials:
            by_run[point.run_id].append(point.value)
    for run_id, own in by_run.items():
        values[cases[run_id]].append(fmean(own))
    return values


def spec_of(agenda: Agenda, item: Item) -> PreviewIn:
    """A knee is found once for a case, so that all its trials are alike."""
    stored = agenda.stored(item)
    case = stored.case
    if case.knee:
        swept = _values(agenda, set(case.knee_from), case.knee.metric)
        spec, sentence = at_knee(case, [(agenda.cases[index].case, fmean(swept[index])) for index in sorted(swept)])
        stored.case = case.model_copy(update={"spec": spec, "knee": None, "knee_from": []})
        agenda.store_cases()
        agenda.note(sentence)
    return stored.case.spec


def open_cases(agenda: Agenda, following: Item | None) -> list[Item]:
    """If an experiment with `until` has just run out of items in its block: the runs of its undecided cases."""
    before = agenda.items[: agenda.items.index(following)] if following else agenda.items
    if not before or before[-1].kind != "run":
        return []

    def group(item: Item) -> tuple[int, str]:
        return item.spec["block"], agenda.stored(item).case.experiment

    last = group(before[-1])
    if following and following.kind == "run" and group(following) == last:
        return []
    return [
        item
        for item in agenda.runs("queued", "succeeded", "failed")
        if group(item) == last and agenda.stored(item).case.until and not agenda.stored(item).settled
    ]


def add_round(agenda: Agenda, made: list[Item], following: Item | None) -> None:
    """Settle each case of `made`, or give it one more trial."""
    attempts: dict[int, int] = defaultdict(int)
    for item in made:
        attempts[item.spec["case"]] += 1
    untils = {index: until for index in attempts if (until := agenda.cases[index].case.until)}
    values = {metric: _values(agenda, untils, metric) for metric in {until.metric for until in untils.values()}}
    for index, until in untils.items():
        stored, own = agenda.cases[index], values[until.metric][index]
        stored.settled = not own or not stopping.wants_more(until, own, attempts[index])
        stored.until = _describe(until, own, stored.settled)
    agenda.store_cases()
    again = [index for index in sorted(untils) if not agenda.cases[index].settled]
    order = another_round(again, agenda.execution.seed, max(attempts.values()) + 1)
    block = made[0].spec["block"]
    agenda.insert(following, [("run", {"block": block, "case": each, "trial": attempts[each] + 1}) for each in order])


def _describe(until: Until, values: list[float], settled: bool) -> str:
    if not values:
        return f"No trial gave {until.metric}, so none was added."
    width = stopping.width_percent(values)
    state = f"{'No interval' if width is None else f'±{width:.2g}%'} after {count(len(values), 'trial')}"
    if not settled:
        return f"{state}. It goes on until ±{until.within_percent:g}%."
    if width is not None and width <= until.within_percent:
        return f"{state}, within ±{until.within_percent:g}%."
    return f"{state}. It stopped at the cap of {until.max_trials} runs, short of ±{until.within_percent:g}%."
