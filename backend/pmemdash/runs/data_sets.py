"""The data sets that are kept between the runs of a batch, and the room that they take."""

import uuid
from collections import Counter
from collections.abc import Iterable, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.runs.models import DataSet
from pmemdash.workloads.base import Placement, Refusal
from pmemdash.workloads.recipe import Recipe


def kept_on(db: Session, target_id: uuid.UUID) -> Sequence[DataSet]:
    return db.scalars(select(DataSet).where(DataSet.target_id == target_id).order_by(DataSet.created_at)).all()


def sizes_of(recipe: Recipe, placement: Placement) -> Counter[str]:
    """By the path of each directory volume."""
    sizes: Counter[str] = Counter()
    for item in recipe.footprint:
        if (use := placement.volumes.get(item.role or "")) and use.kind == "directory":
            sizes[use.path] += item.size_bytes or 0
    return sizes


def require_room(recipe: Recipe, placement: Placement, kept: Iterable[DataSet] = ()) -> None:
    """The room of a kept set counts as free if the run will reuse or evict it."""
    needed = sizes_of(recipe, placement)
    regained = sum((Counter(each.sizes) for each in kept), Counter[str]())
    for use in placement.volumes.values():
        free = use.facts.free_bytes if use.facts else None
        if free is not None and needed[use.path] > free + regained[use.path]:
            cause = (
                f"The run needs about {needed[use.path] / 2**30:,.2f} GiB on the volume {use.name} of "
                f"{placement.target}, which has {(free + regained[use.path]) / 2**30:,.2f} GiB free."
            )
            raise Refusal("no_space", cause, "Make the data smaller, or free some space and check the host again.")
