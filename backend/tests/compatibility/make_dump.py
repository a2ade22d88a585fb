"""`make dump`: a backup of an instance with every kind of record, and what that instance answered."""

import argparse
import getpass
import io
import os
import re
import socket
import sys
import tempfile
from pathlib import Path

import zstandard
from sqlalchemy.orm import Session

from backend.tests.compatibility import readings
from backend.tests.compatibility.documents import compact
from backend.tests.compatibility.sample import leave_a_search_due, store_everything
from pmemdash import bootstrap
from pmemdash.app import create_app
from pmemdash.backups.writing import write_backup
from pmemdash.core.database import get_engine
from pmemdash.core.revisions import HEAD
from testing.filled import PASSWORD
from testing.fixtures import admin_client
from testing.services import services

FOLDER = Path(__file__).parent / "dumps"
_KEY = "the key of the sample, which guards nothing"


def _refuse_traces(archive, folder):
    """Of the machine that makes it. Raw files are in hexadecimal."""
    text = zstandard.ZstdDecompressor().stream_reader(archive).read()
    text += b"\n".join(bytes.fromhex(found.decode()) for found in re.findall(rb"\\\\x([0-9a-f]+)", text))
    names = {str(folder), str(Path.cwd()), str(Path.home()), socket.gethostname(), getpass.getuser()}
    names -= {"root", "localhost", "vm"}  # of any machine, and words of the samples
    if traces := [name for name in names if re.search(rb"(?<!\w)%b(?!\w)" % re.escape(name.encode()), text)]:
        sys.exit(f"The dump would name this machine: {', '.join(traces)}")


def make(target):
    with services() as started, tempfile.TemporaryDirectory() as folder:
        settings = {"DATABASE_URL": started.database_url, "REDIS_URL": started.redis_url, "SECRET_KEY": _KEY}
        os.environ.update({f"PMEMDASH_{name}": value for name, value in settings.items()})
        bootstrap.migrate()
        client, archive = admin_client(create_app()), io.BytesIO()
        with Session(get_engine(), expire_on_commit=False) as db:
            store_everything(client, db, Path(folder))
            expected = {
                "secret_key": _KEY,
                "authorization": client.headers["Authorization"],
                "sign_in": {"username": "ana", "password": PASSWORD},
                "credentials": readings.credentials(db),
                "answers": readings.record(client),
            }
            leave_a_search_due(db)
        manifest = write_backup(get_engine(), archive)
        get_engine().dispose()
    empty = [name for name, table in manifest.tables.items() if not table.rows]
    if empty := empty + [name for name, values in expected["credentials"].items() if not values]:
        sys.exit(f"The dump would have nothing in {', '.join(empty)}. Store something there, in sample.py.")
    _refuse_traces(archive.getvalue(), folder)
    target.write_bytes(archive.getvalue())
    target.with_suffix(".json").write_text(compact(expected) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--force", action="store_true", help="replace the dump of a schema that no release has had")
    target = FOLDER / f"schema-{HEAD}.backup"
    if not parser.parse_args().force and target.exists():
        sys.exit(f"{target.name} exists, and a released dump is never rewritten. If it is not released: ARGS=--force")
    make(target)
