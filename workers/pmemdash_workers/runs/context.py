"""What a step works with, and what it answers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property

from sqlalchemy.orm import Session

from pmemdash.core.database import Json, transaction
from pmemdash.core.leases import Lease
from pmemdash.core.schemas import Failure
from pmemdash.hosts.models import Target
from pmemdash.metrics.records import Finding
from pmemdash.runs.log import write_log
from pmemdash.runs.migration_schemas import Itinerary
from pmemdash.runs.models import Run, RunTarget
from pmemdash.runs.steps import Step
from pmemdash.workloads.base import Placement
from pmemdash.workloads.facts import TargetFacts, VolumeUse
from pmemdash.workloads.recipe import Recipe, make_recipe
from pmemdash.workloads.registry import WORKLOADS
from pmemdash_workers.access import system_for
from pmemdash_workers.errors import HostError
from pmemdash_workers.runs.outcomes import set_outcome
from pmemdash_workers.systems import System, Workspace


@dataclass(frozen=True)
class Next:
    """Where a run goes from here. No step means that nothing is left to do."""

    step: Step | None
    delay_s: float = 0
    progress: Json = field(default_factory=dict)
    waiting_for: str | None = None


def placement_of(member: RunTarget) -> Placement:
    facts = TargetFacts.model_validate(member.environment) if member.environment else None
    return Placement(member.name, facts, {role: VolumeUse.model_validate(use) for role, use in member.volumes.items()})


def live_target(db: Session, member: RunTarget) -> Target:
    target = db.get(Target, member.target_id) if member.target_id else None
    if target is None:
        raise HostError("target_removed", f"The target {member.name} was removed.")
    return target


class RunContext:
    """`run` is a copy from when the step began. No transaction stays open while a host is being asked."""

    def __init__(self, lease: Lease[Run]) -> None:
        self.lease = lease
        with self.edit() as (_, run):
            self.run = run
            self.members = list(run.targets)

    @contextmanager
    def edit(self) -> Iterator[tuple[Session, Run]]:
        """A short transaction on the locked run. Raises LeaseLost if another worker has taken over."""
        with transaction() as db:
            yield db, self.lease.lock(db)

    def note(self, text: str) -> None:
        with self.edit() as (db, run):
            write_log(db, run, text)

    def add_finding(self, finding: Finding) -> None:
        with self.edit() as (_, run):
            if asdict(finding) not in run.launch_findings:
                run.launch_findings = [*run.launch_findings, asdict(finding)]
                run.findings = [*run.findings, asdict(finding)]

    def fail(self, failure: Failure) -> None:
        """The run winds down from here, unless it has an outcome already."""
        with self.edit() as (db, run):
            set_outcome(db, run, "failed", failure)
            self.run.outcome = run.outcome

    def note_on_host(self, member: RunTarget, **changes: object) -> None:
        """Before the deed, so that clean-up knows of it."""
        with self.edit() as (db, _):
            db.get_one(RunTarget, member.id).on_host = member.on_host = (member.on_host or {}) | changes

    def forget_work_dir(self, member: RunTarget) -> None:
        with self.edit() as (db, _):
            db.get_one(RunTarget, member.id).work_dir = member.work_dir = None

    def member(self, part: str) -> RunTarget:
        return next(member for member in self.members if member.part == part)

    @property
    def touched(self) -> list[RunTarget]:
        """The targets on which the run may have left something."""
        return [member for member in self.members if member.work_dir]

    @cached_property
    def itinerary(self) -> Itinerary | None:
        return Itinerary.model_validate(self.run.migration) if self.run.migration else None

    def recipe_for(self, params: Json) -> Recipe:
        workload, placement = WORKLOADS[self.run.workload or ""], placement_of(self.member("server"))
        return make_recipe(workload, params, placement, self.itinerary.longest_s if self.itinerary else None)

    @cached_property
    def recipe(self) -> Recipe:
        """The same at every step, since the parameters and the facts were stored when the run was checked."""
        return self.recipe_for(self.run.params)

    def system(self, member: RunTarget) -> System:
        with transaction() as db:
            return system_for(live_target(db, member))

    def workspace(self, member: RunTarget) -> Workspace:
        assert member.work_dir, "the run has not been checked"
        volumes = placement_of(member).volumes
        directories = {role: use.path for role, use in volumes.items() if use.kind == "directory"}
        return self.system(member).workspace(member.work_dir, self.run.id, directories)
