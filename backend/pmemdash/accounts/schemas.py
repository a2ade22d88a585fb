import uuid
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, SecretStr, StringConstraints

from pmemdash.accounts.roles import Role, TokenScope
from pmemdash.core.schemas import Input, Line, Output, examples

MIN_PASSWORD_LENGTH = 10
Username = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1, max_length=200, pattern=r"^[\w.@+-]+$")
]


def _long_enough(password: SecretStr) -> SecretStr:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise ValueError(f"use at least {MIN_PASSWORD_LENGTH} characters")
    return password


NewPassword = Annotated[SecretStr, Field(max_length=1000), AfterValidator(_long_enough)]
LinkToken = Annotated[SecretStr, Field(max_length=200, description="From the one-time link, after `#token=`.")]


class UserOut(Output):
    id: uuid.UUID
    username: str
    role: Role


class OwnUser(UserOut):
    has_password: bool = Field(description="False with single sign-on.")


class AuthState(Output):
    user: OwnUser | None = Field(description="Null when nobody is signed in.")
    csrf_token: str | None = Field(description="A browser sends it as X-CSRF-Token with every request but GET.")
    needs_setup: bool = Field(description="True until the first admin exists.")


class SignInIn(Input):
    model_config = examples({"username": "admin", "password": "a long password"})

    username: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, max_length=200)]
    password: SecretStr = Field(max_length=1000)


class SetupIn(Input):
    model_config = examples({"token": "TOKEN", "username": "admin", "password": "a long password"})

    token: LinkToken
    username: Username = Field(description="Letters, digits and . _ @ + -; a mail address will do.")
    password: NewPassword


class JoinIn(SetupIn):
    model_config = examples({"token": "TOKEN", "username": "tester", "password": "a long password"})


class ResetIn(Input):
    model_config = examples({"token": "TOKEN", "password": "a long password"})

    token: LinkToken
    password: NewPassword


class LinkIn(Input):
    model_config = examples({"token": "TOKEN"})

    token: LinkToken


class LinkOut(Output):
    kind: Literal["invitation", "reset"]
    role: Role
    username: str | None = Field(description="Whose password it sets. Null for an invitation.")


class PasswordChange(Input):
    model_config = examples({"current_password": "a long password", "new_password": "another long password"})

    current_password: SecretStr = Field(max_length=1000)
    new_password: NewPassword


class TokenIn(Input):
    model_config = examples({"name": "nightly CI", "scope": "write", "expires_in_days": 90})

    name: Line
    scope: TokenScope | None = Field(
        None, description="read acts as a viewer at most, and write as a member. Unless given, all that you may do now."
    )
    expires_in_days: int | None = Field(
        None, ge=1, le=3650, description="Unless given, it lasts as long as the token that asks, or else for ever."
    )


class TokenOut(Output):
    id: uuid.UUID
    name: str
    ending: str
    user: UserOut
    scope: TokenScope
    created_at: datetime
    last_used_at: datetime | None
    expires_at: datetime | None
    expired: bool


class NewToken(TokenOut):
    token: str = Field(description="Shown this once. Only its hash is stored.")
