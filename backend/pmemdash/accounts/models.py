import uuid
from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Identity
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pmemdash.core.database import Base, CreatedAt, UuidKey


class User(Base):
    __tablename__ = "account"

    id: Mapped[UuidKey]
    username: Mapped[str] = mapped_column(unique=True)  # lower case
    password_hash: Mapped[str | None]  # null for the command line of `up`, which cannot sign in
    role: Mapped[str]
    created_at: Mapped[CreatedAt]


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

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class SetupLink(Base):
    """A one-time link that creates the first admin."""

    __tablename__ = "setup_link"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    expires_at: Mapped[datetime]
