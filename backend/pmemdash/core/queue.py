"""Wakes workers by task name. A message carries an id and nothing else: the row is the record of intent."""

import logging
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from urllib.parse import parse_qs, urlsplit

from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError
from sqlalchemy import event
from sqlalchemy.orm import Session

from pmemdash.core.logs import in_this_context
from pmemdash.core.settings import get_settings

log = logging.getLogger(__name__)

ADVANCE_RUN = "runs.advance"
ADVANCE_PLAN = "plans.advance"
FIRE_SCHEDULE = "schedules.fire"
EXECUTE_JOB = "jobs.execute"
DETECT_CHANGES = "history.detect"
SEND_NOTIFICATION = "notifications.send"
INGEST_QUEUE = "ingest"
DEFAULT_SITE = "default"
LOCAL_SITE = "local"
BROKER_ERRORS = (OperationalError, RedisError, OSError)
_SEND_WAIT_S = 1
_sending: dict[threading.Thread, float] = {}  # since when each has been at its current message
# A worker would wait for ever on a connection that a firewall has forgotten.
_KEEPALIVE = {socket.TCP_KEEPIDLE: 10, socket.TCP_KEEPINTVL: 3, socket.TCP_KEEPCNT: 3}


def site_queue(site: str) -> str:
    return f"site.{site}"


@dataclass(frozen=True)
class WakeUp:
    task: str
    queue: str
    id: uuid.UUID
    delay_s: float = 0


_kept: ContextVar[tuple[WakeUp, threading.Event] | None] = ContextVar("kept", default=None)


@contextmanager
def keeping(wake_up: WakeUp) -> Iterator[threading.Event]:
    """Within the block, that wake-up sets the event in place of being sent, so that the caller can act on it itself."""
    came = threading.Event()
    token = _kept.set((wake_up, came))
    try:
        yield came
    finally:
        _kept.reset(token)


def _verifying(url: str) -> str:
    """Given a plain `rediss://`, Celery would accept any certificate."""
    parts = urlsplit(url)
    if parts.scheme != "rediss" or "ssl_cert_reqs" in parse_qs(parts.query):
        return url
    return parts._replace(query="&".join(filter(None, (parts.query, "ssl_cert_reqs=required")))).geturl()


@cache
def get_celery() -> Celery:
    app = Celery("pmemdash", broker=_verifying(get_settings().redis_url.get_secret_value()))
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        # With late acknowledgement or prefetching, Redis delivers a slow task again and again.
        task_acks_late=False,
        worker_disable_prefetch=True,
        worker_prefetch_multiplier=1,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={
            "ack_emulation": False,  # the scheduler makes up for whatever a worker took and dropped
            "socket_timeout": 5,
            "socket_connect_timeout": 2,
            "max_retries": 0,
            "socket_keepalive": True,
            "socket_keepalive_options": _KEEPALIVE,
        },
    )
    return app


def send(wake_ups: list[WakeUp]) -> None:
    """Publish, and never fail: the scheduler sends again whatever stays due.

    A Redis that hangs costs the first caller a second, and the others nothing for as long as that message is stuck.
    """
    stuck_before = time.monotonic() - _SEND_WAIT_S
    if any(since < stuck_before and thread.is_alive() for thread, since in _sending.copy().items()):
        return
    sender = threading.Thread(target=in_this_context(lambda: _publish(wake_ups)), daemon=True)
    sender.start()
    sender.join(_SEND_WAIT_S)


def _publish(wake_ups: list[WakeUp]) -> None:
    try:
        for wake_up in wake_ups:
            _sending[threading.current_thread()] = time.monotonic()
            get_celery().send_task(
                wake_up.task, args=[str(wake_up.id)], queue=wake_up.queue, countdown=wake_up.delay_s or None
            )
    except BROKER_ERRORS as error:
        log.warning("Redis did not take a wake-up, so the scheduler will repeat it: %s", error)
    finally:
        _sending.pop(threading.current_thread(), None)


def enqueue_after_commit(db: Session, wake_up: WakeUp) -> None:
    """Hold a message until the transaction commits, and drop it on rollback."""
    db.info.setdefault("wake_ups", []).append(wake_up)


@event.listens_for(Session, "after_commit")
def _send_held(db: Session) -> None:
    if db.in_nested_transaction():
        return
    held = db.info.pop("wake_ups", [])
    if (kept := _kept.get()) and kept[0] in held:
        held.remove(kept[0])
        kept[1].set()
    if held:
        send(held)


@event.listens_for(Session, "after_rollback")
def _drop_held(db: Session) -> None:
    if not db.in_nested_transaction():
        db.info.pop("wake_ups", None)


def redis_answers() -> bool:
    try:
        with get_celery().connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except BROKER_ERRORS:
        return False
    return True


def a_worker_answers(timeout_s: float = 2) -> bool:
    """Raises one of BROKER_ERRORS when Redis itself does not answer."""
    with get_celery().connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
        return bool(get_celery().control.ping(timeout=timeout_s, limit=1, connection=connection))
