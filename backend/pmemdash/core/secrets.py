"""Encryption of stored credentials, and the random tokens that are stored only as hashes."""

import base64
import hashlib
import json
import secrets
from functools import cache

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from pmemdash.core.errors import Conflict
from pmemdash.core.settings import get_settings

MIN_KEY_LENGTH = 32


@cache
def get_cipher() -> Fernet:
    settings = get_settings()
    key = ""
    if settings.secret_key:
        key = settings.secret_key.get_secret_value()
    elif settings.secret_key_file:
        key = settings.secret_key_file.read_text()
    if len(key.strip()) < MIN_KEY_LENGTH:
        raise RuntimeError(
            f"Set PMEMDASH_SECRET_KEY or PMEMDASH_SECRET_KEY_FILE to at least {MIN_KEY_LENGTH} random characters."
        )
    derived = HKDF(SHA256(), length=32, salt=None, info=b"pmemdash credentials").derive(key.strip().encode())
    return Fernet(base64.urlsafe_b64encode(derived))


def seal(values: dict[str, str]) -> bytes:
    return get_cipher().encrypt(json.dumps(values).encode())


def unseal(sealed: bytes | None) -> dict[str, str]:
    if sealed is None:
        return {}
    try:
        values: dict[str, str] = json.loads(get_cipher().decrypt(sealed))
    except InvalidToken as error:
        raise Conflict(
            "The stored credentials were encrypted with another secret key. Restore that key, or enter them again.",
            code="wrong_secret_key",
        ) from error
    return values


def new_token(prefix: str = "") -> str:
    return prefix + secrets.token_urlsafe(32)


def hash_token(token: str) -> str:
    """A token has 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
