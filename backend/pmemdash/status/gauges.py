"""The state of the whole service, for Prometheus. Every API process gives the same figures."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import get_args

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pmemdash.hosts.models import Hold
from pmemdash.notifications.models import Notification
from pmemdash.runs.models import Run
from pmemdash.runs.steps import Status
from pmemdash.status.schemas import ProcessKind
from pmemdash.status.service import report


def _one(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"pmemdash_{name}", meaning, value)


def _by(label: str, name: str, meaning: str, values: Mapping[str, float], always: Iterable[str] = ()) -> Metric:
    """The values in `always` are 0 rather than absent, so that a rule can compare them."""
    family = GaugeMetricFamily(f"pmemdash_{name}", meaning, labels=[label])
    for key, value in {**dict.fromkeys(always, 0), **values}.items():
        family.add_metric([key], value)
    return family


_OF_QUEUES = {
    "worker_count": ("queue_workers", "Workers that consume the queue."),
    "waiting_runs": ("queue_waiting_runs", "Runs that wait for a machine or a worker."),
    "waiting_jobs": ("queue_waiting_jobs", "Jobs that wait for a machine or a worker."),
    "oldest_waiting_run_s": ("queue_oldest_waiting_run_seconds", "The longest wait of a run; 0 if none waits."),
    "overdue_s": ("queue_overdue_seconds", "The longest that a due step has waited for a worker."),
}


class Gauges(Collector):
    def __init__(self, db: Session) -> None:
        self._db = db

    def collect(self) -> Iterable[Metric]:
        db, status = self._db, report(self._db)
        runs = dict(db.execute(select(Run.status, func.count()).group_by(Run.status)).all())
        yield _by("status", "runs", "Runs, without those in the bin.", runs, get_args(Status))
        for field, (name, meaning) in _OF_QUEUES.items():
            yield _by("queue", name, meaning, {queue.name: getattr(queue, field) or 0 for queue in status.queues})
        alive = Counter[str](one.kind for one in status.processes if one.alive)
        yield _by("kind", "processes", "Workers and schedulers that are alive.", alive, get_args(ProcessKind))
        problems = Counter[str](one.severity for one in status.problems)
        yield _by("severity", "problems", "Problems on the status page.", problems, ("error", "warning"))
        yield _one("redis_up", "1 if Redis answers.", status.redis_answers)
        yield _one(
            "holds", "Machines that a run or a job holds.", db.scalars(select(func.count(Hold.machine_id))).one()
        )
        troubled = ("retrying", "failed")
        undelivered = select(Notification.status, func.count()).where(Notification.status.in_(troubled))
        failures = dict(db.execute(undelivered.group_by(Notification.status)).all())
        yield _by("status", "notification_failures", "Messages whose last attempt failed.", failures, troubled)
        size = db.scalars(select(func.pg_database_size(func.current_database()))).one()
        yield _one("database_size_bytes", "The database on disk, raw files included.", size)
