"""This installation's id. It marks what pmemdash creates on hosts, so that two can share a lab."""

import secrets

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Mapped, Session, mapped_column

from pmemdash.core.database import Base


class Instance(Base):
    __tablename__ = "instance"

    only_row: Mapped[bool] = mapped_column(primary_key=True)
    id: Mapped[str]


def instance_id(db: Session) -> str:
    """Made on first use, so call it where the transaction may write."""
    if db.scalar(select(Instance.id)) is None:
        db.execute(insert(Instance).values(only_row=True, id=secrets.token_hex(8)).on_conflict_do_nothing())
    return db.scalars(select(Instance.id)).one()
