"""What a step works with, and what it answers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from sqlalchemy.orm import Session

from pmemdash.core.database import Json, transaction
from pmemdash.core.leases import Lease
from pmemdash.hosts.models import Target
from pmemdash.runs.log import write_log
from pmemdash.runs.models import Run, RunTarget
from pmemdash.runs.steps import Step
from pmemdash.workloads.base import Placement
from pmemdash.workloads.facts import TargetFacts, VolumeUse
from pmemdash.workloads.recipe import Recipe, make_recipe
from pmemdash.workloads.registry import WORKLOADS
from pmemdash_workers.errors import HostError
from pmemdash_workers.linux.workspace import Workspace
from pmemdash_workers.transports.base import Transport
from pmemdash_workers.transports.registry import transport_for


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

    def member(self, part: str) -> RunTarget:
        return next(member for member in self.members if member.part == part)

    @property
    def touched(self) -> list[RunTarget]:
        """The targets on which the run may have left something."""
        return [member for member in self.members if member.work_dir]

    @cached_property
    def recipe(self) -> Recipe:
        """The same at every step, since the parameters and the facts were stored when the run was checked."""
        return make_recipe(WORKLOADS[self.run.workload or ""], self.run.params, placement_of(self.member("server")))

    def transport(self, member: RunTarget) -> Transport:
        with transaction() as db:
            return transport_for(live_target(db, member))

    def workspace(self, member: RunTarget) -> Workspace:
        assert member.work_dir, "the run has not been checked"
        volumes = placement_of(member).volumes
        directories = {role: use.path for role, use in volumes.items() if use.kind == "directory"}
        return Workspace(self.transport(member), member.work_dir, self.run.id, directories)
