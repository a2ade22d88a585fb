"""Sends what is in the outbox, beside the worker's pool, so that a server that hangs takes no thread from a run.

Each attempt is a short-lived child. That gives it a deadline that a trickling answer cannot stretch, and keeps
Apprise, and its log, out of the worker.
"""

import json
import logging
import os
import subprocess
import sys
import threading
import uuid
from dataclasses import asdict

from sqlalchemy import delete, select

from pmemdash.core.database import transaction
from pmemdash.core.errors import AppError
from pmemdash.core.leases import MAX_CRASHES, from_now, release
from pmemdash.core.logs import in_this_context
from pmemdash.core.secrets import unseal
from pmemdash.notifications.message import Message
from pmemdash.notifications.models import Channel, Notification
from pmemdash.notifications.wording import word
from pmemdash_workers.leasing import leased

log = logging.getLogger(__name__)

DEADLINE_S = 30
BACK_OFF_S = (10, 60, 300, 1800, 7200, 21600)
_KEPT_S = 30 * 86400
_MOST_AT_ONCE = 4

_lock = threading.Lock()
_busy: set[uuid.UUID] = set()  # channels


def start_delivery(message_id: uuid.UUID, queue: str) -> threading.Thread | None:
    """One at a time for each channel. A message that finds no room stays due, so the scheduler offers it again."""
    with transaction() as db:
        channel_id = db.scalar(select(Notification.channel_id).where(Notification.id == message_id))
    with _lock:
        if channel_id is None or channel_id in _busy or len(_busy) >= _MOST_AT_ONCE:
            return None
        _busy.add(channel_id)

    def work() -> None:
        try:
            deliver(message_id, queue)
        except Exception:  # its lease runs out, and it is tried again
            log.exception("The notification %s could not be sent", message_id)
        finally:
            _busy.discard(channel_id)

    thread = threading.Thread(target=in_this_context(work), daemon=True)
    thread.start()
    return thread


def deliver(message_id: uuid.UUID, queue: str) -> None:
    with leased(Notification, message_id, queue) as lease:
        if lease is None:
            return
        with transaction() as db:
            row = lease.lock(db)
            crashed = row.crashes >= MAX_CRASHES
            message = None if crashed else word(db, row)
            if message is None:
                row.status = "failed" if crashed else "dropped"
                if crashed:
                    row.error, row.tried_at = "pmemdash hit an error of its own. See the worker's log.", from_now(0)
                release(db, row, again_in_s=None)
                return
            sealed = db.get_one(Channel, row.channel_id).sealed_address
        error = _attempt(sealed, message)
        with transaction() as db:
            row = lease.lock(db)
            again = error is not None and row.event != "test" and row.attempt <= len(BACK_OFF_S)
            row.status = "retrying" if again else "failed" if error else "sent"
            row.title, row.error, row.tried_at = message.title, error, from_now(0)
            release(db, row, again_in_s=None)
            if again:  # with no delayed message, which Redis would deliver anew every hour
                row.due_at, row.resent_at = from_now(BACK_OFF_S[row.attempt - 1]), None
            old = Notification.created_at < from_now(-_KEPT_S), Notification.status.in_(("sent", "failed", "dropped"))
            db.execute(
                delete(Notification).where(Notification.channel_id == row.channel_id, Notification.id != row.id, *old)
            )


def _attempt(sealed_address: bytes, message: Message) -> str | None:
    try:
        done = subprocess.run(
            [sys.executable, "-m", f"{__package__}.sending"],
            input=json.dumps(unseal(sealed_address) | {"message": asdict(message)}),
            env={name: value for name, value in os.environ.items() if not name.startswith("PMEMDASH_")},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a traceback may quote the address
            text=True,
            timeout=DEADLINE_S,
            check=True,
        )
    except AppError as error:
        return error.detail
    except subprocess.TimeoutExpired:
        return f"The server had not answered after {DEADLINE_S} s."
    except subprocess.CalledProcessError as error:
        return f"The program that sends it ended with status {error.returncode}."
    cause: str | None = json.loads(done.stdout)["error"]
    return cause
