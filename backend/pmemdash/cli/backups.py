"""`pmemdash admin backup`, `verify` and `restore`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from pmemdash.cli import direct, options, output
from pmemdash.cli.errors import CommandError, Refused
from pmemdash.cli.views.values import count, moment

_COUNTED = {"run": "run", "artifact": "file", "host": "host"}
Source = Annotated[str, typer.Argument(metavar="FILE", help="The backup, or - for standard input.")]


def backup(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Where to write it, or - for standard output.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE, once the new one is whole.")] = False,
    data_dir: direct.DataDir = None,
    as_json: options.AsJson = False,
) -> None:
    """Write everything but the secret key to one file. Work goes on meanwhile.

    Example: pmemdash admin backup lab.backup
    """
    piped = file == "-"
    if piped and (as_json or sys.stdout.isatty()):
        raise Refused("usage", "With -, the backup is the output. Redirect it to a file, and leave out --json.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no partial file stays
    with direct.database(data_dir), _naming("write", file):
        from pmemdash.backups.files import whole_file
        from pmemdash.backups.writing import write_backup
        from pmemdash.core.database import get_engine

        with nullcontext(sys.stdout.buffer) if piped else whole_file(Path(file), overwrite=overwrite) as out:
            manifest = write_backup(get_engine(), out).model_dump(mode="json")
            out.flush()
    if as_json:
        output.emit(manifest)
        return
    say = output.tell if piped else output.say_verbatim
    say(f"{'The backup' if piped else file} holds {_contents(manifest)}.")
    key = f" ({manifest['key_fingerprint']})" if manifest["key_fingerprint"] else ""
    say(f"The secret key{key} is not in it. Keep a copy apart: the stored credentials need it.")


def verify(file: Source, as_json: options.AsJson = False) -> None:
    """Check a backup against its checksums. It needs no database.

    Example: pmemdash admin verify lab.backup
    """
    from pmemdash.backups import archive

    with _opened(file) as source, direct.refusals():
        manifest = archive.verify(source).model_dump(mode="json")
    if as_json:
        output.emit(manifest)
        return
    output.say(f"The backup is whole: {_contents(manifest)}.")
    written_by = f"pmemdash {manifest['pmemdash_version']}, schema {manifest['revision']}"
    output.fields({"Written by": written_by, "Secret key": manifest["key_fingerprint"]})


def restore(
    file: Source,
    original_stopped: Annotated[
        bool,
        typer.Option("--original-stopped", help="The original is off for good: leave idle hosts open."),
    ] = False,
    data_dir: direct.DataDir = None,
    as_json: options.AsJson = False,
) -> None:
    """Load a backup into an empty instance: all of it, or nothing. Work that was unfinished does not go on.

    Example: pmemdash admin restore lab.backup --data-dir ~/new-lab
    """
    with _opened(file) as source, direct.database(data_dir, create=True):
        from pmemdash.backups import restoring
        from pmemdash.core.database import get_engine

        done = restoring.restore(get_engine(), source, original_stopped=original_stopped)
        notes = [*done.notes, *_about_the_key(done.manifest.key_fingerprint, done.unreadable_secrets)]
    manifest = done.manifest.model_dump(mode="json")
    if as_json:
        output.emit(manifest | {"notes": notes, "unreadable_secrets": done.unreadable_secrets})
        return
    output.say(f"Restored {_contents(manifest)}.")
    for note in notes:
        output.say_verbatim(f"- {note}")


def _about_the_key(wanted: str | None, unreadable: int) -> Iterator[str]:
    from pmemdash.core.secrets import key_fingerprints, where_old_keys_go

    is_other = wanted and wanted not in key_fingerprints()
    if unreadable:
        which = f"The original's key is {wanted}" if is_other else "It may be an earlier key of the original"
        yield (
            f"This instance lacks the key of {count(unreadable, 'stored secret')}: logins to hosts and databases, "
            "and addresses of notifications. Results, files and accounts do not need it. "
            f"{which}: {where_old_keys_go()}, then run "
            "`pmemdash admin rotate-key`. If it is lost, enter those secrets again."
        )
    elif is_other:
        yield f"The original had another secret key ({wanted}), but nothing in the backup needs it."


def _contents(manifest: dict[str, Any]) -> str:
    rows = {name: table["rows"] for name, table in manifest["tables"].items()}
    parts = (
        count(rows.get(table, 0), noun) for table, noun in (("run", "run"), ("artifact", "file"), ("host", "host"))
    )
    return f"{', '.join(parts)} and all else, as of {moment(manifest['created_at'])}"


@contextmanager
def _opened(file: str) -> Iterator[BinaryIO]:
    if file == "-" and sys.stdin.isatty():
        raise Refused("usage", "With -, the backup is the input. Redirect it from a file.")
    with _naming("read", file), nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as source:
        yield source


@contextmanager
def _naming(verb: str, file: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "the backup" if file == "-" else file
        raise CommandError(f"cannot_{verb}", f"Cannot {verb} {name}: {error.strerror or error}.") from error
