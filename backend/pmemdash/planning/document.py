"""What a plan says. Its JSON Schema is made from these classes."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from pmemdash.comparisons.schemas import Asked, LabelName, LabelValue, MetricName, Percent
from pmemdash.core.schemas import Input, LabelsIn, Line, Slug
from pmemdash.figures.schemas import FigureSpec
from pmemdash.runs.launch_schemas import Params
from pmemdash.runs.migration_schemas import LaunchMigrationIn

FULL = "full"
Text = Annotated[str, StringConstraints(max_length=10_000)]
Value = Line | int | float | bool
Match = dict[LabelName, Value | list[Value]]
Trials = Annotated[int, Field(ge=1, le=100)]
SlotKind = Literal["target", "targets", "host", "database", "command"]
Values = Annotated[list[Value], Field(min_length=1)]
Place = Annotated[int, Field(ge=1)]


class Slot(Input):
    """A name that stands for something of the team's own, until the plan is applied."""

    kind: SlotKind = Field("target", description="`targets` is a list. A `command` is one that an admin defined.")
    description: Text = ""
    optional: bool = Field(False, description="Left unbound, the cases that need it are left out.")


class Until(Input):
    """More trials of a case, five at least, until the interval of its mean is narrow enough."""

    metric: MetricName
    within_percent: float = Field(gt=0, lt=100, description="Half the width of the 95% interval, over the mean.")
    max_trials: int = Field(20, ge=5, le=100)


class Knee(Input):
    """Takes parameters from the point at which an earlier sweep flattens."""

    of: Slug = Field(description="The experiment that sweeps.")
    metric: MetricName = "iops"
    params: list[Line] = Field(["numjobs", "iodepth"], min_length=1, max_length=2)


class Neighbour(Input):
    target: Slug = Field(description="A slot. Every target of a list runs it.")
    workload: Line
    params: Params = {}
    volumes: dict[Line, Line] = {}


class Settings(Input):
    """What a case runs. Mappings are merged key by key; anything else replaces what stood before."""

    workload: Line | None = Field(None, description="Its name, or a slot for a command.")
    target: Slug | None = Field(None, description="A slot. The targets of a list start together.")
    client: Slug | None = Field(None, description="A slot. If it is optional and unbound, the target loads itself.")
    database: Slug | None = Field(None, description="A slot.")
    volumes: dict[Line, Line] = Field({}, description="For each role, the storage that its volume must have.")
    params: Params = {}
    labels: LabelsIn = {}
    neighbours: list[Neighbour] | None = None
    migration: LaunchMigrationIn | None = Field(None, description="`to` is a slot.")


class Override(Settings):
    when: Match = Field(description="It applies to the cases that have these matrix values.")


class Variation(Settings):
    matrix: dict[LabelName, Values | Literal["all"] | None] = Field(
        {},
        description="Every combination is a case. A key is a parameter of the workload; or `storage`, which picks "
        "the volume and may be `all`; `target`, a slot; `vm_count`, how many targets of a list; or any label. "
        "A scale drops a key with null.",
    )
    exclude: list[Match] = Field([], max_length=100, description="A scale adds to those of its experiment.")
    overrides: list[Override] = Field([], max_length=100, description="In order; those of a scale come last.")
    pairs: list[tuple[Place, Place]] | None = Field(
        None, description="Places in the list of targets, from 1. Each pair is a case, and so is the first VM alone."
    )
    trials: Trials | None = None
    until: Until | None = None


class AtScale(Variation):
    skip: bool = Field(False, description="The experiment does not run at this scale.")


class Experiment(Variation):
    name: Slug = Field(description="Its runs carry it as the label `experiment`.")
    title: Line | None = None
    knee: Knee | None = None
    scales: dict[Slug, AtScale] = Field({}, description="What changes at another scale, such as `quick`.")


class Scale(Input):
    description: Text = ""
    trials: Trials | None = Field(None, description="For every experiment, in place of its `trials` and `until`.")


class Blocks(Input):
    """A factor that needs a reboot or a reload. All trials of one value run before those of the next."""

    by: LabelName = Field(description="A matrix key.")
    step: Text = Field(description="What a person has to do before a block. {value} stands for the block's value.")


class Figure(FigureSpec):
    title: Line
    caption: Text = ""
    published: list[Line] = Field([], description="The published figures to show beside it, as STUDY/FIGURE.")


class PlanClaim(Asked):
    """One limit on a comparison, or on a value."""

    text: Line
    metric: MetricName
    side: LabelValue | None = Field(None, description="The value of `by` that it is about. Else all of them.")
    cases: Literal["every", "some"] = Field("every", description="`some` is for a claim that says: up to.")
    overhead_under_percent: Percent | None = None
    ratio_above: float | None = Field(None, gt=0)
    ratio_below: float | None = Field(None, gt=0)
    value_above: float | None = Field(None, description="In the metric's base unit.")
    value_below: float | None = Field(None, description="In the metric's base unit.")


class Plan(Input):
    version: Literal[1]
    title: Line
    description: Text = ""
    slots: dict[Slug, Slot] = Field(min_length=1, max_length=100)
    trials: Trials = 5
    until: Until | None = None
    seed: int | None = Field(None, ge=0, lt=2**31, description="Of the order of trials. Else one is drawn and stored.")
    scales: dict[Slug, Scale] = Field({}, max_length=8)
    blocks: list[Blocks] = Field([], max_length=4, description="The first changes least often.")
    experiments: list[Experiment] = Field(min_length=1, max_length=100, description="They run in this order.")
    figures: list[Figure] = Field([], max_length=100)
    claims: list[PlanClaim] = Field([], max_length=100)
