import uuid
from datetime import UTC, datetime

from sqlalchemy import BigInteger, ForeignKey, Identity, UniqueConstraint, true
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pmemdash.core.database import Base, CreatedAt, SerialKey, UuidKey

LOCAL_USERNAME = "command line"  # nobody can register this name, since it has a space


class User(Base):
    __tablename__ = "account"
    __table_args__ = (UniqueConstraint("sso_issuer", "sso_subject"),)

    id: Mapped[UuidKey]
    username: Mapped[str] = mapped_column(unique=True)  # lower case
    password_hash: Mapped[str | None]  # null with single sign-on, and for the command line of `up`
    role: Mapped[str]
    active: Mapped[bool] = mapped_column(default=True, server_default=true())
    sso_issuer: Mapped[str | None]
    sso_subject: Mapped[str | None]
    created_at: Mapped[CreatedAt]

    @property
    def has_password(self) -> bool:
        return self.password_hash is not None

    @property
    def single_sign_on(self) -> bool:
        return self.sso_subject is not None


class SignIn(Base):
    """A browser's cookie."""

    __tablename__ = "sign_in"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"), index=True)
    csrf_token: Mapped[str]
    expires_at: Mapped[datetime]

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class ApiToken(Base):
    __tablename__ = "api_token"

    id: Mapped[UuidKey]
    number: Mapped[int] = mapped_column(BigInteger, Identity(), unique=True)
    user_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    token_hash: Mapped[str] = mapped_column(unique=True)
    ending: Mapped[str]  # the last four characters, to tell tokens apart
    created_at: Mapped[CreatedAt]
    last_used_at: Mapped[datetime | None]
    scope: Mapped[str] = mapped_column(server_default="admin")  # a ceiling: the owner's role counts too
    expires_at: Mapped[datetime | None]

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= datetime.now(UTC)


class SetupLink(Base):
    """A one-time link that creates the first admin."""

    __tablename__ = "setup_link"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    expires_at: Mapped[datetime]


class Invitation(Base):
    """A one-time link that creates an account."""

    __tablename__ = "invitation"

    id: Mapped[UuidKey]
    number: Mapped[int] = mapped_column(BigInteger, Identity(), unique=True)
    token_hash: Mapped[str] = mapped_column(unique=True)
    role: Mapped[str]
    note: Mapped[str | None]
    created_by_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"), index=True)
    created_at: Mapped[CreatedAt]
    expires_at: Mapped[datetime]

    created_by: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class ResetLink(Base):
    """A one-time link that sets a person's password."""

    __tablename__ = "reset_link"

    user_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"), primary_key=True)
    token_hash: Mapped[str] = mapped_column(unique=True)
    created_by_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"), index=True)
    expires_at: Mapped[datetime]


class PasswordAttempt(Base):
    """A recent try at a password that was wrong, or is still being checked."""

    __tablename__ = "password_attempt"

    id: Mapped[SerialKey]
    name_hash: Mapped[str] = mapped_column(index=True)  # people type passwords into the name's field
    address: Mapped[str] = mapped_column(index=True)
    created_at: Mapped[CreatedAt]
