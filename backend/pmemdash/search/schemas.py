import uuid
from datetime import datetime
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from pmemdash.core.schemas import Input, LabelsIn, Line, Name, Output, examples
from pmemdash.runs.queries import RunFilter
from pmemdash.runs.schemas import FacetValue

MOST_RUNS = 10_000
FacetField = Literal["status", "study", "kind", "person", "label"]


class Hit(Output):
    kind: Literal["study", "run", "host", "target", "label"]
    key: str = Field(description="What its own routes take: an id, a run's number, or a label as KEY=VALUE.")
    title: str
    detail: str


class Facet(Output):
    field: FacetField = Field(description="The filter that takes its values. A label's go in as KEY=VALUE.")
    key: str = Field(description="The label's name, or else the field's.")
    values: list[FacetValue] = Field(description="The 100 most common, and every one that is chosen.")
    value_count: int


class Facets(Output):
    run_count: int = Field(description="Of the runs that match the whole filter.")
    facets: list[Facet]


class SavedFilterIn(Input):
    model_config = examples({"name": "Failed on NVMe", "filter": {"status": ["failed"], "label": ["storage=nvme"]}})

    name: Name
    filter: RunFilter
    shared: bool = Field(False, description="The whole team sees it.")


class SavedFilterPatch(Input):
    """Only the fields that are sent change."""

    model_config = examples({"shared": True})

    name: Name | None = None
    filter: RunFilter | None = None
    shared: bool | None = None


class SavedFilterOut(Output):
    id: uuid.UUID
    name: str
    filter: RunFilter = Field(description="The query of `GET /runs`.")
    shared: bool
    owner: str
    mine: bool
    created_at: datetime


class Selection(Input):
    runs: list[Line] | None = Field(None, min_length=1, max_length=MOST_RUNS, description="Numbers or ids.")
    filter: RunFilter | None = Field(None, description="In place of `runs`: all that match.")
    expected_count: int | None = Field(None, description="The preview's `run_count`. With another, nothing changes.")

    @field_validator("runs", mode="before")
    @classmethod
    def _numbers_as_text(cls, runs: object) -> object:
        return [str(one) if type(one) is int else one for one in runs] if isinstance(runs, list) else runs

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.runs is None) == (self.filter is None):
            raise ValueError("give either `runs` or `filter`")
        return self


class RelabelIn(Selection):
    model_config = examples({"runs": ["12", "13"], "set": {"build": "8.0u3"}, "remove": ["draft"]})

    set: LabelsIn = Field({}, description="Other labels stay.")
    remove: list[Line] = Field([], max_length=64, description="The names of labels that people gave the runs.")

    @model_validator(mode="after")
    def _says_what(self) -> Self:
        self.remove = [key.lower() for key in self.remove]
        if not (self.set or self.remove):
            raise ValueError("give a label to set or to remove")
        if both := self.set.keys() & self.remove:
            raise ValueError(f"the label {min(both)} cannot be both set and removed")
        if pairs := [key for key in self.remove if "=" in key]:
            raise ValueError(f"remove takes a label's name alone, not {pairs[0]!r}")
        return self


class MoveIn(Selection):
    model_config = examples({"filter": {"study": ["scratch"], "status": ["succeeded"]}, "to": "pmem"})

    to: Name = Field(description="A study's name or id. A new name creates it.")


class BulkOut(Output):
    run_count: int = Field(description="The runs that are selected.")
    changed_count: int = Field(description="Those of them that change. The others are as asked already.")
    notes: list[str] = Field(description="What else follows, or does not.")
