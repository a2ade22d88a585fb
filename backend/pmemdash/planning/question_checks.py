"""Checks what a plan asks of its results: figures, claims, `until` and knees."""

import re
from collections.abc import Collection, Iterator

from pmemdash.comparisons.schemas import Asked
from pmemdash.metrics.catalogue import CATALOGUE, describe
from pmemdash.planning.document import Plan, PlanClaim
from pmemdash.planning.problems import Fault, Path, suggest
from pmemdash.planning.variants import texts_of
from pmemdash.published.files import figure_keys

LIMITS = ("overhead_under_percent", "ratio_above", "ratio_below", "value_above", "value_below")
_PERCENTILES = ("latency_p50", "latency_p95", "latency_p99")


def question_faults(plan: Plan, commands: Collection[str]) -> Iterator[Fault]:
    workloads = {layer.workload for one in plan.experiments for layer in (one, *one.overrides, *one.scales.values())}
    own_metrics = not workloads.isdisjoint(commands) or any(slot.kind == "command" for slot in plan.slots.values())
    for path, name in _metrics(plan):
        # A counter that pmemdash does not know keeps its tool's spelling, which is never a plain word.
        known = name in CATALOGUE or describe(name).percentile is not None
        if not (known or own_metrics) and re.fullmatch(r"[\w.-]+", name):
            yield path, f"There is no metric {name!r}. {suggest(name, [*CATALOGUE, *_PERCENTILES])}"
    titles = set()
    for index, figure in enumerate(plan.figures):
        yield from _experiments(plan, figure, ("figures", index))
        for place, key in enumerate(figure.published):
            if key not in figure_keys():
                cause = f"There is no published figure {key!r}. {suggest(key, figure_keys())}"
                yield ("figures", index, "published", place), cause
        if figure.title in titles:
            yield ("figures", index, "title"), "Two figures have this title. Rename one."
        titles.add(figure.title)
    for index, claim in enumerate(plan.claims):
        yield from _experiments(plan, claim, ("claims", index))
        yield from _claim(claim, ("claims", index))


def _metrics(plan: Plan) -> Iterator[tuple[Path, str]]:
    holders: list[tuple[Path, object]] = [(("until",), plan.until)]
    for index, one in enumerate(plan.experiments):
        path = ("experiments", index)
        holders += [((*path, "until"), one.until), ((*path, "knee"), one.knee)]
        holders += [((*path, "scales", scale, "until"), own.until) for scale, own in one.scales.items()]
    holders += [(("figures", index), figure) for index, figure in enumerate(plan.figures)]
    holders += [(("claims", index), claim) for index, claim in enumerate(plan.claims)]
    for at, holder in holders:
        for field in ("metric", "second_metric"):
            if name := getattr(holder, field, None):
                yield (*at, field), name


def _experiments(plan: Plan, asked: Asked, path: Path) -> Iterator[Fault]:
    known = [one.name for one in plan.experiments]
    wanted = asked.where.get("experiment", [])
    for name in texts_of("experiment", wanted if isinstance(wanted, str) else [*wanted]):
        if name not in known:
            yield (*path, "where", "experiment"), f"There is no experiment {name!r}. {suggest(name, known)}"


def _claim(claim: PlanClaim, path: Path) -> Iterator[Fault]:
    given = [name for name in LIMITS if getattr(claim, name) is not None]
    if claim.claim:
        yield (*path, "claim"), "Write overhead_under_percent beside `text`, without `claim`."
    elif len(given) != 1:
        yield (*path, *given[1:2]), f"A claim takes exactly one of: {', '.join(LIMITS)}."
    elif given[0].startswith("value"):
        if claim.side and not claim.by:
            yield (*path, "side"), "`side` is a value of `by`, so give `by` too."
    elif not (claim.by and claim.baseline):
        yield path, f"{given[0]} compares two sides, so give `by` and `baseline`."
