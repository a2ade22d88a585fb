"""SSH logins and host keys, as the API takes and shows them."""

from typing import Annotated, Literal, Self

from pydantic import Field, SecretStr, StringConstraints, model_validator

from pmemdash.core.schemas import Input, Line, Output, examples

Hop = Literal["jump", "host"]
Address = Annotated[str, StringConstraints(strip_whitespace=True, max_length=253, pattern=r"^[\w.:%-]+$")]


class AccountIn(Input):
    port: int = Field(22, ge=1, le=65535)
    username: Line
    private_key: SecretStr | None = Field(None, max_length=20000, description="The key file's text.")
    passphrase: SecretStr | None = Field(None, max_length=1000)
    password: SecretStr | None = Field(None, max_length=1000)

    @model_validator(mode="after")
    def _one_way_in(self) -> Self:
        if self.private_key and self.password:
            raise ValueError("give a private key or a password, not both")
        return self


class LoginIn(AccountIn):
    """An SSH login. When a host is edited, leave the credentials out to keep the stored ones."""

    address: Address = Field(description="A host name or an IP address.")


class GuestLoginIn(AccountIn):
    """An SSH login without an address. In an edit, leave the credentials out to keep the stored ones."""

    sudo: bool = Field(False, description="Run every command as root through sudo.")
    sudo_password: SecretStr | None = Field(
        None, max_length=1000, description="If sudo asks for one, and it is not the login's password."
    )


class SshIn(LoginIn, GuestLoginIn):
    """An SSH login, perhaps through another. In an edit, leave the credentials out to keep the stored ones."""

    jump: LoginIn | None = None


class ConfirmKeyIn(Input):
    fingerprint: Line = Field(description="As `ssh-keygen -lf` prints it on the host: SHA256:...")

    model_config = examples({"fingerprint": "SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZIDTMczCvj3tD2s"})


class HostKey(Output):
    type: str
    fingerprint: str


class OfferedKey(HostKey):
    hop: Hop = Field(description="A jump host's key is confirmed first; then fetch again for the host's own.")
    replaces: str | None = Field(description="The fingerprint that is pinned now, if the key has changed.")


class LoginOut(Output):
    """Credentials are never returned."""

    address: str
    port: int
    username: str
    auth: Literal["key", "password"]
    host_key: HostKey | None


class SshOut(LoginOut):
    sudo: bool
    jump: LoginOut | None


class GuestLoginOut(Output):
    """Credentials are never returned."""

    port: int
    username: str
    auth: Literal["key", "password"]
    sudo: bool
