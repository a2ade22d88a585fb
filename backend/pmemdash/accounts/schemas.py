import uuid
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, SecretStr, StringConstraints

from pmemdash.core.schemas import Input, Line, Output

MIN_PASSWORD_LENGTH = 10
Role = Literal["viewer", "member", "admin"]
Username = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1, max_length=200, pattern=r"^[\w.@+-]+$")
]


def _long_enough(password: SecretStr) -> SecretStr:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise ValueError(f"use at least {MIN_PASSWORD_LENGTH} characters")
    return password


class UserOut(Output):
    id: uuid.UUID
    username: str
    role: Role


class AuthState(Output):
    user: UserOut | None = Field(description="Null when nobody is signed in.")
    csrf_token: str | None = Field(description="A browser sends it as X-CSRF-Token with every request but GET.")
    needs_setup: bool = Field(description="True until the first admin exists.")


class SignInIn(Input):
    username: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, max_length=200)]
    password: SecretStr = Field(max_length=1000)


class SetupIn(Input):
    token: SecretStr = Field(max_length=200, description="From the one-time link.")
    username: Username = Field(description="Letters, digits and . _ @ + -; a mail address will do.")
    password: Annotated[SecretStr, AfterValidator(_long_enough)] = Field(max_length=1000)


class TokenIn(Input):
    name: Line


class TokenOut(Output):
    id: uuid.UUID
    name: str
    ending: str
    created_at: datetime
    last_used_at: datetime | None


class NewToken(TokenOut):
    token: str = Field(description="Shown this once. Only its hash is stored.")
