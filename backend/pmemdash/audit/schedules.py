"""What a schedule starts has no request behind it."""

from sqlalchemy.orm import Session

from pmemdash.accounts.models import User
from pmemdash.audit.models import AuditEntry
from pmemdash.audit.subjects import describe, lineage
from pmemdash.plans.models import Execution, Schedule


def record_firing(db: Session, schedule: Schedule, execution: Execution) -> None:
    subject = describe(db, execution)
    author = db.get(User, schedule.created_by_id) if schedule.created_by_id else None
    entry = AuditEntry(
        person="a schedule",
        action="fire_schedule",
        summary=f"started {subject.name} ({schedule.cron}{f', set up by {author.username}' if author else ''})",
        subject=subject.model_dump(mode="json"),
        changes=[],
        changes_left_out=0,
        concerns=sorted({schedule.id} | lineage(db, execution)),
    )
    db.add(entry)
