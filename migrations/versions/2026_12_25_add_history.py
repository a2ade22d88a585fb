"""add history"""

import uuid

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

from pmemdash.analysis.history.cases import case_of

revision = "0010"
down_revision = "0009"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "history_case",
        sa.Column("id", sa.Uuid(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("labels", postgresql.JSONB(), nullable=False),
        sa.Column("machine", sa.Text()),
        sa.Column("label_index", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("metrics", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("summary", postgresql.JSONB(none_as_null=True)),
        sa.Column("open_changes", sa.Integer(), nullable=False),
        sa.Column("rank", sa.Text(), nullable=False, unique=True),
    )
    op.create_index("ix_history_case_label_index", "history_case", ["label_index"], postgresql_using="gin")
    op.create_table(
        "change_point",
        sa.Column("id", sa.Uuid(), primary_key=True),
        sa.Column("number", sa.BigInteger(), sa.Identity(), nullable=False, unique=True),
        _case_column(),
        sa.Column("metric", sa.Text(), nullable=False),
        sa.Column("unit", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("part", postgresql.JSONB(), nullable=False),
        sa.Column("found_at", _TIME, server_default=sa.func.now(), nullable=False),
        sa.Column("detected", sa.Boolean(), nullable=False),
        sa.Column("watched", sa.Boolean(), nullable=False),
        sa.Column("at", _TIME, nullable=False),
        sa.Column("previous_at", _TIME, nullable=False),
        sa.Column("before", sa.Double(), nullable=False),
        sa.Column("after", sa.Double(), nullable=False),
        sa.Column("ratio", sa.Double()),
        sa.Column("low", sa.Double()),
        sa.Column("high", sa.Double()),
        sa.Column("environment", postgresql.JSONB(none_as_null=True), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text()),
        sa.Column("decided_by_id", sa.Uuid(), sa.ForeignKey("account.id", ondelete="SET NULL")),
        sa.Column("decided_at", _TIME),
    )
    op.create_index("ix_change_point_status_number", "change_point", ["status", "number"])
    op.create_table(
        "history_note",
        sa.Column("id", sa.Uuid(), primary_key=True),
        _case_column(),
        sa.Column("at", _TIME, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("created_by_id", sa.Uuid(), sa.ForeignKey("account.id", ondelete="SET NULL")),
        sa.Column("created_at", _TIME, server_default=sa.func.now(), nullable=False),
        sa.Column("edited_at", _TIME),
    )
    op.create_table(
        "history_touch",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("case_id", sa.Uuid(), nullable=False, index=True),
        sa.Column("batch", sa.Uuid(), nullable=False, index=True),
        sa.Column("sent_at", _TIME),
    )
    op.add_column("trial", sa.Column("case_id", sa.Uuid()))
    _place_trials()
    op.create_index("ix_trial_case_id", "trial", ["case_id"])


def _case_column() -> sa.Column[uuid.UUID]:
    return sa.Column(
        "case_id", sa.Uuid(), sa.ForeignKey("history_case.id", ondelete="CASCADE"), nullable=False, index=True
    )


def _place_trials() -> None:
    connection = op.get_bind()
    trials = connection.execute(sa.text("SELECT id, labels, case_keys, environment FROM trial")).all()
    if trials:
        placed = [{"id": trial_id, "case_id": case_of(*facts).id} for trial_id, *facts in trials]
        connection.execute(sa.text("UPDATE trial SET case_id = :case_id WHERE id = :id"), placed)
    op.execute(
        "INSERT INTO history_touch (case_id, batch) "
        "SELECT DISTINCT case_id, batch FROM trial JOIN run ON run.id = trial.run_id"
    )
