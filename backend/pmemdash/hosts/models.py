import uuid
from datetime import datetime

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pmemdash.core.database import Base, CreatedAt, Json, UuidKey
from pmemdash.vsphere.models import VsphereServer


class Machine(Base):
    """A physical machine. It runs one benchmark at a time, whichever of its hosts is booted."""

    __tablename__ = "machine"

    id: Mapped[UuidKey]
    name: Mapped[str] = mapped_column(unique=True)


class Hold(Base):
    """Who has a machine. The primary key is what keeps two runs apart."""

    __tablename__ = "hold"

    machine_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("machine.id"), primary_key=True)
    owner_kind: Mapped[str]  # run, job, plan or reservation
    owner_id: Mapped[uuid.UUID] = mapped_column(index=True)
    since: Mapped[CreatedAt]


class SshEndpoint(Base):
    """A way to log in to an SSH server, perhaps through another."""

    __tablename__ = "ssh_endpoint"

    id: Mapped[UuidKey]
    address: Mapped[str]
    port: Mapped[int]
    username: Mapped[str]
    auth: Mapped[str]  # key or password
    sealed_credentials: Mapped[bytes]
    sudo: Mapped[bool]
    host_key: Mapped[str | None]  # pinned: "TYPE BASE64"
    offered_host_key: Mapped[str | None]  # seen, and waiting for an admin to confirm it
    jump_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("ssh_endpoint.id"))

    jump: Mapped["SshEndpoint | None"] = relationship(
        remote_side="SshEndpoint.id", cascade="all, delete-orphan", single_parent=True, lazy="joined", join_depth=1
    )


class Host(Base):
    __tablename__ = "host"

    id: Mapped[UuidKey]
    name: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[str]  # the `platform` label of its runs
    machine_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("machine.id"), index=True)
    site: Mapped[str]
    ssh_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("ssh_endpoint.id"))  # optional on ESXi; not `local`
    vsphere_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("vsphere_server.id"), index=True)
    vsphere_host: Mapped[str | None]  # its name there
    bios_profile: Mapped[str | None]
    migration_address: Mapped[str | None]  # of a KVM host, as other hosts reach it; else its own host name
    guest_login: Mapped[Json | None]  # username, port, auth and sudo, for its VMs unless they have their own
    sealed_guest_credentials: Mapped[bytes | None]
    inventory: Mapped[Json | None]  # Inventory, as last seen
    report: Mapped[Json | None]  # of the last check
    checked_at: Mapped[datetime | None]
    created_at: Mapped[CreatedAt]

    machine: Mapped[Machine] = relationship(lazy="joined", innerjoin=True)
    ssh: Mapped[SshEndpoint | None] = relationship(cascade="all, delete-orphan", single_parent=True, lazy="selectin")
    vsphere: Mapped[VsphereServer | None] = relationship(lazy="selectin")
    targets: Mapped[list["Target"]] = relationship(
        back_populates="host", cascade="all, delete-orphan", order_by="Target.name"
    )


class Target(Base):
    """An OS that workloads run in: a native host itself, or a guest."""

    __tablename__ = "target"

    id: Mapped[UuidKey]
    name: Mapped[str] = mapped_column(unique=True)
    host_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("host.id"), index=True)
    work_dir: Mapped[str | None]  # for job files and output; null means a private folder in /var/tmp
    facts: Mapped[Json | None]  # TargetFacts, as last seen
    system: Mapped[str] = mapped_column(default="linux", server_default="linux")  # or windows

    # Only for a guest.
    vm_id: Mapped[str | None] = mapped_column(unique=True)
    ssh_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("ssh_endpoint.id"))  # no address until one is found
    fixed_address: Mapped[bool] = mapped_column(default=False, server_default="false")  # else the hypervisor's word
    created: Mapped[bool] = mapped_column(default=False, server_default="false")  # by pmemdash
    changes_allowed: Mapped[bool] = mapped_column(default=False, server_default="false")  # to a VM that existed
    original_power: Mapped[str | None]  # set before pmemdash first changes it, and cleared once it is put back
    report: Mapped[Json | None]  # of the last check

    host: Mapped[Host] = relationship(back_populates="targets", lazy="joined", innerjoin=True)
    ssh: Mapped[SshEndpoint | None] = relationship(cascade="all, delete-orphan", single_parent=True, lazy="selectin")
    volumes: Mapped[list["Volume"]] = relationship(
        back_populates="target", cascade="all, delete-orphan", order_by="Volume.name", lazy="selectin"
    )


class Volume(Base):
    """A directory or raw device that an admin allowed benchmarks to write."""

    __tablename__ = "volume"
    __table_args__ = (UniqueConstraint("target_id", "name"),)

    id: Mapped[UuidKey]
    target_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("target.id"))
    name: Mapped[str]
    kind: Mapped[str]  # directory or device
    path: Mapped[str]
    storage: Mapped[str]
    is_default: Mapped[bool]
    identity: Mapped[str | None]  # of a device, pinned when it was first checked
    facts: Mapped[Json | None]  # VolumeFacts, as last seen
    provision: Mapped[Json | None]  # Provision, if pmemdash gave the VM its device

    target: Mapped[Target] = relationship(back_populates="volumes")
