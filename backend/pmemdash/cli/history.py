"""`pmemdash history`."""

import uuid
from typing import Annotated, Literal

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import ExitStatus, Refused
from pmemdash.cli.views.history import show_changes, show_histories, show_history

app = typer.Typer(help="A case over time, across studies, and the points at which it changed.")

CaseId = Annotated[uuid.UUID, typer.Argument(metavar="CASE", help="A case's id, from `pmemdash history list`.")]
ChangeId = Annotated[uuid.UUID, typer.Argument(metavar="CHANGE", help="A change point's id.")]
Metric = Annotated[str | None, typer.Option(metavar="M", help="By default each case's main metric.")]
InStudy = Annotated[str | None, typer.Option(metavar="NAME", help="Only cases that this study has.")]


@app.command("list")
def list_histories(
    *,
    where: Annotated[
        list[str] | None, typer.Option(metavar="K=V", help="A case label or machine. Repeat a key for either value.")
    ] = None,
    metric: Metric = None,
    study: InStudy = None,
    run: Annotated[str | None, typer.Option("--run", metavar="RUN", help="Only the cases of this run.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """List the cases that have a history, those with open change points first.

    Example: pmemdash history list --where platform=kvm --where bs=4k
    """
    query = {"label": where, "metric": metric, "study": study, "run": run}
    output.report(list(connect().list_all("histories", query=query)), show_histories, as_json)


@app.command()
def show(
    case: CaseId,
    *,
    metric: Metric = None,
    source: Annotated[str | None, typer.Option(metavar="TOOL", help="Whose figures to use: fio, iostat, ...")] = None,
    part: Annotated[list[str] | None, typer.Option(metavar="K=V", help="One of its lines: operation=set.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Show a case's values over time, with its ratio to native, change points and notes.

    Example: pmemdash history show CASE --metric latency_p99
    """
    api, query = connect(), {"metric": metric, "source": source, "part": part}
    history = api.get("histories", str(case), query=query)
    output.report(history, show_history, as_json)
    if not as_json:
        output.say()
        output.link(api.page_url(f"/history/{case}", query))
    if not history["points"]:
        raise typer.Exit(ExitStatus.NOTHING_TO_COMPARE)


@app.command()
def changes(*, study: InStudy = None, as_json: options.AsJson = False) -> None:
    """List the change points on which nobody has decided.

    Example: pmemdash history changes --study nightly
    """
    output.report(list(connect().list_all("change-points", query={"study": study})), show_changes, as_json)


@app.command()
def decide(
    change: ChangeId,
    status: Annotated[
        Literal["confirmed", "dismissed", "accepted", "open"],
        typer.Argument(help="`accepted` makes the new level the baseline. `open` undoes a decision."),
    ],
    *,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Why, for those who come later.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Confirm a change point, dismiss it, or accept it as the new baseline.

    Example: pmemdash history decide CHANGE accepted --reason "The cost of the new mitigations"
    """
    api, path = connect(), ("change-points", str(change), "decision")
    if status == "open" and reason:
        raise Refused("usage", "Undoing a decision keeps no reason. Leave --reason out.")
    decided = api.delete(*path) if status == "open" else api.put(*path, body={"status": status, "reason": reason})
    output.report(decided, lambda one: show_changes([one]), as_json)


@app.command()
def note(
    case: CaseId,
    text: Annotated[str, typer.Argument(help="What happened.")],
    *,
    at: Annotated[str, typer.Option(metavar="TIME", help="When: an ISO date or time, in UTC if it has no zone.")],
    as_json: options.AsJson = False,
) -> None:
    """Put a note on a case's time axis.

    Example: pmemdash history note CASE "Replaced DIMM 3" --at 2026-03-02
    """
    added = connect().post("histories", str(case), "notes", body={"at": at, "text": text})
    output.report(added, lambda _: output.say("Added the note."), as_json)
