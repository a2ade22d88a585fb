"""add environments and acknowledgements"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("trial", sa.Column("environment", postgresql.JSONB(), server_default="{}", nullable=False))
    op.add_column("execution", sa.Column("queue_timeout_s", sa.Integer(), nullable=True))
    op.add_column("run", sa.Column("start_by", sa.DateTime(timezone=True), nullable=True))
    op.create_table(
        "acknowledgement",
        sa.Column("id", sa.Uuid(), primary_key=True),
        sa.Column("run_id", sa.Uuid(), sa.ForeignKey("run.id", ondelete="CASCADE"), index=True),
        sa.Column("study_id", sa.Uuid(), sa.ForeignKey("study.id", ondelete="CASCADE"), index=True),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("by", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False),
        sa.CheckConstraint("(run_id IS NULL) <> (study_id IS NULL)", name="one_subject"),
    )
