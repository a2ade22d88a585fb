import uuid

from sqlalchemy import CheckConstraint, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.database import Base, CreatedAt, UuidKey


class Acknowledgement(Base):
    """Someone's reason to accept a finding of a run, or of a study's comparisons.

    It names the finding by its code and its evidence, so it outlives parsing again and lapses with other evidence.
    """

    __tablename__ = "acknowledgement"
    __table_args__ = (CheckConstraint("(run_id IS NULL) <> (study_id IS NULL)", name="one_subject"),)

    id: Mapped[UuidKey]
    run_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("run.id", ondelete="CASCADE"), index=True)
    study_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("study.id", ondelete="CASCADE"), index=True)
    code: Mapped[str]
    message: Mapped[str]
    reason: Mapped[str]
    by: Mapped[str]  # a name, which outlives the account
    at: Mapped[CreatedAt]
