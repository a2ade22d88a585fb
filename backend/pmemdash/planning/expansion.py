"""From a plan, a scale and its bindings to the cases that will run, and those that cannot."""

from collections.abc import Callable

from pydantic import ValidationError

from pmemdash.core.errors import AppError, Invalid
from pmemdash.core.problems import field_messages, join_messages
from pmemdash.metrics.labels import Labels
from pmemdash.planning.binding import Bound
from pmemdash.planning.cases import Case, Expansion, LeftOut
from pmemdash.planning.document import FULL, Plan
from pmemdash.planning.launches import CannotSupply, is_picked, launch_of
from pmemdash.planning.problems import suggest
from pmemdash.planning.recording import lacking
from pmemdash.planning.variants import MAX_RUNS, Scaled, Variant, as_text, at_scale
from pmemdash.runs.launch_schemas import PreviewIn

Check = Callable[[PreviewIn], Labels]


def expand(plan: Plan, scale: str, bound: Bound, check: Check) -> Expansion:
    """`check` gives all the labels of a launch, or raises an AppError, which leaves that case out."""
    if scale != FULL and scale not in plan.scales:
        cause = f"The plan has no scale {scale!r}. {suggest(scale, [FULL, *plan.scales])}"
        raise Invalid(cause, code="no_such_scale", fields={"scale": cause})

    def storages(variant: Variant) -> list[str]:
        targets = bound.targets.get(variant.settings.target or "", [])
        return list(dict.fromkeys(targets[0].volumes.values() if targets else ())) or ["all"]

    found, runs = Expansion([], []), 0
    for scaled in at_scale(plan, scale):
        name = scaled.experiment.name
        for variant in scaled.variants(storages):
            if (runs := runs + scaled.trials) > MAX_RUNS:
                cause = f"On these hosts the plan has more than {MAX_RUNS:,} runs. List its storages, or split it."
                raise Invalid(cause, code="too_many_runs")
            labels = variant.settings.labels | {"experiment": name} | ({} if scale == FULL else {"scale": scale})
            try:
                found.cases.append(_case(plan, scaled, variant, bound, labels, check, found.cases))
            except CannotSupply as lack:
                labels = _foreseen(variant) | labels
                title = _title(name, variant)
                found.left_out.append(
                    LeftOut(experiment=name, title=title, matrix=variant.matrix, labels=labels, reason=str(lack))
                )
    _refuse_twins(found.cases)
    _note_boots(found.cases, bound)
    return found


def _title(experiment: str, variant: Variant) -> str:
    return " ".join([experiment, *(f"{key}={value}" for key, value in variant.matrix.items())])


def _foreseen(variant: Variant) -> Labels:
    params = {key: as_text(key, value) for key, value in variant.settings.params.items() if value is not None}
    return params | {key: value for key, value in variant.matrix.items() if key == "storage" and value != "all"}


def _case(
    plan: Plan, scaled: Scaled, variant: Variant, bound: Bound, given: Labels, check: Check, earlier: list[Case]
) -> Case:
    experiment = scaled.experiment
    try:
        spec = launch_of(scaled, variant, bound, given)
        labels = check(spec)
    except AppError as error:
        raise CannotSupply(error.detail) from error
    except ValidationError as error:
        raise CannotSupply(f"No launch can take this: {join_messages(field_messages(error.errors()))}.") from error
    storage = variant.matrix.get("storage")
    if storage and labels.get("storage", storage) != storage and not is_picked(bound, variant, storage):
        raise CannotSupply(f"On {spec.target} its storage would be {labels['storage']}, not {storage}.")
    return Case(
        experiment=experiment.name,
        title=_title(experiment.name, variant),
        matrix=variant.matrix,
        labels=labels,
        spec=spec,
        case_keys=[key for key in ("experiment", "scale", *variant.label_keys) if key in given],
        block={blocks.by: variant.matrix[blocks.by] for blocks in plan.blocks if blocks.by in variant.matrix},
        trials=scaled.trials,
        until=scaled.until,
        knee=experiment.knee,
        knee_from=_sweep_of(scaled, variant, spec, earlier),
        lacks=lacking(spec, labels, bound.by_name[spec.target].tools),
    )


def _sweep_of(scaled: Scaled, variant: Variant, spec: PreviewIn, earlier: list[Case]) -> list[int]:
    if (knee := scaled.experiment.knee) is None:
        return []
    sweep = [
        index
        for index, case in enumerate(earlier)
        if case.experiment == knee.of
        and case.spec.target == spec.target
        and all(case.matrix.get(key, value) == value for key, value in variant.matrix.items())
    ]
    if not sweep:
        raise CannotSupply(f"No case of {knee.of} runs on {spec.target} with its matrix values, so it has no knee.")
    return sweep


def _refuse_twins(cases: list[Case]) -> None:
    seen: dict[frozenset[tuple[str, str]], Case] = {}
    for case in cases:
        twin = seen.setdefault(frozenset((label, case.labels[label]) for label in case.splitting), case)
        if twin is not case:
            cause = f"The cases “{twin.title}” and “{case.title}” would have the same case labels, and be averaged."
            advice = "Bind them to what differs, or tell them apart by a matrix key of your own, with overrides."
            raise Invalid(f"{cause} {advice}", code="same_case")


def _note_boots(cases: list[Case], bound: Bound) -> None:
    """The hosts of one machine are booted one at a time."""
    targets = bound.by_name
    hosts: dict[str, set[str]] = {}
    for name in {name for case in cases for name in case.targets}:
        hosts.setdefault(targets[name].machine, set()).add(targets[name].host)
    for case in cases:
        own = [targets[name] for name in case.targets]
        case.boots = {target.machine: target.host for target in own if len(hosts[target.machine]) > 1}
