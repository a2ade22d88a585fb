"""Which trials share a history: those with the same case labels, on the same machine."""

import json
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pmemdash.analysis.environments import in_force
from pmemdash.analysis.naming import case_name, is_virtual
from pmemdash.metrics.labels import CASE_LABELS, UNSAID, Labels

_NAMESPACE = uuid.UUID("5c1f0a52-8f0e-4b53-9d0b-6f4f6a1d7e21")
_EMULATIONS = ("cpu", "pmem", "cpu+pmem")


@dataclass(frozen=True, slots=True)
class Case:
    labels: Labels
    machine: str | None

    @property
    def id(self) -> uuid.UUID:
        """It is stored and stands in addresses, so what goes into it must never change."""
        return uuid.uuid5(_NAMESPACE, json.dumps([self.labels, self.machine], sort_keys=True))

    @property
    def name(self) -> str:
        return case_name(self.labels, self.labels, virtual=is_virtual(self.labels)) or "No case labels"

    def natives(self) -> list["Case"]:
        """The cases that a virtual one is set against. As in comparisons, `emulated` may differ."""
        if not is_virtual(self.labels):
            return []
        real = {key: value for key, value in self.labels.items() if key != "emulated"} | {"platform": "native"}
        kinds = dict.fromkeys((self.labels.get("emulated"), None, *_EMULATIONS))
        return [Case(real | ({"emulated": kind} if kind else {}), self.machine) for kind in kinds]


def case_of(labels: Labels, case_keys: Iterable[str], environment: Mapping[str, str]) -> Case:
    keys = CASE_LABELS.union(case_keys)
    own = {key: value for key, value in labels.items() if key in keys and UNSAID.get(key) != value}
    return Case(own, in_force(environment, labels).get("machine"))
