"""Add the date that people give a run"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("run", sa.Column("user_measured_at", sa.DateTime(timezone=True), nullable=True))
