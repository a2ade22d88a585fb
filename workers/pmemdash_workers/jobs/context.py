"""What a job's code gets: its row, its notes, and transactions that end the work once the lease is lost."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy.orm import Session

from pmemdash.core.database import transaction
from pmemdash.core.leases import Lease, LeaseLost
from pmemdash.core.outages import is_database_trouble
from pmemdash.core.schemas import Failure
from pmemdash.hosts.inventory import Inventory
from pmemdash.hosts.models import Host
from pmemdash.jobs.models import Job
from pmemdash.jobs.schemas import CANCELLED
from pmemdash.workloads.base import Refusal
from pmemdash_workers.access import hypervisor_for
from pmemdash_workers.errors import HostError, internal_failure
from pmemdash_workers.guests.guest import Guest
from pmemdash_workers.guests.inventories import store_inventory
from pmemdash_workers.hypervisors.base import Hypervisor

log = logging.getLogger(__name__)


class NotYet(Exception):
    """The job goes back into the queue, and leaves its thread to others. The argument says what it waits for."""


class Cancelled(HostError):
    def __init__(self) -> None:
        super().__init__(CANCELLED, "The job was cancelled.")


class JobContext:
    def __init__(self, lease: Lease[Job], job: Job) -> None:
        self.lease = lease
        self.job = job  # as it was when this attempt began
        self.progress = dict(job.progress or {})

    @contextmanager
    def edit(self) -> Iterator[tuple[Session, Job]]:
        with transaction() as db:
            yield db, self.lease.lock(db)

    def say(self, doing: str) -> None:
        with self.edit() as (_, job):
            job.doing = doing

    def stop_if_cancelled(self, db: Session) -> None:
        """The guard of a step that may be given up."""
        if self.lease.lock(db).cancel_requested:
            raise Cancelled

    def remember(self, **notes: Any) -> None:
        """Before acting, so that the worker that takes over knows what may have been done."""
        self.progress |= notes
        with self.edit() as (_, job):
            job.progress = dict(self.progress)

    @property
    def guest(self) -> Guest:
        if self.job.target_id is None:
            raise HostError("target_removed", "The target has been removed.")
        return Guest(self.job.target_id, self.lease.lock)

    def hypervisor(self) -> Hypervisor:
        with self.edit() as (db, job):
            return hypervisor_for(db, db.get_one(Host, job.host_id))

    def fresh_inventory(self) -> Inventory:
        inventory = self.hypervisor().inventory()
        with self.edit() as (db, job):
            store_inventory(db, db.get_one(Host, job.host_id).id, inventory)
        return inventory


def failure_of(error: Exception) -> Failure:
    """Raises again what is no failure of the job, and leads to another attempt."""
    if isinstance(error, LeaseLost | NotYet) or is_database_trouble(error):
        raise error
    if isinstance(error, HostError):
        return error.failure()
    if isinstance(error, Refusal):
        return Failure(code=error.code, message=error.cause, advice=error.advice)
    log.error("A job failed", exc_info=error)
    return internal_failure(error)
