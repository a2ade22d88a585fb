"""`pmemdash upload`."""

import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.batches import report_batch
from pmemdash.cli.completion import names_at
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import CommandError, ExitStatus, Interrupted, Refused
from pmemdash.cli.files import find_files, sizes_of, upload_names
from pmemdash.cli.output import Document
from pmemdash.cli.views.imports import show_plan
from pmemdash.cli.views.notes import tell_passed_over
from pmemdash.cli.views.progress import Transfer

if TYPE_CHECKING:
    from pmemdash.cli.api import Api
    from pmemdash.cli.importing import Survey
    from pmemdash.uploads.schemas import Rules


def upload(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", readable=False, help="Files, archives or folders.")],
    study: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The study, unless the pattern has {study}. A new name creates it.",
            autocompletion=names_at("studies"),
        ),
    ] = None,
    pattern: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", help="Take labels from paths: '{platform}/{storage}/*.json'. Also {study}, {date}."
        ),
    ] = None,
    label: options.Labels = None,
    role: options.Roles = None,
    hint: options.Hints = None,
    window: options.Window = None,
    each: Annotated[bool, typer.Option("--each", help="Make a run of every file.")] = False,
    per_folder: Annotated[bool, typer.Option("--per-folder", help="Make a run of every folder.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the runs and figures, and store nothing.")] = False,
    wait: options.Wait = False,
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
) -> None:
    """Store result files. Those with the same labels form one run.

    A file that the study already has is skipped, so the same command resumes an upload that broke off.

    Example: pmemdash upload results --study pmem --pattern '{platform}/{storage}/*.json' --wait
    """
    if study is None and "{study}" not in (pattern or "").lower():
        raise Refused("usage", "Missing option '--study'. Name a study, or give a --pattern with {study} in it.")
    from pmemdash.cli.importing import survey
    from pmemdash.uploads.schemas import Rules, grouping

    given = {"study": study, "pattern": pattern, "group": grouping(each=each, per_folder=per_folder)}
    given_too = {"labels": options.pairs("--label", label), "roles": options.roles(role), "hints": options.hints(hint)}
    with options.checking("Bad option"):
        rules = Rules.model_validate(given | given_too | {"window": options.window(window) if window else None})
    found = find_files(paths)
    total_bytes = sum(sizes_of(found.files))
    tell_passed_over(found.passed_over)

    api = None if dry_run else connect()
    reading = Transfer("Reading")
    with reading.showing(len(found.files), total_bytes):
        named = list(zip(upload_names(found.files, paths), found.files, strict=True))
        seen = survey(named, rules, read=dry_run, on_done=reading.advance)
    if api is None:
        _preview(rules, seen, as_json=as_json)
        return
    report_batch(api, _send(api, _plan(api, rules, seen), rules, seen), wait=wait, timeout_s=timeout, as_json=as_json)


def _plan(api: "Api | None", rules: "Rules", seen: "Survey") -> Document:
    """With no server, nothing is known to be stored already."""
    plan: Document
    if api is not None:
        files = [file.model_dump() for file in seen.facts]
        plan = api.post("uploads", "plan", body=rules.model_dump(mode="json", exclude_none=True) | {"files": files})
    else:
        from pmemdash.core.errors import AppError
        from pmemdash.uploads.planning import plan_runs

        try:
            plan = plan_runs(seen.facts, rules, lambda study, hashes: {}).model_dump(mode="json")
        except AppError as error:
            raise Refused(error.code, error.detail) from error
    plan["skipped"] = [one.model_dump(mode="json") for one in seen.unusable] + plan["skipped"]
    return plan


def _preview(rules: "Rules", seen: "Survey", *, as_json: bool) -> None:
    try:
        plan = _plan(connect(), rules, seen)
    except Refused:
        raise
    except CommandError:
        output.tell(("No server answers, so files that are already stored are not told apart.", "dim"))
        plan = _plan(None, rules, seen)
    files = [file for run in plan["runs"] for file in run["files"]]
    for file in files:
        file |= seen.inspected[file["sha256"]].model_dump(mode="json", exclude={"name"})
    if as_json:
        output.emit(plan)
    else:
        show_plan(plan)
    if any(file["error"] for file in files + plan["skipped"]):
        raise typer.Exit(ExitStatus.FAILED)


def _send(api: "Api", plan: Document, rules: "Rules", seen: "Survey") -> Document:
    from pmemdash.cli.importing import in_parts

    batch: Document = {
        "batch": str(uuid.uuid4()),
        "study": {"name": rules.study},
        "runs": [],
        "skipped": plan["skipped"],
    }
    parts = list(in_parts(plan["runs"], seen.sources))
    if not parts:
        return batch
    transfer = Transfer("Uploading", "Storing")
    try:
        with transfer.showing(sum(len(part.sources) for part in parts), sum(part.size_bytes for part in parts)):
            for part in parts:
                answer = api.post_form("uploads", **part.form(batch["batch"], transfer.advance))
                batch |= answer | {name: batch[name] + answer[name] for name in ("runs", "skipped")}
    except (CommandError, KeyboardInterrupt) as raised:
        error = raised if isinstance(raised, CommandError) else Interrupted("interrupted", "Stopped.")
        stored = f"{len(batch['runs']):,} of {len(plan['runs']):,} runs are stored. The same command sends the rest."
        raise type(error)(error.code, f"{error.detail} {stored}", batch) from raised
    return batch
