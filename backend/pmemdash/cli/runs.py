"""`pmemdash show`, `runs` and `cancel`."""

from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from pmemdash.cli import options, output, run_filter
from pmemdash.cli.batches import report_batch
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import Refused
from pmemdash.cli.following import exit_status, follow, runs_of
from pmemdash.cli.output import Document
from pmemdash.cli.views import runs as views

if TYPE_CHECKING:
    from pmemdash.cli.api import Api


def show(
    run: options.RunOrBatch,
    wait: options.Wait = False,
    timeout: options.Timeout = None,
    log: Annotated[bool, typer.Option("--log", help="Add the run's log.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="List every figure, and the environment.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Show a run with its figures, findings and files, or the runs of a batch.

    Example: pmemdash show 12 --wait --log
    """
    api = connect()
    found = _run_or_batch(api, run)
    if "runs" in found:
        if log or everything:
            raise Refused("usage", f"{run} is a batch, and --log and --all need one run. Give its number.")
        report_batch(api, found, wait=wait, timeout_s=timeout, as_json=as_json)
    if wait or timeout is not None:
        found = follow(api, found, timeout)
    if log:
        found["log"] = _whole_log(api, found["id"])
    if as_json:
        output.emit(found)
    else:
        views.show_run(api, found, everything=everything)
    raise typer.Exit(exit_status(found))


def list_runs(
    study: run_filter.Study = None,
    batch: run_filter.Batch = None,
    status: run_filter.Status = None,
    kind: run_filter.Kind = None,
    person: run_filter.Person = None,
    label: run_filter.Label = None,
    search: run_filter.Search = None,
    saved: run_filter.Saved = None,
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="At most this many; 0 for all.")] = 50,
    as_json: options.AsJson = False,
) -> None:
    """List runs, newest first.

    Example: pmemdash runs --study pmem --label storage=nvme --status failed
    """
    api = connect()
    query = run_filter.query_of(
        api, saved, study=study, batch=batch, status=status, kind=kind, person=person, label=label, q=search
    )
    found = list(islice(api.list_all("runs", query=query), limit + 1 if limit else None))
    shown = found[: limit or None]
    if as_json:
        output.emit(shown)
    elif shown:
        views.show_runs(shown, with_study=len(query.get("study", ())) != 1, with_date=True)
    else:
        output.say("No run matches." if any(query.values()) else "No runs yet. Use `pmemdash run` or `upload`.")
    if len(found) > len(shown):
        output.tell((f"These are the newest {limit}. --limit 0 lists them all.", "dim"))


def cancel(run: options.RunOrBatch, as_json: options.AsJson = False) -> None:
    """Stop a run, or all of a batch that has not ended. Files that it has made are kept.

    Example: pmemdash cancel 12
    """
    api = connect()
    found = _run_or_batch(api, run)
    answer = api.post(*(("batches", found["batch"]) if "runs" in found else ("runs", found["id"])), "cancel")
    if as_json:
        output.emit(answer)
    else:
        views.show_runs(runs_of(answer))


def _run_or_batch(api: "Api", name: str) -> Document:
    try:
        return dict(api.get("runs", name))
    except Refused as no_run:
        if no_run.code != "no_such_run":
            raise
        try:
            return dict(api.get("batches", name))
        except Refused:
            raise no_run from None


def _whole_log(api: "Api", run_id: str) -> list[Document]:
    entries: list[Document] = []
    while more := api.get("runs", run_id, "log", query={"after": entries[-1]["id"] if entries else 0}):
        entries += more
    return entries
