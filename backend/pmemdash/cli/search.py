"""`pmemdash search` and `facets`."""

from typing import Annotated

import typer

from pmemdash.cli import options, output, run_filter
from pmemdash.cli.connection import connect
from pmemdash.cli.output import Document
from pmemdash.cli.views.values import count

_SHOWN_VALUES = 12


def search(
    words: Annotated[list[str], typer.Argument(metavar="WORDS...", help="A name, a run's number or id, or K=V.")],
    study: Annotated[str | None, typer.Option(metavar="NAME", help="Only this study's runs and labels.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=50, help="At most this many of each kind.")] = 10,
    as_json: options.AsJson = False,
) -> None:
    """Find studies, runs, hosts, targets and labels.

    Example: pmemdash search nvme
    """

    def show(hits: list[Document]) -> None:
        if hits:
            output.table(("Kind", "Name", "Detail"), [(hit["kind"], hit["title"], hit["detail"]) for hit in hits])
        else:
            output.say("Nothing has that name.")

    output.report(connect().get("search", query={"q": " ".join(words), "study": study, "limit": limit}), show, as_json)


def facets(
    study: run_filter.Study = None,
    batch: run_filter.Batch = None,
    status: run_filter.Status = None,
    kind: run_filter.Kind = None,
    person: run_filter.Person = None,
    label: run_filter.Label = None,
    search: run_filter.Search = None,
    saved: run_filter.Saved = None,
    as_json: options.AsJson = False,
) -> None:
    """Count runs by status, study, kind, person and label. A facet's own choice does not narrow its counts.

    Example: pmemdash facets --study pmem --status succeeded
    """
    api = connect()
    query = run_filter.query_of(
        api, saved, study=study, batch=batch, status=status, kind=kind, person=person, label=label, q=search
    )
    output.report(api.get("facets", query=query), _show_facets, as_json)


def _show_facets(answer: Document) -> None:
    def values(facet: Document) -> str:
        shown = [f"{one['value']} ({one['runs']:,})" for one in facet["values"][:_SHOWN_VALUES]]
        more = facet["value_count"] - len(shown)
        return ", ".join(shown) + (f" and {more} more" if more else "")

    output.heading(count(answer["run_count"], "run"))
    output.fields([(facet["key"], values(facet)) for facet in answer["facets"] if facet["values"]])
