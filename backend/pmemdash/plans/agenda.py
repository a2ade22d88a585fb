"""An execution's ordered items, loaded for one transaction.

A run goes pending -> queued -> succeeded or failed, and from failed to retried once another item stands for it.
A block goes pending -> waiting (for a person) -> checking -> done. Cancelling leaves either kind skipped.
"""

from collections.abc import Sequence
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.core.database import Json
from pmemdash.core.schemas import Failure
from pmemdash.plans.layout import StoredCase
from pmemdash.plans.models import Execution, Item
from pmemdash.runs.models import Run

AHEAD = ("pending", "waiting", "checking")


class Agenda:
    def __init__(self, db: Session, execution: Execution) -> None:
        self.db, self.execution = db, execution
        self.items = list(db.scalars(select(Item).where(Item.execution_id == execution.id).order_by(Item.position)))

    @cached_property
    def cases(self) -> list[StoredCase]:
        return [StoredCase.model_validate(each) for each in self.execution.cases]

    def store_cases(self) -> None:
        self.execution.cases = [each.model_dump(mode="json") for each in self.cases]

    def stored(self, item: Item) -> StoredCase:
        index: int = item.spec["case"]
        return self.cases[index]

    def runs(self, *statuses: str) -> list[Item]:
        return [item for item in self.items if item.kind == "run" and (not statuses or item.status in statuses)]

    def run_of(self, item: Item) -> Run | None:
        return self.db.get(Run, item.run_id) if item.run_id else None

    def following(self) -> Item | None:
        return next((item for item in self.items if item.status in AHEAD), None)

    def give_up(self, failure: Json) -> None:
        """After a missed deadline. Otherwise every run that is left would wait as long in its turn."""
        for item in self.items:
            if item.status in AHEAD and item.kind == "run":
                fail(item, failure["code"], f"The plan gave up waiting. {failure['message']}")
            elif item.status in AHEAD:
                item.status = "skipped"
        for case in self.cases:
            case.settled = True
        self.store_cases()

    def note(self, text: str) -> None:
        if {"text": text} not in self.execution.notes:
            self.execution.notes = [*self.execution.notes, {"text": text}]

    def insert(self, before: Item | None, new: Sequence[tuple[str, Json]]) -> None:
        """`new` has a kind and a spec for each. With no `before`, they go to the end."""
        items = [Item(execution_id=self.execution.id, kind=kind, spec=spec, status="pending") for kind, spec in new]
        place = self.items.index(before) if before else len(self.items)
        self.items[place:place] = items
        for position, item in enumerate(self.items):
            item.position = position
        self.db.add_all(items)

    def block_again(self, number: int) -> tuple[str, Json]:
        first = next(item for item in self.items if item.kind == "block" and item.spec["block"] == number)
        return "block", {key: first.spec[key] for key in ("block", "title", "set_up", "targets")} | {
            "steps": first.spec["set_up"]
        }


def fail(item: Item, code: str, message: str) -> None:
    item.status, item.failure = "failed", Failure(code=code, message=message).model_dump()
