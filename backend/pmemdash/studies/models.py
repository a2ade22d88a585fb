from sqlalchemy import Index, text
from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.binned import Binnable
from pmemdash.core.database import Base, CreatedAt, UuidKey


class Study(Binnable, Base):
    __tablename__ = "study"
    __table_args__ = (Index("ix_study_name", "name", unique=True, postgresql_where=text("deleted_at IS NULL")),)

    id: Mapped[UuidKey]
    name: Mapped[str]  # free again once the study is in the bin
    notes: Mapped[str] = mapped_column(default="")
    citation: Mapped[str | None]  # set on a published study, which is read-only and has no runs
    created_at: Mapped[CreatedAt]
