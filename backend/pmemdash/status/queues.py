"""What waits in each queue. It is counted in PostgreSQL, since Redis holds only wake-ups, and some of them twice."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import case, func, or_, select, union_all
from sqlalchemy.orm import Session

from pmemdash.core.leases import from_now
from pmemdash.core.queue import INGEST_QUEUE, site_queue
from pmemdash.hosts.models import Host
from pmemdash.jobs.models import Job
from pmemdash.runs.models import Run
from pmemdash.status.attendance import site_of
from pmemdash.status.presence import queues_of
from pmemdash.status.schemas import ProcessOut, QueueStatus
from pmemdash.vsphere.models import VsphereServer

_TAKEN_WITHIN_S = 2  # a run at work is due for a moment before each look


class _Waiting(NamedTuple):
    rows: int = 0
    since: datetime | None = None
    overdue_since: datetime | None = None


def _waiting(db: Session, model: type[Run] | type[Job]) -> dict[str, _Waiting]:
    queued = model.status == "queued"
    unleased = or_(model.lease_until.is_(None), model.lease_until < from_now(0))
    overdue = (model.due_at < from_now(-_TAKEN_WITHIN_S)) & unleased
    since = case((queued, model.created_at), else_=model.due_at)
    query = select(model.queue, func.count(model.id), func.min(since), func.min(model.due_at).filter(overdue))
    rows = db.execute(query.where(model.due_at.is_not(None), queued | overdue).group_by(model.queue))
    return {queue: _Waiting(count, first, first_due) for queue, count, first, first_due in rows}


def show_queues(db: Session, processes: Sequence[ProcessOut], now: datetime) -> list[QueueStatus]:
    runs, jobs = _waiting(db, Run), _waiting(db, Job)
    hosts = Counter(map(site_queue, db.scalars(union_all(select(Host.site), select(VsphereServer.site)))))
    workers = Counter(queue for one in processes if one.alive for queue in queues_of(one.kind, one.sites))

    def age_s(*moments: datetime | None) -> float | None:
        return max((max((now - moment).total_seconds(), 0) for moment in moments if moment), default=None)

    def show(name: str, its_runs: _Waiting, its_jobs: _Waiting) -> QueueStatus:
        return QueueStatus(
            name=name,
            site=site_of(name),
            host_count=hosts[name],
            worker_count=workers[name],
            waiting_runs=its_runs.rows,
            waiting_jobs=its_jobs.rows,
            oldest_waiting_run_s=age_s(its_runs.since),
            overdue_s=age_s(its_runs.overdue_since, its_jobs.overdue_since),
        )

    names = sorted({INGEST_QUEUE, *runs, *jobs, *hosts, *workers})
    return [show(name, runs.get(name, _Waiting()), jobs.get(name, _Waiting())) for name in names]
