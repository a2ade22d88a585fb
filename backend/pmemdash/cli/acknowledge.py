"""`pmemdash acknowledge`."""

from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import Refused
from pmemdash.cli.views.notes import show_findings


def acknowledge(
    code: Annotated[str, typer.Argument(metavar="CODE", help="The finding's code, as `show` and `compare` print it.")],
    *,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Why it is acceptable.")] = None,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Take the acknowledgement back.")] = False,
    run: Annotated[str | None, typer.Option("--run", metavar="RUN", help="The run that has the finding.")] = None,
    study: Annotated[str | None, typer.Option(metavar="NAME", help="The study whose comparison has it.")] = None,
    metric: Annotated[str | None, typer.Option(metavar="M", help="With --study, as in `compare`.")] = None,
    by: Annotated[str | None, typer.Option(metavar="LABEL", help="Likewise.")] = None,
    baseline: Annotated[str | None, typer.Option(metavar="VALUE", help="Likewise.")] = None,
    across: Annotated[list[str] | None, typer.Option(metavar="LABEL", help="Likewise.")] = None,
    where: Annotated[list[str] | None, typer.Option(metavar="K=V", help="Likewise.")] = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="LABEL", help="Likewise.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Mark the findings with a code as known, in a run or in a study's comparison. They stay in sight.

    Example: pmemdash acknowledge page_cache --run 12 --reason "The cache is what we measure"
    """
    if withdraw == (reason is not None):
        raise Refused("usage", "Give either --reason or --withdraw.")
    if bool(run) == bool(study) or (study and not (metric and by and baseline)):
        raise Refused("usage", "Say whose finding it is: --run, or --study with --metric, --by and --baseline.")
    api = connect()
    question = {"study": study, "metric": metric, "by": by, "baseline": baseline}
    question_details = {"across": across, "where": where, "ignore": ignore}

    def look() -> output.Document:
        found: output.Document = (
            api.get("runs", run) if run else api.get("comparisons", query=question | question_details)
        )
        return found

    before = look()
    chosen = [one for one in before["findings"] if one["code"] == code and (one["acknowledged"] or not withdraw)]
    if not chosen:
        codes = ", ".join(dict.fromkeys(one["code"] for one in before["findings"])) or "none"
        kind = "acknowledged finding" if withdraw else "finding"
        raise Refused("no_such_finding", f"It has no {kind} {code}. Its findings are: {codes}.")
    if withdraw:
        for acknowledgement in {one["acknowledged"]["id"] for one in chosen}:
            api.delete("acknowledgements", acknowledgement)
    else:
        subject = ("runs", before["id"]) if run else ("studies", before["study_id"])
        for one in chosen:
            api.post(*subject, "acknowledgements", body={"code": code, "message": one["message"], "reason": reason})
    after = [one for one in look()["findings"] if one["code"] == code]
    output.report({"findings": after}, lambda answer: show_findings(answer["findings"]), as_json)
