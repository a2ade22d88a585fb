"""add environments and acknowledgements"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("trial", sa.Column("environment", postgresql.JSONB(), server_default="{}", nullable=False))
    op.add_column("run", sa.Column("start_by", sa.DateTime(timezone=True), nullable=True))
