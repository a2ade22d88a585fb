"""Add hypervisors and guests"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "instance",
        sa.Column("only_row", sa.Boolean(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("only_row", name=op.f("pk_instance")),
    )
    op.create_table(
        "vsphere_server",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("port", sa.Integer(), nullable=False),
        sa.Column("username", sa.Text(), nullable=False),
        sa.Column("sealed_credentials", sa.LargeBinary(), nullable=False),
        sa.Column("ca_certificate", sa.Text(), nullable=True),
        sa.Column("certificate", sa.Text(), nullable=True),
        sa.Column("offered_certificate", sa.Text(), nullable=True),
        sa.Column("report", postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), nullable=True),
        sa.Column("checked_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_vsphere_server")),
        sa.UniqueConstraint("name", name=op.f("uq_vsphere_server_name")),
    )
    op.add_column("host", sa.Column("vsphere_id", sa.Uuid(), nullable=True))
    op.add_column("host", sa.Column("vsphere_host", sa.Text(), nullable=True))
    op.add_column("host", sa.Column("bios_profile", sa.Text(), nullable=True))
    op.add_column(
        "host", sa.Column("guest_login", postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), nullable=True)
    )
    op.add_column("host", sa.Column("sealed_guest_credentials", sa.LargeBinary(), nullable=True))
    op.add_column(
        "host", sa.Column("inventory", postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), nullable=True)
    )
    op.create_index(op.f("ix_host_vsphere_id"), "host", ["vsphere_id"], unique=False)
    op.create_foreign_key(op.f("fk_host_vsphere_id"), "host", "vsphere_server", ["vsphere_id"], ["id"])
    op.add_column("job", sa.Column("target_id", sa.Uuid(), nullable=True))
    op.add_column("job", sa.Column("vsphere_id", sa.Uuid(), nullable=True))
    op.add_column("job", sa.Column("doing", sa.Text(), nullable=True))
    op.add_column("job", sa.Column("progress", postgresql.JSONB(none_as_null=True), nullable=True))
    op.add_column("job", sa.Column("cancel_requested", sa.Boolean(), server_default="false", nullable=False))
    op.alter_column("job", "host_id", existing_type=sa.UUID(), nullable=True)
    op.create_index(op.f("ix_job_target_id"), "job", ["target_id"], unique=False)
    op.create_index(op.f("ix_job_vsphere_id"), "job", ["vsphere_id"], unique=False)
    op.create_foreign_key(op.f("fk_job_target_id"), "job", "target", ["target_id"], ["id"], ondelete="SET NULL")
    op.create_foreign_key(
        op.f("fk_job_vsphere_id"), "job", "vsphere_server", ["vsphere_id"], ["id"], ondelete="CASCADE"
    )
    op.add_column("run", sa.Column("awaits_boot", sa.Boolean(), server_default="false", nullable=False))
    op.add_column(
        "run_target",
        sa.Column("host_environment", postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), nullable=True),
    )
    op.add_column(
        "run_target", sa.Column("on_host", postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), nullable=True)
    )
    op.add_column("target", sa.Column("system", sa.Text(), server_default="linux", nullable=False))
    op.add_column("target", sa.Column("vm_id", sa.Text(), nullable=True))
    op.add_column("target", sa.Column("ssh_id", sa.Uuid(), nullable=True))
    op.add_column("target", sa.Column("fixed_address", sa.Boolean(), server_default="false", nullable=False))
    op.add_column("target", sa.Column("created", sa.Boolean(), server_default="false", nullable=False))
    op.add_column("target", sa.Column("changes_allowed", sa.Boolean(), server_default="false", nullable=False))
    op.add_column("target", sa.Column("original_power", sa.Text(), nullable=True))
    op.add_column(
        "target", sa.Column("report", postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), nullable=True)
    )
    op.create_unique_constraint(op.f("uq_target_vm_id"), "target", ["vm_id"])
    op.create_foreign_key(op.f("fk_target_ssh_id"), "target", "ssh_endpoint", ["ssh_id"], ["id"])
    op.add_column(
        "volume", sa.Column("provision", postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), nullable=True)
    )
