import uuid

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.database import Base, CreatedAt, UuidKey


class Database(Base):
    """A database server that runs on a target already, and that an admin allowed benchmarks to use."""

    __tablename__ = "database"
    __table_args__ = (UniqueConstraint("target_id", "name"),)

    id: Mapped[UuidKey]
    target_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("target.id", ondelete="CASCADE"))
    name: Mapped[str]
    dbms: Mapped[str]
    address: Mapped[str | None]  # null means the target's own
    port: Mapped[int]
    username: Mapped[str]
    database: Mapped[str | None]
    admin_username: Mapped[str | None]
    sealed_credentials: Mapped[bytes | None]  # password and admin_password
    volumes: Mapped[dict[str, str]] = mapped_column(default=dict)  # the name of the volume that holds each role
    config: Mapped[str | None]  # the label of its set-up
    created_at: Mapped[CreatedAt]
