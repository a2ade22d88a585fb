from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.database import Base, CreatedAt, UuidKey


class Study(Base):
    __tablename__ = "study"

    id: Mapped[UuidKey]
    name: Mapped[str] = mapped_column(unique=True)
    notes: Mapped[str] = mapped_column(default="")
    citation: Mapped[str | None]  # set on a published study, which is read-only and has no runs
    created_at: Mapped[CreatedAt]
