from importlib.metadata import version

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.core.leases import from_now, now_of
from pmemdash.core.queue import redis_answers
from pmemdash.notifications.models import Channel
from pmemdash.status.models import Process
from pmemdash.status.presence import FORGOTTEN_AFTER_S, is_alive
from pmemdash.status.problems import find_problems
from pmemdash.status.queues import show_queues
from pmemdash.status.schemas import ProcessOut, StatusOut


def report(db: Session) -> StatusOut:
    now = now_of(db)
    recent = select(*Process.__table__.columns, is_alive().label("alive")).where(
        Process.seen_at > from_now(-FORGOTTEN_AFTER_S)
    )
    in_order = recent.order_by(is_alive().desc(), Process.kind.desc(), Process.machine, Process.started_at)
    processes = ProcessOut.from_rows(db.execute(in_order))
    status = StatusOut(
        now=now,
        version=version("pmemdash"),
        problems=[],
        queues=show_queues(db, processes, now),
        processes=processes,
        redis_answers=redis_answers(),
    )
    status.problems = find_problems(status, has_channels=db.scalar(select(Channel.id).limit(1)) is not None)
    return status
