"""Sends again the wake-ups that were lost, and those of steps whose worker died. Two schedulers do no harm."""

import logging
import os
import signal
import threading
import time

from sqlalchemy.exc import SQLAlchemyError

from pmemdash.bin.purging import purge_expired
from pmemdash.core.database import transaction
from pmemdash.core.leases import wake_overdue
from pmemdash.history.waking import wake_detection
from pmemdash.notifications.announcing import announce
from pmemdash.notifications.models import Notification
from pmemdash.plans.deadlines import fail_late_checks
from pmemdash.plans.waking import wake_plans
from pmemdash.runs.data_set_expiry import discard_unwanted
from pmemdash.runs.deadlines import fail_late_runs
from pmemdash.sharing.waking import wake_reserved
from pmemdash.status.presence import REPORT_EVERY_S, Introduction
from pmemdash.tables import jobs, plans, runs
from pmemdash_workers.pulse import beat
from pmemdash_workers.reporting import Reporter
from pmemdash_workers.revision_guard import stop_on_other_schema

log = logging.getLogger(__name__)
_PERIOD_S = 1
_PURGE_PERIOD_S = 60


def sweep() -> int:
    with transaction() as db:
        fail_late_runs(db)
        fail_late_checks(db)
        wake_reserved(db)
    with transaction() as db:
        discard_unwanted(db)
        wake_plans(db)
        wake_detection(db)
        resent = sum(wake_overdue(db, table) for table in (runs.Run, jobs.Job, plans.Execution, plans.Schedule))
    with transaction() as db:  # last and apart, so that no trouble with it can hold up a run
        announce(db)
        return resent + wake_overdue(db, Notification)


def run_scheduler() -> None:
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    reporter = Reporter(Introduction("scheduler"))
    reporter.present()
    purge_at, report_at = 0.0, time.monotonic() + REPORT_EVERY_S
    while not stopping.wait(_PERIOD_S) and not stop_on_other_schema(os.getpid()):
        try:
            if resent := sweep():
                log.info("Sent %d overdue wake-ups", resent)
            beat("scheduler")
            if time.monotonic() >= report_at:
                reporter.present()
                report_at = time.monotonic() + REPORT_EVERY_S
            if time.monotonic() >= purge_at and not purge_expired():
                purge_at = time.monotonic() + _PURGE_PERIOD_S
        except SQLAlchemyError as error:
            log.warning("The database did not answer: %s", error)
    reporter.absent()
