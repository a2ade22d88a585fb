"""Runs a Celery worker in this process."""

from typing import Any

# Celery would import these at its start. Here, workers that are forked from one process share them.
import celery.apps.worker
import celery.bin.celery
import celery.worker.components
import celery.worker.consumer  # noqa: F401
import kombu.transport.redis
from celery import bootsteps
from celery.signals import setup_logging, worker_process_init

from pmemdash.core.database import get_engine
from pmemdash.core.queue import get_celery
from pmemdash.status.presence import REPORT_EVERY_S, Introduction, queues_of
from pmemdash_workers.pool import SeatedPool
from pmemdash_workers.pulse import beat
from pmemdash_workers.reporting import Reporter
from pmemdash_workers.tasks import register_tasks


def _reporting(who: Introduction) -> type[bootsteps.StartStopStep]:
    reporter = Reporter(who)

    def report() -> None:
        beat(who.kind)
        reporter.present()

    class Reporting(bootsteps.StartStopStep):
        """Celery starts and stops it with the consumer of tasks, also when Redis goes and comes back."""

        requires = ("celery.worker.consumer.tasks:Tasks",)
        ticking: Any = None

        def start(self, parent: Any) -> None:
            report()
            self.ticking = parent.timer.call_repeatedly(REPORT_EVERY_S, report)

        def stop(self, parent: Any) -> None:
            if self.ticking:
                self.ticking.cancel()
                self.ticking = None
                reporter.absent()

        shutdown = stop

    return Reporting


def serve(kind: str, sites: list[str], pool: str, concurrency: int) -> None:
    who = Introduction(kind, sites, concurrency)
    app = get_celery()
    register_tasks(app)
    # When Redis goes, kombu would put delayed messages back through the closed connection, and the worker would die.
    kombu.transport.redis.Channel.do_restore = False
    app.conf.worker_pool = SeatedPool if pool == "threads" else pool
    setup_logging.connect(lambda **_: None, weak=False)  # with a receiver, Celery leaves logging as it is
    app.steps["consumer"].add(_reporting(who))
    # A child that replaces a dead one must not share the connection on which its parent reports.
    worker_process_init.connect(lambda **_: get_engine().dispose(close=False), weak=False)
    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--queues={','.join(queues_of(kind, sites))}",
            f"--concurrency={concurrency}",
            f"--hostname={kind}.{who.pid}@{who.machine}",
            "--heartbeat-interval=5",
            "--without-gossip",
            "--without-mingle",
        ]
    )
