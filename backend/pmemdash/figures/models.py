import uuid

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.comments.models import Comment, comment_count
from pmemdash.core.database import Base, CreatedAt, Json, UuidKey


class Figure(Base):
    """A saved view of a study. It holds the question, so it follows the study's runs."""

    __tablename__ = "figure"

    id: Mapped[UuidKey] = mapped_column()
    comment_count: Mapped[int] = comment_count(Comment.figure_id == id)
    study_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("study.id", ondelete="CASCADE"), index=True)
    position: Mapped[int]
    title: Mapped[str]
    caption: Mapped[str] = mapped_column(default="")
    spec: Mapped[Json]  # a FigureSpec
    pinned: Mapped[bool] = mapped_column(default=False)  # on everyone's home page
    plan_key: Mapped[str | None]  # its title in the plan that made it
    published: Mapped[list[str]] = mapped_column(default=list, server_default="{}")  # each is STUDY/FIGURE
    created_at: Mapped[CreatedAt]
