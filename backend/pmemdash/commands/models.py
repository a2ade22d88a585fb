from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.database import Base, CreatedAt, Json, UuidKey


class CustomCommand(Base):
    """A workload that an admin defined."""

    __tablename__ = "custom_command"

    id: Mapped[UuidKey]
    name: Mapped[str] = mapped_column(unique=True)
    definition: Mapped[Json]
    created_at: Mapped[CreatedAt]
