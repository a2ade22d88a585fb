"""`pmemdash upload`."""

from pathlib import Path
from typing import Annotated

import typer

from pmemdash.cli import options
from pmemdash.cli.batches import report_batch
from pmemdash.cli.connection import connect
from pmemdash.cli.files import OutgoingFile, find_files, upload_names
from pmemdash.cli.views.notes import tell_passed_over
from pmemdash.cli.views.progress import Transfer


def upload(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", readable=False, help="Files, or folders of them.")],
    study: options.Study,
    label: options.Labels = None,
    role: options.Roles = None,
    hint: options.Hints = None,
    window: options.Window = None,
    each: Annotated[bool, typer.Option("--each", help="Make a run of every file, not one run of them all.")] = False,
    wait: options.Wait = False,
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
) -> None:
    """Store result files as a run. A file that the study already has is skipped.

    Example: pmemdash upload results/kvm --study pmem --label platform=kvm --each --wait
    """
    options.pairs("--label", label)  # the server would refuse these too, but only after the last byte
    options.pairs("--hint", hint)
    found = find_files(paths)
    transfer = Transfer("Uploading", "Storing")
    files = [OutgoingFile(path, transfer.advance) for path in found.files]
    tell_passed_over(found.passed_over)

    api = connect()
    with transfer.showing(len(files), sum(file.size_bytes for file in files)):
        batch = api.post_form(
            "uploads",
            fields={"study": study, "label": label, "role": role, "hint": hint, "window": window, "each": each},
            files=[("file", named) for named in zip(upload_names(found.files, paths), files, strict=True)],
        )
    report_batch(api, batch, wait=wait, timeout_s=timeout, as_json=as_json)
