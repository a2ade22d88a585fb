"""What a plan expands to. An execution stores these, so fields may be added but never renamed."""

from dataclasses import dataclass

from pydantic import BaseModel

from pmemdash.metrics.labels import CASE_LABELS, DURATIONS, Labels
from pmemdash.planning.document import Knee, Until
from pmemdash.runs.launch_schemas import PreviewIn


class _Combination(BaseModel):
    experiment: str
    title: str
    matrix: dict[str, str]
    labels: Labels


class Case(_Combination):
    spec: PreviewIn
    case_keys: list[str]
    block: dict[str, str] = {}  # its value of each factor that the plan runs in blocks
    boots: dict[str, str] = {}  # the host that it needs, on each machine that the plan uses through several
    trials: int
    until: Until | None = None
    knee: Knee | None = None
    knee_from: list[int] = []  # the cases of the sweep, by index
    lacks: dict[str, str] = {}  # metrics that nothing on its target records, each with the reason

    @property
    def splitting(self) -> list[str]:
        """Its case labels. The others only describe."""
        of_places = {"machine", "host", "existing_database"}
        describing = {*of_places, *DURATIONS, *self.spec.labels} - CASE_LABELS - set(self.case_keys)
        return [label for label in self.labels if label not in describing]

    @property
    def targets(self) -> list[str]:
        servers = (self.spec, *self.spec.together)
        names = [name for server in servers for name in (server.target, server.client) if name]
        return list(dict.fromkeys([*names, *(one.target for one in self.spec.neighbours), *self.spec.powered_on]))


class LeftOut(_Combination):
    """A case that these hosts cannot supply. Its labels are those that the plan alone tells."""

    reason: str


@dataclass(frozen=True)
class Expansion:
    cases: list[Case]
    left_out: list[LeftOut]
