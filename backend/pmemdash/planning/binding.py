"""What a plan's slots stand for."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from pmemdash.core.errors import AppError, Invalid
from pmemdash.metrics.labels import spell_value
from pmemdash.planning.document import Plan
from pmemdash.planning.problems import suggest


@dataclass(frozen=True)
class BoundTarget:
    name: str
    host: str
    machine: str
    volumes: Mapping[str, str]  # each volume's storage; the default volume comes first
    tools: Collection[str] | None = None  # those installed, if it has been checked
    is_vm: bool = True


@dataclass
class Bound:
    targets: dict[str, list[BoundTarget]] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)  # of hosts, databases and commands
    picks: dict[tuple[str, str], str] = field(default_factory=dict)  # the volume for a slot and a storage

    @property
    def by_name(self) -> dict[str, BoundTarget]:
        return {target.name: target for listed in self.targets.values() for target in listed}


def bind(plan: Plan, bindings: Mapping[str, str], describe: Callable[[str], BoundTarget]) -> Bound:
    """Bindings are SLOT=NAME, SLOT=NAME,NAME for a list, and SLOT.STORAGE=VOLUME. An empty one binds nothing."""
    bound = Bound()
    given = {key.strip(): value.strip() for key, value in bindings.items() if value.strip()}
    faults: dict[str, str] = {}
    for key in sorted(given, key=lambda key: key not in plan.slots):
        try:
            if key in plan.slots:
                _bind_slot(plan, bound, key, given[key], describe)
            elif key.rpartition(".")[0] not in faults:
                _pick_volume(plan, bound, key, given[key])
        except AppError as error:
            faults[key] = error.detail
    for name, slot in plan.slots.items():
        if not slot.optional and name not in given:
            faults[name] = f"The slot {name} is not bound. Bind it as {name}=NAME. {slot.description}".strip()
    if faults:
        fields = {f"bindings.{key}": cause for key, cause in faults.items()}
        raise Invalid(" ".join(faults.values()), code="bad_binding", fields=fields)
    return bound


def _bind_slot(plan: Plan, bound: Bound, slot: str, value: str, describe: Callable[[str], BoundTarget]) -> None:
    kind = plan.slots[slot].kind
    names = [name.strip() for name in value.split(",") if name.strip()]
    if not names or (len(names) > 1 and kind != "targets"):
        raise Invalid(f"The slot {slot} takes one {kind.removesuffix('s')}, and got {len(names)}.")
    if kind not in ("target", "targets"):
        bound.names[slot] = names[0]
        return
    targets = [describe(name) for name in names]
    if len({target.name for target in targets}) < len(targets):
        raise Invalid(f"The slot {slot} lists a target twice. Name each once.")
    bound.targets[slot] = targets


def _pick_volume(plan: Plan, bound: Bound, key: str, volume: str) -> None:
    slot, _, storage = key.rpartition(".")
    if slot not in plan.slots:
        raise Invalid(f"The plan has no slot {slot or key!r}. {suggest(slot or key, plan.slots)}")
    if slot not in bound.targets:
        raise Invalid(f"{key} picks a volume, but no target is bound to {slot}.")
    for target in bound.targets[slot]:
        if volume not in target.volumes:
            raise Invalid(f"{target.name} has no volume {volume!r}. {suggest(volume, target.volumes)}")
    storage = spell_value("storage", storage)
    if storage not in (asked := _storages(plan)) and "all" not in asked:
        raise Invalid(f"The plan asks for no storage {storage!r}. {suggest(storage, asked)}")
    bound.picks[slot, storage] = volume


def _storages(plan: Plan) -> list[str]:
    words: list[str] = []
    for layer in (layer for one in plan.experiments for layer in (one, *one.scales.values())):
        listed = layer.matrix.get("storage") or []
        words += ["all"] if listed == "all" else map(str, listed)
        for settings in (layer, *layer.overrides):
            words += [word for one in (settings, *(settings.neighbours or ())) for word in one.volumes.values()]
    spelled = [spell_value("storage", word) for word in words]
    return spelled + ["pmem"] * ("pmem-aware" in spelled)
