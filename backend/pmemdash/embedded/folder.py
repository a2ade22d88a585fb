"""The data folder: its lock, its secret key, and the scratch space of the target `local`."""

import fcntl
import hashlib
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pmemdash.embedded.errors import StartError
from pmemdash.embedded.files import open_private, private_dir, write_private
from pmemdash.embedded.instance import find_instance

RAM_ROOT = Path("/dev/shm")
KEY_FILE = "secret.key"


@contextmanager
def locked(data_dir: Path) -> Iterator[None]:
    """Keep a second `up` off the folder. The kernel lets go when this process ends, however it ends."""
    path = data_dir / "up.lock"
    try:
        private_dir(data_dir)
        if path.exists() and path.stat().st_uid != os.geteuid():
            raise StartError(
                f"{data_dir} belongs to the user with id {path.stat().st_uid}. "
                "Start as that user, or choose another folder with --data-dir."
            )
        lock = open(path, "a+", opener=open_private)  # noqa: SIM115
    except OSError as error:
        raise StartError(
            f"Cannot use {data_dir} as the data folder: {error.strerror}. Choose another with --data-dir."
        ) from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.seek(0)
            instance = find_instance(data_dir)
            state = f"at {instance.url}" if instance else "starting or stopping, or `pmemdash admin`"
            raise StartError(
                f"pmemdash is already running on {data_dir} (process {lock.read() or 'unknown'}, {state}). "
                "Use that one, stop it first, or choose another folder with --data-dir."
            ) from None
        lock.truncate(0)
        lock.write(str(os.getpid()))
        lock.flush()
        yield


def secret_key_file(data_dir: Path) -> Path:
    path = data_dir / KEY_FILE
    if not path.exists():
        if (data_dir / "postgres").exists():
            raise StartError(
                f"{path} is missing, and the stored host credentials cannot be read without it. Put it back, or set "
                "PMEMDASH_SECRET_KEY to the key that was in use. If the key is lost, write 32 or more random "
                "characters to that file and enter each host's credentials again."
            )
        write_private(path, secrets.token_urlsafe(48))
    path.chmod(0o600)
    return path


def ram_dir_path(data_dir: Path) -> Path:
    return RAM_ROOT / f"pmemdash-{os.geteuid()}-{hashlib.sha256(bytes(data_dir)).hexdigest()[:12]}"


@contextmanager
def ram_dir(data_dir: Path) -> Iterator[Path | None]:
    """A folder in RAM while the block lasts, or None if no private one is to be had.

    Its name is the same at each start, so that the start after a crash takes over the old one.
    """
    path = ram_dir_path(data_dir)
    if not _claim(path):
        yield None
        return
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)


def _claim(path: Path) -> bool:
    try:
        path.mkdir(mode=0o700, exist_ok=True)
        found = path.lstat()
    except OSError:
        return False
    # Anyone may create names in /dev/shm.
    return stat.S_ISDIR(found.st_mode) and found.st_uid == os.geteuid() and not found.st_mode & 0o077
