import uuid
from datetime import datetime

from sqlalchemy import ForeignKey, func
from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.database import Base


class KeyedRequest(Base):
    """A request that came with an Idempotency-Key, and what it was answered."""

    __tablename__ = "keyed_request"

    user_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    fingerprint: Mapped[str]  # a hash of the route and of what was asked
    answer: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now(), index=True)
