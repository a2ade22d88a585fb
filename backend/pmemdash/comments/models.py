import uuid
from datetime import datetime

from sqlalchemy import CheckConstraint, ForeignKey, SQLColumnExpression, func, select
from sqlalchemy.orm import Mapped, MappedSQLExpression, column_property, mapped_column, relationship

from pmemdash.accounts.models import User
from pmemdash.core.database import Base, CreatedAt, UuidKey


class Comment(Base):
    """What someone said about a run, a saved figure or a change point."""

    __tablename__ = "comment"
    __table_args__ = (CheckConstraint("num_nonnulls(run_id, figure_id, change_point_id) = 1", name="one_subject"),)

    id: Mapped[UuidKey]
    run_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("run.id", ondelete="CASCADE"), index=True)
    figure_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("figure.id", ondelete="CASCADE"), index=True)
    change_point_id: Mapped[uuid.UUID | None] = mapped_column(
        ForeignKey("change_point.id", ondelete="CASCADE"), index=True
    )
    text: Mapped[str]  # Markdown
    created_by_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"))
    created_at: Mapped[CreatedAt]
    edited_at: Mapped[datetime | None]

    created_by: Mapped[User | None] = relationship(lazy="joined")


def comment_count(of_it: SQLColumnExpression[bool]) -> MappedSQLExpression[int]:
    """An attribute of a subject that comes with its row, so that a list needs no further query."""
    counted = select(func.count(Comment.id)).where(of_it).correlate_except(Comment)
    return column_property(counted.scalar_subquery(), expire_on_flush=False)
