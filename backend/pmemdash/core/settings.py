"""Settings, read from PMEMDASH_* environment variables."""

from functools import cache
from pathlib import Path

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PMEMDASH_", env_ignore_empty=True)

    database_url: SecretStr = Field(description="postgresql://USER:PASSWORD@HOST/DATABASE")
    redis_url: SecretStr = Field(description="redis://:PASSWORD@HOST:PORT/0, or redis+socket:///PATH")
    secret_key: SecretStr | None = Field(None, description="Encrypts host credentials; 32 characters or more")
    secret_key_file: Path | None = Field(None, description="A file that holds the secret key")
    public_url: str = Field("http://127.0.0.1:8080", description="The address at which people reach the service")
    lease_s: float = Field(30, gt=0, description="How long a dead worker keeps its step from the others")
    patience_s: float = Field(900, gt=0, description="How long a started run waits for a host that is silent")
    boot_patience_s: float = Field(900, gt=0, description="How long a VM may take from power-on to SSH")


@cache
def get_settings() -> Settings:
    return Settings()
