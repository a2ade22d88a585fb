"""`pmemdash study status`, `pause`, `resume`, `cancel` and `retry`, and following a plan to its end."""

import shlex
from typing import TYPE_CHECKING, NoReturn

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import CommandError, ExitStatus, Interrupted, Refused
from pmemdash.cli.output import Document
from pmemdash.cli.polling import poll
from pmemdash.cli.views.executions import PlanProgress, show_execution, show_results

if TYPE_CHECKING:
    from pmemdash.cli.api import Api

app = typer.Typer()


def study_id(api: "Api", study: str) -> str:
    """For a path, in which a name with a slash cannot stand."""
    if "/" not in study:
        return study
    return str(next((each["id"] for each in api.list_all("studies") if each["name"] == study), study))


def _latest(api: "Api", study: str) -> str:
    found = api.get("executions", query={"study": study})
    if not found:
        raise Refused("no_execution", f"No plan has been applied to {study}. See `pmemdash study apply --help`.")
    return str(next((each for each in found if not each["finished_at"]), found[0])["id"])


def follow_execution(api: "Api", execution: Document, timeout_s: float | None) -> Document:
    study = shlex.quote(execution["study"]["name"])
    goes_on = (
        f"The plan goes on.\n  Wait again:  pmemdash study status {study} --wait\n"
        f"  Stop it:     pmemdash study cancel {study}"
    )
    try:
        with PlanProgress() as progress:
            for latest in poll(api, "executions", execution["id"], timeout_s=timeout_s):
                execution = latest
                progress.show(execution)
                if execution["finished_at"]:
                    break
    except KeyboardInterrupt:
        raise Interrupted("interrupted", f"Stopped waiting. {goes_on}", execution) from None
    except CommandError as error:
        raise type(error)(error.code, f"{error.detail} {goes_on}", execution) from error
    return execution


def _results(api: "Api", execution: Document) -> Document:
    study = execution["study"]["id"]
    figures = [
        {"id": each["id"], "title": each["title"]}
        | {"sentence": api.post("figures", "data", body=each["request"])["sentence"]}
        for each in api.get("studies", study, "figures")
        if each["from_plan"]
    ]
    return {"figures": figures, "claims": api.get("studies", study, "claims", query={"batch": execution["id"]})}


def _runs(api: "Api", execution: Document) -> list[Document]:
    return sorted(api.list_all("runs", query={"batch": execution["id"]}), key=lambda run: run["number"])


def report_execution(
    api: "Api", execution: Document, *, wait: bool, timeout_s: float | None, as_json: bool
) -> NoReturn:
    if (wait or timeout_s is not None) and not execution["finished_at"]:
        try:
            execution = follow_execution(api, execution, timeout_s)
        except CommandError as error:
            error.known["runs"] = _runs(api, execution) if error.code == "timeout" else error.known["current"]
            raise
    results = _results(api, execution) if execution["status"] == "finished" else {}
    if as_json:
        output.emit(execution | results | {"runs": _runs(api, execution)})
    else:
        show_execution(execution)
        if results:
            in_study = api.get("studies", execution["study"]["id"])["run_count"]
            show_results(results, has_other_runs=in_study > execution["counts"]["total"])
        page = f"/studies/{execution['study']['id']}" if results else f"/executions/{execution['id']}"
        output.link(api.page_url(page))
    failed = execution["finished_at"] and (execution["counts"]["failed"] or execution["status"] == "cancelled")
    raise typer.Exit(ExitStatus.FAILED if failed else ExitStatus.FINE)


def _act(study: str, action: str) -> tuple["Api", Document]:
    api = connect()
    return api, api.post("executions", _latest(api, study), action)


@app.command()
def status(
    study: options.StudyName,
    wait: options.Wait = False,
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
) -> None:
    """Show how far a study's plan is, or how it ended.

    Example: pmemdash study status s --wait
    """
    api = connect()
    report_execution(api, api.get("executions", _latest(api, study)), wait=wait, timeout_s=timeout, as_json=as_json)


@app.command()
def pause(study: options.StudyName, as_json: options.AsJson = False) -> None:
    """Let the run at work finish, and start no other.

    Example: pmemdash study pause s
    """
    output.report(_act(study, "pause")[1], show_execution, as_json)


@app.command()
def resume(study: options.StudyName, wait: options.Wait = False, as_json: options.AsJson = False) -> None:
    """Go on after a pause, or after a manual step.

    Example: pmemdash study resume s --wait
    """
    report_execution(*_act(study, "resume"), wait=wait, timeout_s=None, as_json=as_json)


@app.command()
def cancel(study: options.StudyName, as_json: options.AsJson = False) -> None:
    """Stop a study's plan, with the run at work. Finished runs stay.

    Example: pmemdash study cancel s
    """
    output.report(_act(study, "cancel")[1], show_execution, as_json)


@app.command()
def retry(study: options.StudyName, wait: options.Wait = False, as_json: options.AsJson = False) -> None:
    """Run the failed runs of a study's plan again.

    Example: pmemdash study retry s --wait
    """
    report_execution(*_act(study, "retry"), wait=wait, timeout_s=None, as_json=as_json)
