"""`pmemdash compare`."""

from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.completion import names_at
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import ExitStatus, Refused
from pmemdash.cli.views.comparison import show_comparison

_VERDICTS = {"shown": ExitStatus.FINE, "refuted": ExitStatus.REGRESSED, "undecided": ExitStatus.UNDECIDED}


def compare(
    *,
    study: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The study whose runs are compared.", autocompletion=names_at("studies")),
    ] = None,
    metric: Annotated[str, typer.Option(metavar="M", help="iops, bandwidth, latency_mean, latency_p99, ...")],
    by: Annotated[str, typer.Option(metavar="LABEL", help="The label whose values are the sides.")],
    baseline: Annotated[str, typer.Option(metavar="VALUE", help="The side that the others are divided by.")],
    across: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="Also split on this label, such as direction.")
    ] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="K=V", help="Keep only this. Repeat a key for either value.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="Pair cases although they differ in this label.")
    ] = None,
    source: Annotated[str | None, typer.Option(metavar="TOOL", help="Whose figures to use: fio, iostat, ...")] = None,
    best_of: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Take the baseline at its own best value of this label.")
    ] = None,
    run: Annotated[
        list[str] | None, typer.Option("--run", metavar="RUN", help="Only these runs, by number or id. Repeat it.")
    ] = None,
    overhead_under: Annotated[
        float | None, typer.Option(metavar="PERCENT", help="Judge this claim. Exit 4 if refuted, 5 if undecided.")
    ] = None,
    measured_apart: Annotated[
        bool, typer.Option("--measured-apart", help="The sides are meant to be measured at different times.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Compare each value of a label with a baseline, case by case.

    Example: pmemdash compare --study pmem --metric iops --by platform --baseline native
    """
    if not (study or run):
        raise Refused("usage", "Say what to compare, with --study or --run.")
    api = connect()
    request = {
        "study": study,
        "runs": [api.get("runs", name)["id"] for name in run or []],
        "metric": metric,
        "by": by,
        "baseline": baseline,
        "across": across,
        "where": where,
        "ignore": ignore,
        "source": source,
        "best_of": best_of,
        "measured_apart": measured_apart or None,
    }
    comparison = api.get("comparisons", query=request | {"overhead_under_percent": overhead_under})
    if as_json:
        output.emit(comparison)
    else:
        show_comparison(comparison)
        output.say()
        output.link(api.page_url("/compare", request))
    if not comparison["cells"]:
        raise typer.Exit(ExitStatus.NOTHING_TO_COMPARE)
    if comparison["claim"]:
        raise typer.Exit(_VERDICTS[comparison["claim"]["verdict"]])
