"""What a launch would have to wait for."""

import uuid

from sqlalchemy.orm import Session

from pmemdash.core.leases import now_of
from pmemdash.core.queue import site_queue
from pmemdash.runs import holds
from pmemdash.runs.orders import Order, length_of
from pmemdash.sharing.bars import first_bar, why_it_waits
from pmemdash.status.attendance import Attendance


def would_wait_for(db: Session, order: Order, user_id: uuid.UUID) -> str | None:
    lack = Attendance(db).lack_on(site_queue(order.target.host.site))
    return " ".join(filter(None, (lack, _in_the_way(db, order, user_id)))) or None


def _in_the_way(db: Session, order: Order, user_id: uuid.UUID) -> str | None:
    loads = order.servers + order.neighbours
    targets = [*order.idle, *(target for load in loads for target in (load.target, load.client) if target)]
    machine_ids = {target.host.machine_id for target in targets}
    machine_ids.update(order.itinerary.machine_ids if order.itinerary else ())
    length = length_of(order)
    if bar := first_bar(db, machine_ids, user_id, length["needs_s"]):
        return why_it_waits(bar, now_of(db))
    ahead = holds.count_in_line(db, machine_ids)
    queued = f"{ahead:,} earlier {'run is' if ahead == 1 else 'runs are'} queued." if ahead else None
    return " ".join(filter(None, (holds.holder_of(db, machine_ids), queued))) or None
