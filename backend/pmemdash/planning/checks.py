"""What a schema cannot say about a plan: that its names refer to something, and that its cases make sense."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from pmemdash.metrics.labels import PART_LABELS, clean_labels
from pmemdash.planning.case_checks import case_faults
from pmemdash.planning.document import FULL, Match, Plan
from pmemdash.planning.problems import Fault, Path, closest, suggest
from pmemdash.planning.question_checks import question_faults
from pmemdash.planning.variants import (
    MAX_RUNS,
    PICKING_KEYS,
    Scaled,
    at_scale,
    parameters_of,
    texts_of,
)

_OWN_LABELS = ("experiment", "scale", "pair", "source")


def faults(plan: Plan, commands: Collection[str]) -> Iterator[Fault]:
    yield from _names(plan)
    for scale in (FULL, *plan.scales):
        experiments = at_scale(plan, scale)
        if (runs := sum(one.combinations * one.trials for one in experiments)) > MAX_RUNS:
            largest = max(experiments, key=lambda one: one.combinations * one.trials)
            asked = f"{runs:,}" if runs <= 10**9 else "over a billion"  # Python refuses to write a huge number
            cause = f"The plan asks for {asked} runs, and the limit is {MAX_RUNS:,}."
            yield (*largest.path, "matrix"), f"{cause} Take values out of this matrix, or split the plan."
            return
        for index, scaled in enumerate(experiments):
            found = list(_matrix(plan, scaled))
            yield from found or case_faults(plan, scaled, commands)
            yield from _knee(scaled, experiments[:index])
    yield from question_faults(plan, commands)


def _names(plan: Plan) -> Iterator[Fault]:
    if FULL in plan.scales:
        yield ("scales", FULL), f"{FULL} is the plan as it stands. Give this scale another name."
    seen = set()
    for index, experiment in enumerate(plan.experiments):
        if experiment.name in seen:
            yield ("experiments", index, "name"), f"Two experiments are named {experiment.name}. Rename one."
        seen.add(experiment.name)
        for key in (key for key, values in experiment.matrix.items() if values is None):
            yield ("experiments", index, "matrix", key), f"{key} has no values. List them, or take it out."
        for scale in experiment.scales.keys() - plan.scales.keys():
            advice = suggest(scale, plan.scales) if plan.scales else "Name it under the plan's own `scales`."
            yield ("experiments", index, "scales", scale), f"The plan has no scale {scale!r}. {advice}"
    keys = [key for one in plan.experiments for layer in (one, *one.scales.values()) for key in layer.matrix]
    for index, blocks in enumerate(plan.blocks):
        if blocks.by not in keys:
            yield ("blocks", index, "by"), f"No matrix has the key {blocks.by!r}. {suggest(blocks.by, keys)}"
        for field in re.findall(r"\{(?!value\})\w+\}", blocks.step):
            yield ("blocks", index, "step"), f"{field} would stay as it is. Only {{value}} is filled in."


def _matrix(plan: Plan, scaled: Scaled) -> Iterator[Fault]:
    layers = [layer for _, layer in (*scaled.layers, *scaled.overrides)]
    parameters = [name for layer in layers for name in parameters_of(layer.workload)]
    acting = {*PICKING_KEYS, *parameters, *(blocks.by for blocks in plan.blocks)}
    acting |= {key for _, override in scaled.overrides for key in override.when}
    known_workload = all(parameters_of(layer.workload) for layer in layers if layer.workload)
    for key, path in scaled.matrix_paths.items():
        values = scaled.matrix[key]
        if key in _OWN_LABELS or key in PART_LABELS - {"target", *parameters}:
            yield path, f"pmemdash gives the label {key} itself. Use another name for this key."
        elif values == "all":
            if key != "storage":
                yield path, f"Only storage can be `all`. List the values of {key}."
        elif twice := [text for text, times in Counter(texts_of(key, values)).items() if times > 1]:
            yield path, f"{key} has the value {twice[0]} twice. For more runs, raise `trials`."
        elif key == "vm_count" and not all(type(value) is int and value > 0 for value in values):
            yield path, "vm_count takes whole numbers from 1."
        elif key not in acting and known_workload and (len(values) > 1 or closest(key, parameters)):
            cause = f"{key} is no parameter of the workload, and no override or block uses it, so it changes nothing."
            yield path, f"{cause} {suggest(key, [*parameters, 'storage', 'target', 'vm_count'])}"
        elif key not in parameters:
            try:
                for text in texts_of(key, values):
                    clean_labels({key: text})
            except ValueError as error:
                yield path, f"{error}."
    for path, layer in scaled.layers:
        for place, pair in enumerate(layer.pairs or ()):
            if pair[0] == pair[1]:
                yield (*path, "pairs", place), "A pair needs two different places."
        for place, match in enumerate(layer.exclude):
            yield from _match(scaled, match, (*path, "exclude", place))
    if scaled.pairs and "vm_count" in scaled.matrix_paths:
        yield scaled.matrix_paths["vm_count"], "Pairs say how many VMs run. Take vm_count or pairs out."
    for path, override in scaled.overrides:
        yield from _match(scaled, override.when, (*path, "when"))


def _match(scaled: Scaled, match: Match, path: Path) -> Iterator[Fault]:
    """A value that only another scale has is no mistake."""
    layers = (scaled.experiment, *scaled.experiment.scales.values())
    for key, wanted in match.items():
        lists = list(filter(None, [scaled.matrix.get(key), *(layer.matrix.get(key) for layer in layers)]))
        if not lists:
            yield (*path, key), f"The matrix has no key {key!r}. {suggest(key, scaled.matrix)}"
        elif "all" not in lists and (key != "pair" or scaled.pairs == scaled.experiment.pairs):
            known = [text for values in lists for text in texts_of(key, values)]
            for text in texts_of(key, wanted):
                if text not in known:
                    yield (*path, key), f"The matrix has no {key} {text!r}. {suggest(text, known)}"


def _knee(scaled: Scaled, earlier: list[Scaled]) -> Iterator[Fault]:
    knee, path = scaled.experiment.knee, (*scaled.path, "knee")
    if knee is None or scaled.skipped:
        return
    sweeps = {one.experiment.name: one for one in earlier if not one.skipped}
    if (sweep := sweeps.get(knee.of)) is None:
        yield (*path, "of"), f"No experiment {knee.of!r} runs before this one. {suggest(knee.of, sweeps)}"
        return
    for name in knee.params:
        if name not in sweep.matrix or name in PICKING_KEYS:
            yield (*path, "params"), f"{knee.of} sweeps no parameter {name!r}. {suggest(name, sweep.matrix)}"
        elif not all(type(value) is int and value > 0 for value in sweep.matrix[name]):
            yield sweep.matrix_paths[name], f"To have a knee, {name} needs whole numbers from 1."
        elif name in scaled.matrix:
            yield scaled.matrix_paths[name], f"{name} comes from the knee. Take it out of this matrix."
    for key, values in sweep.matrix.items():
        if key not in (*knee.params, *scaled.matrix) and len(values) > 1:
            yield path, f"{knee.of} has a knee for each {key}. Add {key} to this experiment's matrix."
