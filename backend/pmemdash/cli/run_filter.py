"""The options that choose runs, and `pmemdash filter`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from pmemdash.cli import options, output
from pmemdash.cli.completion import names_at
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import Refused
from pmemdash.cli.output import Document

if TYPE_CHECKING:
    from pmemdash.cli.api import Api

app = typer.Typer(help="Keep filters of the run list under a name.\n\nExample: pmemdash filter list")


def _option(name: str, metavar: str, text: str, **more: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Which runs (repeat one for either)", **more)


Study = Annotated[
    list[str] | None, _option("--study", "NAME", "Only this study's.", autocompletion=names_at("studies"))
]
Batch = Annotated[str | None, _option("--batch", "ID", "Only this batch's.")]
Status = Annotated[list[str] | None, _option("--status", "WORD", "queued, running, succeeded, failed, ...")]
Kind = Annotated[list[str] | None, _option("--kind", "WORD", "launch or upload.")]
Person = Annotated[list[str] | None, _option("--person", "NAME", "Who launched or uploaded it.")]
Label = Annotated[list[str] | None, _option("--label", "K=V", "Only with this label. Every key must match.")]
Search = Annotated[str | None, _option("--search", "WORDS", "Each in the title, the study, a label or a file's name.")]
Saved = Annotated[str | None, _option("--filter", "NAME", "A saved filter. Other options replace its parts.")]
FilterName = Annotated[str, typer.Argument(metavar="NAME", help="The filter's name.")]


def query_of(api: "Api", saved: str | None, **given: object) -> Document:
    """In the API's names."""
    return options.given(**_named(api, saved)["filter"] if saved is not None else {}) | options.given(**given)


def _named(api: "Api", name: str) -> Document:
    known = api.get("saved-filters")
    found = [one for one in known if name in (one["name"], one["id"])]
    if not found:
        raise Refused("no_such_filter", f"There is no saved filter {name!r}. `pmemdash filter list` shows them.")
    if len(found) > 1 and not found[0]["mine"]:
        ids = ", ".join(f"{one['id']} ({one['owner']})" for one in found)
        raise Refused("usage", f"Several people share a filter {name!r}. Give its id: {ids}.")
    return dict(found[0])


def _show(filters: list[Document]) -> None:
    def words(query: Document) -> str:
        given = {key: value if isinstance(value, list) else [value] for key, value in options.given(**query).items()}
        return "; ".join(f"{key} {', '.join(map(str, values))}" for key, values in given.items())

    if not filters:
        output.say("No saved filters yet. Use `pmemdash filter save`.")
        return
    rows = [(one["name"], one["owner"], "shared" * one["shared"], words(one["filter"])) for one in filters]
    output.table(("Name", "Owner", "Team", "Filter"), rows)


@app.command("list")
def list_filters(as_json: options.AsJson = False) -> None:
    """List your saved filters, and those that others share.

    Example: pmemdash filter list
    """
    output.report(connect().get("saved-filters"), _show, as_json)


@app.command()
def save(
    name: FilterName,
    study: Study = None,
    batch: Batch = None,
    status: Status = None,
    kind: Kind = None,
    person: Person = None,
    label: Label = None,
    search: Search = None,
    shared: Annotated[bool, typer.Option("--shared", help="The whole team sees it.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="In place of your filter of that name.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Save a filter, for `runs --filter NAME` and the run list.

    Example: pmemdash filter save "Failed on NVMe" --status failed --label storage=nvme --shared
    """
    api = connect()
    query = options.given(study=study, batch=batch, status=status, kind=kind, person=person, label=label, q=search)
    body = {"name": name, "filter": query, "shared": shared}
    old = [one["id"] for one in api.get("saved-filters") if replace and one["mine"] and one["name"] == name]
    saved = api.patch("saved-filters", old[0], body=body) if old else api.post("saved-filters", body=body)
    output.report(saved, lambda one: _show([one]), as_json)


@app.command()
def remove(name: FilterName, as_json: options.AsJson = False) -> None:
    """Remove a saved filter. Its runs are not touched.

    Example: pmemdash filter remove "Failed on NVMe"
    """
    api = connect()
    found = _named(api, name)
    api.delete("saved-filters", found["id"])
    output.report(found, lambda one: output.say(f"Removed the filter {one['name']}."), as_json)
