"""`pmemdash admin rotate-key`."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pmemdash.cli import direct, options, output
from pmemdash.cli.errors import CommandError, Refused
from pmemdash.cli.views.values import count

_OWNERS = {
    "run": "unfinished runs",
    "ssh_endpoint": "SSH logins",
    "host": "guest logins",
    "vsphere_server": "vSphere servers",
    "database": "database logins",
    "notification_channel": "channels",
}


def rotate_key(
    new_key: Annotated[
        bool, typer.Option("--new-key", help="First put a new key in the key file, which every process must share.")
    ] = False,
    data_dir: direct.DataDir = None,
    as_json: options.AsJson = False,
) -> None:
    """Encrypt every stored secret with the current key. Work goes on, and it is safe to stop or repeat.

    Example: pmemdash admin rotate-key --new-key
    """
    with direct.database(data_dir):
        from pmemdash.backups import rotation
        from pmemdash.core import secrets
        from pmemdash.core.database import transaction
        from pmemdash.core.revisions import require_current

        try:
            secrets.get_cipher()
        except (RuntimeError, OSError) as error:
            raise Refused("no_secret_key", f"Cannot use the secret key. {error}") from error
        with transaction() as db:
            require_current(db)
        kept = _replace_key() if new_key else None
        done, key = rotation.rotate(), secrets.key_fingerprints()[0]
    document = asdict(done) | {"key_fingerprint": key, "old_key_file": kept and str(kept)}
    if done.unreadable:
        where = ", ".join(f"{number} of {_OWNERS.get(table, table)}" for table, number in done.unreadable.items())
        raise CommandError(
            "unreadable_secrets",
            f"No key here opens some stored secrets ({where}). They are unchanged, and all others have the key {key}. "
            f"If you have their key, {secrets.where_old_keys_go()} and run this again. Otherwise enter them again.",
            document,
        )
    if as_json:
        output.emit(document)
        return
    output.say(f"Encrypted {count(done.encrypted_again, 'secret')} again. Every stored secret has the key {key}.")
    if kept:
        output.say_verbatim(f"The old key is in {kept}. Earlier backups need it. Keep a copy of the new key too.")
    else:
        output.say("The key itself is as it was. --new-key makes a new one.")


def _replace_key() -> Path:
    from pmemdash.core.settings import get_settings
    from pmemdash.embedded.keys import replace_key

    settings = get_settings()
    if settings.secret_key or settings.secret_key_file is None:
        raise Refused(
            "no_key_file",
            "The key is PMEMDASH_SECRET_KEY, which this command cannot change. Give every process a new one, with the "
            "old one as PMEMDASH_OLD_SECRET_KEY, then run this without --new-key.",
        )
    if (owner := settings.secret_key_file.stat().st_uid) != os.geteuid():  # who could not read the new one
        raise Refused("not_own_key", f"{settings.secret_key_file} belongs to the user with id {owner}. Run it as them.")
    try:
        return replace_key(settings.secret_key_file.resolve())
    except OSError as error:
        raise CommandError("cannot_write", f"Cannot replace {settings.secret_key_file}: {error.strerror}.") from error
