"""What a step works with, and what it answers."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property

from sqlalchemy import Executable, bindparam, select
from sqlalchemy.orm import Session, joinedload, lazyload

from pmemdash.core.database import Json, transaction
from pmemdash.core.leases import Lease
from pmemdash.core.schemas import Failure
from pmemdash.hosts.models import Host, SshEndpoint, Target
from pmemdash.metrics.records import Finding
from pmemdash.runs.log import write_log
from pmemdash.runs.migration_schemas import Itinerary
from pmemdash.runs.models import Run, RunTarget
from pmemdash.runs.steps import Step
from pmemdash.workloads.recipe import Recipe
from pmemdash_workers.access import system_for
from pmemdash_workers.errors import HostError
from pmemdash_workers.runs.blanking import Blanker
from pmemdash_workers.runs.loads import Load, loads_of
from pmemdash_workers.runs.outcomes import set_outcome
from pmemdash_workers.systems import System, Workspace


@dataclass(frozen=True)
class Next:
    """Where a run goes from here. No step means that nothing is left to do."""

    step: Step | None
    delay_s: float = 0
    progress: Json = field(default_factory=dict)
    waiting_for: str | None = None


def directories_of(member: RunTarget) -> dict[str, str]:
    return {role: use["path"] for role, use in member.volumes.items() if use["kind"] == "directory"}


@cache
def _target_with_logins() -> Executable:
    """Every step runs it, so it is one statement, built once."""
    of_host = joinedload(Target.host, innerjoin=True).joinedload(Host.ssh)
    logins = (endpoint.joinedload(SshEndpoint.jump) for endpoint in (of_host, joinedload(Target.ssh)))
    return select(Target).where(Target.id == bindparam("id")).options(*logins, lazyload(Target.volumes))


def live_target(db: Session, member: RunTarget) -> Target:
    """Its volumes can be read only while the session is open."""
    target: Target | None = db.scalar(_target_with_logins(), {"id": member.target_id})
    if target is None:
        raise HostError("target_removed", f"The target {member.name} was removed.")
    return target


class RunContext:
    """`run` is a copy from when the step began. No transaction stays open while a host is being asked."""

    def __init__(self, lease: Lease[Run]) -> None:
        self.lease = lease
        self._native: dict[object, System] = {}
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

    @cached_property
    def loads(self) -> list[Load]:
        """The same at every step, since the parameters and the facts were stored when the run was checked."""
        return loads_of(self.run, self.members)

    @property
    def servers(self) -> list[Load]:
        return [load for load in self.loads if not load.is_neighbour]

    @property
    def recipe(self) -> Recipe:
        """The first server's."""
        return self.loads[0].recipe

    @cached_property
    def blank(self) -> Blanker:
        placements = [load.placement for load in self.loads if any(each.secret_files for each in load.recipe.commands)]
        return Blanker(password for each in placements for password in (each.password, each.admin_password))

    def settle(self, member: RunTarget, **choices: object) -> None:
        with self.edit() as (db, _):
            db.get_one(RunTarget, member.id).settled = member.settled = member.settled | choices

    def system(self, member: RunTarget) -> System:
        """A guest is looked up each time, since a boot within the step can change its address."""
        if member.id in self._native:
            return self._native[member.id]
        with transaction() as db:
            target = live_target(db, member)
            system = system_for(target)
        if target.vm_id is None:
            self._native[member.id] = system
        return system

    def workspace_id(self, member: RunTarget) -> uuid.UUID:
        """The run's id but for its last digits. Targets that share an OS must not stop each other's commands."""
        return uuid.UUID(int=self.run.id.int ^ self.members.index(member))

    def workspace(self, member: RunTarget) -> Workspace:
        assert member.work_dir, "the run has not been checked"
        return self.system(member).workspace(member.work_dir, self.workspace_id(member), directories_of(member))
