"""The Celery tasks. A message only says which row to look at."""

import os
import uuid
from typing import Any

from celery import Celery, Task
from celery.exceptions import Ignore
from celery.worker import state

from pmemdash.core.logs import working_on
from pmemdash.core.queue import (
    ADVANCE_PLAN,
    ADVANCE_RUN,
    DETECT_CHANGES,
    EXECUTE_JOB,
    FIRE_SCHEDULE,
    SEND_NOTIFICATION,
    WakeUp,
    keeping,
    send,
)
from pmemdash.history.detection import detect_in_batch
from pmemdash_workers import plans
from pmemdash_workers.jobs.execution import execute
from pmemdash_workers.notifying.delivery import start_delivery
from pmemdash_workers.revision_guard import stop_on_other_schema
from pmemdash_workers.runs import machine


def _queue(task: "Task[Any, Any]") -> str:
    return str((task.request.delivery_info or {})["routing_key"])


def _is_due_after_a_step(wake_up: WakeUp) -> bool:
    with keeping(wake_up) as due:
        machine.advance(wake_up.id, wake_up.queue)
    return due.is_set()


def register_tasks(app: Celery) -> None:
    main_pid = os.getpid()

    def check_schema(*_: object) -> None:
        if stop_on_other_schema(main_pid):
            raise Ignore  # the row stays due

    app.conf.task_annotations = {"*": {"before_start": check_schema}}

    @app.task(name=ADVANCE_RUN, bind=True)
    def advance_run(task: "Task[Any, Any]", run_id: str) -> None:
        """Goes on until the run has to wait. Sent to the back of the queue at each step, no run would start early."""
        wake_up = WakeUp(ADVANCE_RUN, _queue(task), uuid.UUID(run_id))
        with working_on(run_id=run_id):
            while _is_due_after_a_step(wake_up):
                if state.should_stop is not None or stop_on_other_schema(main_pid):
                    send([wake_up])
                    return

    @app.task(name=EXECUTE_JOB, bind=True)
    def execute_job(task: "Task[Any, Any]", job_id: str) -> None:
        with working_on(job_id=job_id):
            execute(uuid.UUID(job_id), _queue(task))

    @app.task(name=ADVANCE_PLAN, bind=True)
    def advance_plan(task: "Task[Any, Any]", execution_id: str) -> None:
        with working_on(execution_id=execution_id):
            plans.advance_plan(uuid.UUID(execution_id), _queue(task))

    @app.task(name=SEND_NOTIFICATION, bind=True)
    def send_notification(task: "Task[Any, Any]", message_id: str) -> None:
        with working_on(notification_id=message_id):
            start_delivery(uuid.UUID(message_id), _queue(task))

    @app.task(name=DETECT_CHANGES)
    def detect_changes(batch: str) -> None:
        with working_on(batch=batch):
            detect_in_batch(uuid.UUID(batch))

    @app.task(name=FIRE_SCHEDULE, bind=True)
    def fire_schedule(task: "Task[Any, Any]", schedule_id: str) -> None:
        with working_on(schedule_id=schedule_id):
            plans.fire_schedule(uuid.UUID(schedule_id), _queue(task))
