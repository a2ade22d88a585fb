"""Which server a command talks to, and with which token."""

import ipaddress
import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pmemdash.cli.errors import Refused, ServerAway
from pmemdash.embedded.instance import default_data_dir, find_instance

if TYPE_CHECKING:
    from pmemdash.cli.api import Api

API_PATH = "/api/v1"


@dataclass(frozen=True)
class Server:
    url: str
    token: str | None = field(repr=False)

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host.rstrip(".").rpartition(".")[2] == "localhost"


def connect() -> "Api":
    from pmemdash.cli.api import Api  # httpx2 is slow to load, and `--help` has no use for it

    return Api()


def find_server() -> Server:
    url = _checked_url(os.environ.get("PMEMDASH_URL", "").strip())
    token = os.environ.get("PMEMDASH_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):
        raise Refused("bad_token", "PMEMDASH_TOKEN has characters that no token has. Copy the token again.")
    if url and token:
        return Server(url, token)
    local = find_instance()
    if local and url in ("", local.url):
        return Server(local.url, token or local.token)
    if url:
        return Server(url, None)  # the local token is for the local instance alone
    raise ServerAway(
        "no_server",
        f"No pmemdash is running on {default_data_dir()}. Start one with `pmemdash up`, or set PMEMDASH_DATA_DIR to "
        "its folder, or set PMEMDASH_URL and PMEMDASH_TOKEN.",
    )


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        usable = False
    if url and (not usable or any(mark in url for mark in "@?#")):
        raise Refused(
            "bad_url", "PMEMDASH_URL must be the server's plain address, such as https://pmemdash.example.com."
        )
    return url.rstrip("/").removesuffix(API_PATH)
