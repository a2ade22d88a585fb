"""Encryption of stored credentials, and the random tokens that are stored only as hashes."""

import base64
import glob
import hashlib
import json
import os
import secrets
from contextlib import suppress
from functools import cache
from itertools import chain, count

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from pmemdash.core.errors import Conflict
from pmemdash.core.settings import get_settings

MIN_KEY_LENGTH = 32
OLD_SUFFIX = ".old"


def _keys() -> list[str]:
    """The current key, then the old ones. Files are read at each use, so that a new key needs no restart."""
    settings, keys = get_settings(), [""]
    if settings.secret_key:
        keys = [settings.secret_key.get_secret_value()]
    elif settings.secret_key_file:
        path = settings.secret_key_file.resolve()
        keys = [path.read_text()]  # first, since a rotation keeps the old key before it writes the new one
        for old in sorted(path.parent.glob(f"{glob.escape(path.name)}{OLD_SUFFIX}*")):
            with suppress(OSError, UnicodeError):  # what needs it then fails, and nothing else
                keys.append(old.read_text())
    if len(keys[0].strip()) < MIN_KEY_LENGTH:
        raise RuntimeError(
            f"Set PMEMDASH_SECRET_KEY or PMEMDASH_SECRET_KEY_FILE to at least {MIN_KEY_LENGTH} random characters."
        )
    return keys + ([settings.old_secret_key.get_secret_value()] if settings.old_secret_key else [])


def where_old_keys_go() -> str:
    settings = get_settings()
    if settings.secret_key_file and not settings.secret_key:
        first = f"{settings.secret_key_file.resolve()}{OLD_SUFFIX}"
        names = chain([first], (f"{first}-{number}" for number in count(2)))
        return f"copy it to {next(name for name in names if not os.path.lexists(name))}"
    return "set it as PMEMDASH_OLD_SECRET_KEY"


@cache
def _derive(key: str, purpose: bytes) -> bytes:
    return HKDF(SHA256(), length=32, salt=None, info=purpose).derive(key.strip().encode())


def _ciphers() -> list[Fernet]:
    return [Fernet(base64.urlsafe_b64encode(_derive(key, b"pmemdash credentials"))) for key in _keys()]


def get_cipher() -> MultiFernet:
    return MultiFernet(_ciphers())


def fingerprint(key: str) -> str:
    return _derive(key, b"pmemdash key fingerprint")[:6].hex()


def key_fingerprints() -> list[str]:
    """The current key's is the first. There are none if no key is set."""
    try:
        return [fingerprint(key) for key in _keys()]
    except (RuntimeError, OSError):
        return []


def seal_again(sealed: bytes) -> bytes | None:
    """With the current key: the same bytes if they have it already, and None if no key opens them."""
    ciphers = _ciphers()
    with suppress(InvalidToken):
        ciphers[0].decrypt(sealed)
        return sealed
    with suppress(InvalidToken):
        return MultiFernet(ciphers).rotate(sealed)
    return None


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
