import uuid
from datetime import datetime

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pmemdash.accounts.models import User
from pmemdash.core.database import Base, CreatedAt, UuidKey
from pmemdash.hosts.models import Machine


class Reservation(Base):
    """A span of time in which a machine starts only one person's runs, or in maintenance nobody's."""

    __tablename__ = "reservation"
    __table_args__ = (Index("ix_reservation_wake_at", "wake_at", postgresql_where=text("wake_at IS NOT NULL")),)

    id: Mapped[UuidKey]
    machine_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("machine.id"), index=True)
    kind: Mapped[str]  # reservation or maintenance
    user_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"))
    note: Mapped[str]
    starts_at: Mapped[datetime]
    ends_at: Mapped[datetime | None]  # only maintenance may have no end
    wake_at: Mapped[datetime | None]  # when the machine's waiting runs have to look again
    created_at: Mapped[CreatedAt]

    machine: Mapped[Machine] = relationship(lazy="joined", innerjoin=True)
    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)
