"""`pmemdash check`."""

import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import CommandError, Refused
from pmemdash.cli.executions import follow_execution
from pmemdash.cli.following import follow
from pmemdash.cli.plans import plan_text
from pmemdash.cli.views.gate import show_gate

if TYPE_CHECKING:
    from pmemdash.cli.api import Api


def _baseline(metavar: str | None, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel="Against a baseline")


def check(
    *,
    batch: Annotated[uuid.UUID, typer.Option(metavar="ID", help="As `run`, `upload` or `study apply` gave it.")],
    against: Annotated[str | None, _baseline("STUDY", "The baseline. The batch is never part of it.")] = None,
    metric: Annotated[list[str] | None, _baseline("M", "iops, latency_p99, ... Repeat for more.")] = None,
    tolerance: Annotated[float | None, _baseline("PERCENT", "How much worse a case may be.")] = None,
    where: Annotated[list[str] | None, _baseline("K=V", "Keep only this. Repeat a key for either value.")] = None,
    baseline_where: Annotated[list[str] | None, _baseline("K=V", "The same, for the baseline alone.")] = None,
    across: Annotated[list[str] | None, _baseline("LABEL", "Also split on this label, such as direction.")] = None,
    ignore: Annotated[list[str] | None, _baseline("LABEL", "Pair cases although they differ in this label.")] = None,
    source: Annotated[str | None, _baseline("TOOL", "Whose figures to use: fio, iostat, ...")] = None,
    all_cases: Annotated[bool, _baseline(None, "Require every case of the baseline.", "--all-cases")] = False,
    claims: Annotated[bool, typer.Option("--claims", help="Judge the claims of the plan that ran the batch.")] = False,
    plan: Annotated[str | None, typer.Option(metavar="FILE", help="Judge the claims of this plan.")] = None,
    markdown: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the report there.")] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it there as JUnit XML.")] = None,
    wait: options.Wait = False,
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
) -> None:
    """Hold one batch against a baseline study or a plan's claims. Exit 4 if regressed, 5 if undecided.

    Example: pmemdash check --batch $BATCH --against baseline --metric iops --tolerance 5
    """
    if (against is not None) + claims + (plan is not None) != 1:
        raise Refused("usage", "Give one of --against STUDY, --claims and --plan FILE.")
    if against is not None and (not metric or tolerance is None):
        raise Refused("usage", "--against needs --metric and --tolerance.")
    of_a_baseline = (metric, where, baseline_where, across, ignore, source, all_cases, tolerance is not None)
    if against is None and any(of_a_baseline):
        raise Refused("usage", "Claims state their own metrics, limits and filters. Leave out those of --against.")
    if tolerance is not None and not 0 <= tolerance < 100:
        raise Refused("usage", "--tolerance: give a percentage from 0 to under 100.")
    filters = {"where": _filter("--where", where), "baseline_where": _filter("--baseline-where", baseline_where)}
    api = connect()
    request = filters | options.given(
        batch=str(batch),
        against=against,
        metrics=metric or None,
        tolerance_percent=tolerance,
        across=across,
        ignore=ignore,
        source=source,
        all_cases=all_cases,
        claims=claims,
        plan=None if plan is None else plan_text(api, plan),
    )
    report = api.post("checks", body=request)  # a request that is refused is so before any waiting
    if (wait or timeout is not None) and any(one["code"] == "unfinished" for one in report["problems"]):
        _wait(api, str(batch), timeout)
        report = api.post("checks", body=request)
    for path, text in ((markdown, report["markdown"]), (junit, report["junit"])):
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    output.report(report, show_gate, as_json)
    raise typer.Exit(report["exit_status"])


def _filter(option: str, pairs: list[str] | None) -> dict[str, list[str]]:
    kept: dict[str, list[str]] = {}
    for pair in pairs or []:
        for key, value in options.pairs(option, [pair]).items():
            kept.setdefault(key.lower(), []).append(value)
    return kept


def _wait(api: "Api", batch: str, timeout_s: float | None) -> None:
    """When the time is up the check goes on, so that its reports say what had not ended."""
    try:
        execution = api.get("executions", batch)
    except Refused as refusal:
        if refusal.code != "no_such_execution":
            raise
        execution = None
    try:
        if execution:
            follow_execution(api, execution, timeout_s)
        else:
            follow(api, api.get("batches", batch), timeout_s)
    except CommandError as error:
        if error.code != "timeout":
            raise
        output.tell(error.detail)
