"""Add the length of a recording, to tell its fullest copy"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("trial", sa.Column("sample_count", sa.Integer(), server_default="0", nullable=False))
