"""An experiment at one scale, and the settings of each combination of its matrix. Nothing is bound yet."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from pmemdash.metrics.labels import spell_value
from pmemdash.planning.document import FULL, Match, Override, Plan, Settings, Until, Value, Variation
from pmemdash.planning.problems import Path
from pmemdash.planning.stopping import FEWEST_TRIALS
from pmemdash.workloads.registry import WORKLOADS

MAX_RUNS = 10_000
SINGLE = "single"
PICKING_KEYS = ("storage", "target", "vm_count", "pair")  # they choose where a case runs


def as_text(key: str, value: Value) -> str:
    return spell_value(key, str(value).lower() if isinstance(value, bool) else str(value))


def texts_of(key: str, values: Value | list[Value]) -> list[str]:
    return [as_text(key, value) for value in (values if isinstance(values, list) else [values])]


def matches(match: Match, matrix: Mapping[str, str]) -> bool:
    return all(matrix.get(key) in texts_of(key, values) for key, values in match.items())


def parameters_of(workload: str | None) -> list[str]:
    return list(WORKLOADS[workload].params.model_fields) if workload in WORKLOADS else []


@dataclass(frozen=True)
class Variant:
    matrix: dict[str, str]
    settings: Settings  # its labels include the matrix's
    label_keys: list[str]  # the matrix keys that become labels
    origins: dict[Path, Path]  # where in the plan each setting was written: ("params", "bs"), ("target",)


class Scaled:
    def __init__(self, plan: Plan, index: int, scale: str) -> None:
        self.experiment = experiment = plan.experiments[index]
        self.path: Path = ("experiments", index)
        own = experiment.scales.get(scale)
        self.skipped = bool(own and own.skip)
        self.command_slots = {name for name, slot in plan.slots.items() if slot.kind == "command"}
        self.layers: list[tuple[Path, Variation]] = [(self.path, experiment)]
        self.layers += [((*self.path, "scales", scale), own)] if own else []
        self.overrides: list[tuple[Path, Override]] = [
            ((*path, "overrides", place), override)
            for path, layer in self.layers
            for place, override in enumerate(layer.overrides)
        ]
        self.pairs = own.pairs if own and "pairs" in own.model_fields_set else experiment.pairs
        written = {key: (path, values) for path, layer in self.layers for key, values in layer.matrix.items()}
        self.matrix = {key: values for key, (_, values) in written.items() if values}
        self.matrix_paths = {key: (*written[key][0], "matrix", key) for key in self.matrix}
        if self.pairs:
            self.matrix["pair"] = [SINGLE, *range(1, len(self.pairs) + 1)]

        trials = (own.trials if own else None) or (plan.scales[scale].trials if scale != FULL else None)
        self.until: Until | None = (own.until if own else None) or (
            None if trials else experiment.until or (None if experiment.trials else plan.until)
        )
        self.trials = trials or experiment.trials or plan.trials
        if self.until:
            self.trials = min(max(self.trials, FEWEST_TRIALS), self.until.max_trials)

    @property
    def combinations(self) -> int:
        """Before exclusions, and with one storage for `all`."""
        return 0 if self.skipped else prod(len(values) for values in self.matrix.values() if values != "all")

    def variants(self, storages: Callable[[Variant], Sequence[str]]) -> Iterator[Variant]:
        """`storages` says what `all` stands for on the target of a variant."""
        listed = {key: values for key, values in self.matrix.items() if values != "all"}
        for places in product(*(range(len(values)) for values in listed.values())) if not self.skipped else ():
            chosen = {key: (listed[key][place], place) for key, place in zip(listed, places, strict=True)}
            choices = [chosen]
            if self.matrix.get("storage") == "all":
                choices = [{"storage": (storage, 0)} | chosen for storage in storages(self._variant(chosen))]
            for variant in map(self._variant, choices):
                if not any(matches(match, variant.matrix) for _, layer in self.layers for match in layer.exclude):
                    yield variant

    def _variant(self, chosen: Mapping[str, tuple[Value, int]]) -> Variant:
        matrix = {key: as_text(key, value) for key, (value, _) in chosen.items()}
        overrides = [(path, override) for path, override in self.overrides if matches(override.when, matrix)]
        workloads = [layer.workload for _, layer in (*self.layers, *overrides) if layer.workload]
        parameters = parameters_of(workloads[-1] if workloads else None)
        merged: dict[str, Any] = {"volumes": {}, "params": {}, "labels": {}}
        origins: dict[Path, Path] = {}

        def lay(path: Path, layer: Settings) -> None:
            for name in Settings.model_fields.keys() & layer.model_fields_set:
                value = getattr(layer, name)
                if isinstance(value, dict):
                    merged[name] |= value
                    origins.update({(name, key): (*path, name, key) for key in value})
                else:
                    merged[name], origins[name,] = value, (*path, name)

        for path, layer in self.layers:
            lay(path, layer)
        label_keys = []
        for key, (value, place) in chosen.items():
            origin = (*self.matrix_paths.get(key, self.path), place)
            if key == "target":
                merged["target"], origins["target",] = matrix[key], origin
            elif key in parameters and key not in PICKING_KEYS:
                merged["params"][key], origins["params", key] = value, origin
            elif key != "storage":
                label_keys.append(key)
        for path, override in overrides:
            lay(path, override)
        merged["labels"] |= {key: matrix[key] for key in label_keys}
        return Variant(matrix, Settings.model_construct(**merged), label_keys, origins)


def at_scale(plan: Plan, scale: str) -> list[Scaled]:
    return [Scaled(plan, index, scale) for index in range(len(plan.experiments))]
