"""The throughput that the load's console shows. It times the migrations, and is drawn while the run is live."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pmemdash.core.database import transaction
from pmemdash.runs.models import Run
from pmemdash.timelines.models import LiveRate


def store(db: Session, run: Run, values: list[float], seen_at: float) -> None:
    """They are a second apart, and the last was printed in the second before it was seen."""
    if not values:
        return
    previous = db.scalar(select(func.max(LiveRate.at)).where(LiveRate.run_id == run.id))
    last, step = seen_at, 1.0
    if previous is not None:
        last = max(min(previous + len(values), seen_at), seen_at - 1, previous + 0.001)
        step = min(step, (last - previous) / len(values))
    for ago, value in enumerate(reversed(values)):
        db.add(LiveRate(run_id=run.id, at=last - ago * step, value=value))


def first_at(run: Run) -> float | None:
    """The end of ramp-up, or up to a second later."""
    with transaction() as db:
        return db.scalar(select(func.min(LiveRate.at)).where(LiveRate.run_id == run.id))


def since(run: Run, moment: float) -> tuple[list[float], list[float]]:
    """Times and values."""
    with transaction() as db:
        wanted = select(LiveRate.at, LiveRate.value).where(LiveRate.run_id == run.id, LiveRate.at >= moment)
        rows = db.execute(wanted.order_by(LiveRate.at)).all()
    return [row.at for row in rows], [row.value for row in rows]
