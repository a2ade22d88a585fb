"""`pmemdash relabel` and `move`."""

from typing import TYPE_CHECKING, Annotated

import typer

from pmemdash.cli import options, output, run_filter
from pmemdash.cli.completion import names_at
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import Refused
from pmemdash.cli.output import Document
from pmemdash.cli.prompts import confirm
from pmemdash.cli.views.values import count

if TYPE_CHECKING:
    from pmemdash.cli.api import Api

Runs = Annotated[list[str] | None, typer.Argument(metavar="[RUN]...", help="Numbers or ids. Else all that match.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")]


def relabel(
    runs: Runs = None,
    to_set: Annotated[list[str] | None, typer.Option("--set", metavar="K=V", help="A label. Others stay.")] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="KEY", help="A label that people gave them.")] = None,
    study: run_filter.Study = None,
    batch: run_filter.Batch = None,
    status: run_filter.Status = None,
    kind: run_filter.Kind = None,
    person: run_filter.Person = None,
    label: run_filter.Label = None,
    search: run_filter.Search = None,
    saved: run_filter.Saved = None,
    dry_run: DryRun = False,
    yes: options.Yes = False,
    as_json: options.AsJson = False,
) -> None:
    """Set and remove labels on many runs: on all of them, or on none.

    Example: pmemdash relabel --study pmem --label storage=nvme --set build=8.0u3 --remove draft
    """
    if not (to_set or remove):
        raise Refused("usage", "Say what to change: --set K=V or --remove KEY. Here --label only chooses runs.")
    api = connect()
    query = run_filter.query_of(
        api, saved, study=study, batch=batch, status=status, kind=kind, person=person, label=label, q=search
    )
    body = _selection(runs, query) | {"set": options.pairs("--set", to_set), "remove": remove or []}
    _change(api, "relabel", "Relabelled", body, dry_run=dry_run, yes=yes, as_json=as_json)


def move(
    to: Annotated[
        str, typer.Option(metavar="STUDY", help="A new name creates it.", autocompletion=names_at("studies"))
    ],
    runs: Runs = None,
    study: run_filter.Study = None,
    batch: run_filter.Batch = None,
    status: run_filter.Status = None,
    kind: run_filter.Kind = None,
    person: run_filter.Person = None,
    label: run_filter.Label = None,
    search: run_filter.Search = None,
    saved: run_filter.Saved = None,
    dry_run: DryRun = False,
    yes: options.Yes = False,
    as_json: options.AsJson = False,
) -> None:
    """Move finished runs to another study: all of them, or none.

    Example: pmemdash move 12 13 14 --to pmem
    """
    api = connect()
    query = run_filter.query_of(
        api, saved, study=study, batch=batch, status=status, kind=kind, person=person, label=label, q=search
    )
    _change(api, "move", "Moved", _selection(runs, query) | {"to": to}, dry_run=dry_run, yes=yes, as_json=as_json)


def _selection(runs: list[str] | None, query: Document) -> Document:
    if bool(runs) == bool(query):
        raise Refused("usage", "Give either the runs' numbers, or options that choose them, such as --study.")
    return {"runs": runs} if runs else {"filter": query}


def _change(api: "Api", verb: str, done: str, body: Document, *, dry_run: bool, yes: bool, as_json: bool) -> None:
    """Runs that are named one by one need no confirmation. What a filter finds does."""
    answer = api.post("runs", verb, "preview", body=body)
    if not answer["run_count"]:
        raise Refused("no_runs", "No run matches. Nothing was changed.")
    share = f"{answer['changed_count']} of {count(answer['run_count'], 'run')}"
    for note in answer["notes"]:
        output.tell(note)
    if not dry_run and answer["changed_count"]:
        if "filter" in body and not yes:
            confirm(f"{verb.capitalize()} {share}?", instead=f"Add --yes to {verb} {share}.")
        answer = api.post("runs", verb, body=body | {"expected_count": answer["run_count"]})
    said = f"Would {verb} {share}." if dry_run else f"{done} {share}."
    output.report(answer, lambda _: output.say(said), as_json)
