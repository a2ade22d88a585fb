"""Replaces the key in a key file. The old one stays beside it, where it is still accepted for reading."""

import fcntl
import secrets
from pathlib import Path

from pmemdash.core.secrets import OLD_SUFFIX, fingerprint
from pmemdash.embedded.files import write_private
from pmemdash.embedded.sockets import open_dir


def replace_key(path: Path) -> Path:
    """Returns the old key's file."""
    with open_dir(path.parent) as folder:
        fcntl.flock(folder, fcntl.LOCK_EX)  # of two at once, one could overwrite a key that the other has not kept
        key = path.read_text()
        kept = path.with_name(f"{path.name}{OLD_SUFFIX}-{fingerprint(key)}")
        write_private(kept, key)
        write_private(path, secrets.token_urlsafe(48))
    return kept
