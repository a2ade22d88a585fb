import uuid

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pmemdash.accounts.models import User
from pmemdash.core.database import Base, CreatedAt, Json, UuidKey


class SavedFilter(Base):
    __tablename__ = "saved_filter"
    __table_args__ = (UniqueConstraint("owner_id", "name"),)

    id: Mapped[UuidKey]
    owner_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"))
    name: Mapped[str]
    filter: Mapped[Json]  # RunFilter, with studies by id, so that it survives their renaming
    shared: Mapped[bool]
    created_at: Mapped[CreatedAt]

    owner: Mapped[User] = relationship(lazy="joined", innerjoin=True)
