"""From one variant and the bindings to the launch that runs it."""

from collections.abc import Mapping

from pmemdash.metrics.labels import Labels, spell_value
from pmemdash.planning.binding import Bound, BoundTarget
from pmemdash.planning.variants import SINGLE, Scaled, Variant
from pmemdash.runs.launch_schemas import NeighbourIn, PreviewIn, ServerIn
from pmemdash.workloads.registry import WORKLOADS

_VOLUME_FOR = {"pmem-aware": ("pmem-aware", "pmem")}  # it is the workload that makes a PMEM volume aware


class CannotSupply(Exception):
    """These hosts cannot run this case."""


def launch_of(scaled: Scaled, variant: Variant, bound: Bound, labels: Labels) -> PreviewIn:
    settings = variant.settings
    assert settings.target is not None
    assert settings.workload is not None
    listed = _targets(bound, settings.target)
    places = _places(scaled, variant, settings.target, len(listed))
    workload = _workload(bound, scaled, settings.workload)
    wanted = dict(settings.volumes)
    if "storage" in variant.matrix and not settings.database:  # an existing database is where it is
        roles = WORKLOADS[workload].volume_roles if workload in WORKLOADS else ("data",)
        wanted = dict.fromkeys(roles[:1], variant.matrix["storage"]) | wanted
    clients = bound.targets.get(settings.client or "", [])
    servers = [
        ServerIn(
            target=listed[place].name,
            volumes=_volumes(bound, settings.target, listed[place], wanted),
            client=clients[place % len(clients)].name if clients else None,
            database=_name(bound, settings.database) if settings.database else None,
        )
        for place in places
    ]
    neighbours = [
        NeighbourIn(
            target=target.name,
            volumes=_volumes(bound, one.target, target, one.volumes),
            workload=_workload(bound, scaled, one.workload),
            params=one.params,
        )
        for one in settings.neighbours or ()
        for target in _targets(bound, one.target)
    ]
    idle = [one for place, one in enumerate(listed) if scaled.pairs and place not in places]
    migration = settings.migration
    return PreviewIn(
        **servers[0].model_dump(),
        workload=workload,
        params={name: value for name, value in settings.params.items() if value is not None},
        together=servers[1:],
        neighbours=neighbours,
        powered_on=[one.name for one in idle if one.is_vm],
        labels=labels,
        migration=migration and migration.model_copy(update={"to": _name(bound, migration.to)}),
    )


def is_picked(bound: Bound, variant: Variant, storage: str) -> bool:
    """Whether a binding names the volume, which may then be of any storage."""
    return any((variant.settings.target, word) in bound.picks for word in _VOLUME_FOR.get(storage, (storage,)))


def _unbound(slot: str) -> CannotSupply:
    return CannotSupply(f"The slot {slot} is not bound.")


def _targets(bound: Bound, slot: str) -> list[BoundTarget]:
    if slot not in bound.targets:
        raise _unbound(slot)
    return bound.targets[slot]


def _name(bound: Bound, slot: str) -> str:
    if slot not in bound.names:
        raise _unbound(slot)
    return bound.names[slot]


def _workload(bound: Bound, scaled: Scaled, name: str) -> str:
    return _name(bound, name) if name in scaled.command_slots and name not in WORKLOADS else name


def _places(scaled: Scaled, variant: Variant, slot: str, count: int) -> list[int]:
    if scaled.pairs:
        pair = variant.matrix["pair"]
        places = [0] if pair == SINGLE else [place - 1 for place in scaled.pairs[int(pair) - 1]]
        needed = max(places) + 1
    else:
        needed = int(variant.matrix.get("vm_count", count))
        places = list(range(min(needed, count)))
    if needed > count:
        raise CannotSupply(f"It needs {needed} targets in the slot {slot}, which has {count}.")
    return places


def _volumes(bound: Bound, slot: str, target: BoundTarget, wanted: Mapping[str, str]) -> dict[str, str]:
    return {role: _volume(bound, slot, target, spell_value("storage", storage)) for role, storage in wanted.items()}


def _volume(bound: Bound, slot: str, target: BoundTarget, storage: str) -> str:
    words = _VOLUME_FOR.get(storage, (storage,))
    picked = [bound.picks[slot, word] for word in words if (slot, word) in bound.picks]
    fitting = picked or [name for word in words for name, own in target.volumes.items() if own == word]
    if not fitting:
        advice = f"Add one, or bind {slot}.{words[-1]}=VOLUME."
        raise CannotSupply(f"{target.name} has no volume with the storage {words[-1]}. {advice}")
    return fitting[0]
