"""Checks the settings of every case of an experiment, and blames the line that each came from."""

from collections.abc import Callable, Collection, Iterator, Mapping

from pydantic import ValidationError

from pmemdash.planning.document import Plan, SlotKind
from pmemdash.planning.problems import Fault, Path, suggest
from pmemdash.planning.variants import Scaled, Variant, texts_of
from pmemdash.workloads.registry import WORKLOADS

_TARGETS: tuple[SlotKind, ...] = ("target", "targets")
_STORAGES_TRIED = 8  # for `all`; any others are checked when the plan is applied


def case_faults(plan: Plan, scaled: Scaled, commands: Collection[str]) -> Iterator[Fault]:
    named = [text for _, one in scaled.overrides for text in texts_of("storage", one.when.get("storage", []))]
    storages = ["all", *dict.fromkeys(named)][:_STORAGES_TRIED]
    for variant in scaled.variants(lambda _: storages):
        yield from _variant(plan, scaled, variant, commands)


def _variant(plan: Plan, scaled: Scaled, variant: Variant, commands: Collection[str]) -> Iterator[Fault]:
    settings = variant.settings

    def origin(*setting: str | int) -> Path:
        return variant.origins.get(setting, scaled.path)

    for name in ("workload", "target"):
        if getattr(settings, name) is None:
            yield scaled.path, f"The experiment {scaled.experiment.name} needs a {name}."
    several = scaled.pairs or int(variant.matrix.get("vm_count", 1)) > 1
    yield from _slot(plan, settings.target, ("targets",) if several else _TARGETS, origin("target"))
    yield from _slot(plan, settings.client, _TARGETS, origin("client"))
    yield from _slot(plan, settings.database, ("database",), origin("database"))
    if settings.migration:
        yield from _slot(plan, settings.migration.to, ("host",), (*origin("migration"), "to"))
    for key in settings.labels.keys() & {"storage", "experiment", "scale"}:
        yield origin("labels", key), f"pmemdash gives the label {key} itself. Take it out."
    if settings.workload:
        yield from _load(plan, commands, settings.workload, settings.params, settings.volumes, origin)
    for place, one in enumerate(settings.neighbours or ()):
        path = (*origin("neighbours"), place)
        yield from _slot(plan, one.target, _TARGETS, (*path, "target"))
        yield from _load(plan, commands, one.workload, one.params, one.volumes, lambda *parts, at=path: (*at, *parts))


def _slot(plan: Plan, name: str | None, kinds: tuple[SlotKind, ...], path: Path) -> Iterator[Fault]:
    if name is None:
        return
    if name not in plan.slots:
        fitting = [other for other, slot in plan.slots.items() if slot.kind in kinds]
        yield path, f"There is no slot {name!r}. {suggest(name, fitting) if fitting else 'Add it to `slots`.'}"
    elif (kind := plan.slots[name].kind) not in kinds:
        yield path, f"The slot {name} has the kind {kind}, and this needs {' or '.join(kinds)}."


def _load(
    plan: Plan,
    commands: Collection[str],
    name: str,
    params: Mapping[str, object],
    volumes: Collection[str],
    origin: Callable[..., Path],
) -> Iterator[Fault]:
    """What an admin's command takes is known only when the plan is applied."""
    defined = [*commands, *(slot for slot, about in plan.slots.items() if about.kind == "command")]
    if (workload := WORKLOADS.get(name)) is None:
        if name not in defined:
            yield origin("workload"), f"There is no workload {name!r}. {suggest(name, [*WORKLOADS, *defined])}"
        return
    for role in volumes:
        if role not in workload.volume_roles:
            yield origin("volumes", role), f"{name} has no volume role {role!r}. {suggest(role, workload.volume_roles)}"
    try:
        workload.params.model_validate({key: value for key, value in params.items() if value is not None})
    except ValidationError as error:
        for one in error.errors():
            key, cause = str(one["loc"][0]) if one["loc"] else "params", one["msg"].removeprefix("Value error, ")
            if one["type"] == "extra_forbidden":
                cause = f"{name} has no parameter {key!r}. {suggest(key, workload.params.model_fields)}"
            elif one["type"] == "missing":
                cause = f"{name} needs the parameter {key}."
            else:
                cause = f"{key}: {cause[0].lower()}{cause[1:].rstrip('.')}."
            yield origin("params", key), cause
