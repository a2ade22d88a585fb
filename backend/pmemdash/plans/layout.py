"""A plan laid out on the team's hosts: its cases, each checked as a launch, and their order."""

import secrets
from dataclasses import dataclass

from pydantic import BaseModel
from sqlalchemy.orm import Session

from pmemdash.core.errors import Invalid
from pmemdash.hosts.service import get_target
from pmemdash.metrics.labels import Labels
from pmemdash.planning import ordering
from pmemdash.planning.binding import BoundTarget, bind
from pmemdash.planning.cases import Case, Expansion
from pmemdash.planning.document import Plan
from pmemdash.planning.expansion import expand
from pmemdash.plans import texts
from pmemdash.plans.estimates import Cost, cost_of
from pmemdash.plans.schemas import Omission, PlanChoice
from pmemdash.runs.launch_schemas import Preview, PreviewIn
from pmemdash.runs.orders import check_order, preview


class StoredCase(BaseModel):
    """What Execution.cases holds."""

    case: Case
    cost: Cost
    until: str | None = None  # how narrow its interval was when last looked at
    settled: bool = False  # `until` wants no more trials


@dataclass(frozen=True)
class Layout:
    text: str
    plan: Plan
    expansion: Expansion
    previews: list[Preview]  # of each case
    cases: list[StoredCase]
    seed: int
    entries: list[ordering.Entry]

    @property
    def left_out(self) -> list[Omission]:
        return [Omission(name=each.title, reason=each.reason) for each in self.expansion.left_out]

    @property
    def manual_steps(self) -> list[str]:
        return [" ".join(entry.steps) for entry in self.entries if entry.kind == "block" and entry.steps]

    def require_cases(self) -> None:
        if not self.cases:
            reasons = list(dict.fromkeys(each.reason for each in self.expansion.left_out))
            if not reasons:
                raise Invalid("The plan has no case at this scale. Look at its `exclude` and `skip`.", code="no_cases")
            raise Invalid(" ".join(["These hosts can supply no case of the plan.", *reasons[:3]]), code="no_cases")


def case_name(case: Case) -> str:
    return " ".join(f"{key}={value}" for key, value in case.matrix.items())


def lay_out(db: Session, choice: PlanChoice) -> Layout:
    text = texts.text_of(choice)
    plan = texts.read(db, text)
    seen: dict[str, Preview] = {}

    def describe(name: str) -> BoundTarget:
        target = get_target(db, name)
        volumes = {each.name: each.storage for each in sorted(target.volumes, key=lambda each: not each.is_default)}
        tools = list(target.facts["tools"]) if target.facts else None
        return BoundTarget(
            target.name,
            target.host.name,
            target.host.machine.name,
            volumes,
            tools=tools,
            is_vm=target.vm_id is not None,
        )

    def look_at(spec: PreviewIn) -> Preview:
        if (key := spec.model_dump_json()) not in seen:
            seen[key] = preview(check_order(db, spec))
        return seen[key]

    def labels_of(spec: PreviewIn) -> Labels:
        return look_at(spec).labels

    expansion = expand(plan, choice.scale, bind(plan, choice.bindings, describe), labels_of)
    previews = [look_at(case.spec) for case in expansion.cases]
    cases = [
        StoredCase(case=case, cost=cost_of(case, shown)) for case, shown in zip(expansion.cases, previews, strict=True)
    ]
    seed = secrets.randbelow(2**31) if plan.seed is None else plan.seed
    entries = ordering.order(plan, expansion.cases, seed) if cases else []
    return Layout(text, plan, expansion, previews, cases, seed, entries)
