from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.database import Base, CreatedAt, Json, UuidKey


class VsphereServer(Base):
    """A vCenter, or an ESXi host that stands alone. It is registered once, and its hosts are picked from it."""

    __tablename__ = "vsphere_server"

    id: Mapped[UuidKey]
    name: Mapped[str] = mapped_column(unique=True)
    site: Mapped[str]
    address: Mapped[str]
    port: Mapped[int]
    username: Mapped[str]
    sealed_credentials: Mapped[bytes]
    ca_certificate: Mapped[str | None]  # PEM; with one, the server's name is checked too
    certificate: Mapped[str | None]  # PEM; the one that an admin confirmed
    offered_certificate: Mapped[str | None]  # seen, and waiting for an admin to confirm it
    report: Mapped[Json | None]  # VsphereReport, of the last check
    checked_at: Mapped[datetime | None]
    created_at: Mapped[CreatedAt]
