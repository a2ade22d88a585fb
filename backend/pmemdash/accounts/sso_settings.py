"""The settings of single sign-on, read from PMEMDASH_OIDC_* environment variables."""

from functools import cache
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class SsoSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PMEMDASH_OIDC_", env_ignore_empty=True, hide_input_in_errors=True)

    issuer: str = Field("", description="The provider's issuer URL. Without it, single sign-on is off")
    client_id: str = ""
    client_secret: SecretStr | None = None
    client_secret_file: Path | None = None
    scopes: str = Field("openid profile email", description="Some providers send groups only for the scope `groups`")
    username_claim: str | None = Field(None, description="Else preferred_username, email or sub")
    groups_claim: str = Field("groups", description="Dots reach into a nested claim")
    admin_groups: str = Field("", description="Separated by commas")
    member_groups: str = ""
    viewer_groups: str = ""
    name: str = Field("single sign-on", description="The button says `Sign in with NAME`")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not self.issuer:
            if self.client_id:
                raise ValueError("PMEMDASH_OIDC_CLIENT_ID needs PMEMDASH_OIDC_ISSUER")
            return self
        url = urlsplit(self.issuer)
        if url.scheme != "https" and not (url.scheme == "http" and url.hostname in ("localhost", "127.0.0.1", "::1")):
            raise ValueError("PMEMDASH_OIDC_ISSUER must start with https://, unless it is on this machine")
        if not self.client_id:
            raise ValueError("PMEMDASH_OIDC_ISSUER needs PMEMDASH_OIDC_CLIENT_ID")
        if not any(self.groups.values()):
            raise ValueError("nobody could sign in: set PMEMDASH_OIDC_ADMIN_GROUPS, _MEMBER_GROUPS or _VIEWER_GROUPS")
        if self.client_secret is None and self.client_secret_file:
            try:
                self.client_secret = SecretStr(self.client_secret_file.read_text().strip())
            except OSError as error:
                raise ValueError(f"PMEMDASH_OIDC_CLIENT_SECRET_FILE cannot be read: {error}") from error
        return self

    @property
    def groups(self) -> dict[str, set[str]]:
        """By role, the highest first."""
        listed = {"admin": self.admin_groups, "member": self.member_groups, "viewer": self.viewer_groups}
        return {role: {name.strip() for name in names.split(",")} - {""} for role, names in listed.items()}


@cache
def get_sso_settings() -> SsoSettings:
    return SsoSettings()
