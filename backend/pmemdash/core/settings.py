"""Settings, read from PMEMDASH_* environment variables."""

import ipaddress
import os
from functools import cache
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class ProcessSettings(BaseSettings):
    """What a process needs before it touches a store."""

    model_config = SettingsConfigDict(env_prefix="PMEMDASH_", env_ignore_empty=True, hide_input_in_errors=True)

    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    rate_limit: int = Field(6000, ge=0, description="Requests a minute for each caller; 0 is no limit")
    trusted_proxies: str = Field(
        default_factory=lambda: os.environ.get("FORWARDED_ALLOW_IPS") or "127.0.0.1,::1",  # uvicorn's name for it
        description="The addresses and networks whose X-Forwarded-For and X-Forwarded-Proto are believed",
    )

    @field_validator("log_format", "log_level", mode="before")
    @classmethod
    def _in_any_case(cls, word: str) -> str:
        return word.lower()

    @field_validator("trusted_proxies")
    @classmethod
    def _are_networks(cls, listed: str) -> str:
        for one in listed.split(",") if listed != "*" else ():
            try:
                ipaddress.ip_network(one.strip())
            except ValueError:
                raise ValueError(f"{one.strip()!r} is not an IP address or a network such as 10.0.0.0/8") from None
        return listed


class Settings(ProcessSettings):
    database_url: SecretStr = Field(description="postgresql://USER:PASSWORD@HOST/DATABASE")
    redis_url: SecretStr = Field(description="redis://:PASSWORD@HOST:PORT/0, or redis+socket:///PATH")
    secret_key: SecretStr | None = Field(None, description="Encrypts host credentials; 32 characters or more")
    secret_key_file: Path | None = Field(None, description="A file that holds the secret key")
    old_secret_key: SecretStr | None = Field(None, description="Another key, which is accepted for reading only")
    public_url: str = Field("http://127.0.0.1:8080", description="The address at which people reach the service")
    lease_s: float = Field(30, gt=0, description="How long a dead worker keeps its step from the others")
    patience_s: float = Field(900, gt=0, description="How long a started run waits for a host that is silent")
    boot_patience_s: float = Field(900, gt=0, description="How long a VM may take from power-on to SSH")
    ingest_nice: int = Field(10, ge=0, le=19, description="How far parsing gives way to other work, as for nice(1)")

    @field_validator("public_url")
    @classmethod
    def _is_a_site(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.username or parts.port == 0:
            raise ValueError("Write it like https://pmemdash.example.org")
        if parts.path.strip("/") or parts.query or parts.fragment:
            raise ValueError("pmemdash cannot be served under a path. Give it a host name or a port of its own")
        return f"{parts.scheme}://{parts.netloc}"


@cache
def get_settings() -> Settings:
    return Settings()


def describe_wrong_settings(error: ValidationError) -> str:
    problems = (
        f"PMEMDASH_{'_'.join(map(str, one['loc'])).upper()}: {one['msg'].removeprefix('Value error, ')}"
        for one in error.errors()
    )
    return f"A setting is wrong. {'; '.join(problems)}."


def exit_if_settings_are_wrong() -> None:
    try:
        get_settings()
    except ValidationError as error:
        raise SystemExit(describe_wrong_settings(error)) from None
