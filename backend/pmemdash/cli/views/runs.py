"""Runs, batches and previews."""

from collections import defaultdict
from typing import TYPE_CHECKING

from pmemdash.cli import output
from pmemdash.cli.output import Document, Part
from pmemdash.cli.views.environment import show_environment
from pmemdash.cli.views.figures import show_trials
from pmemdash.cli.views.notes import show_failure, show_findings, show_skipped
from pmemdash.cli.views.values import count, label_list, moment, quantity, size
from pmemdash.runs.steps import FINAL

if TYPE_CHECKING:
    from pmemdash.cli.api import Api

_STYLES = {"succeeded": "green", "failed": "bold red", "cancelled": "yellow", "queued": "dim"}
_MOST_LINKS = 5
_MOST_WORDINGS = 3
_LOG_STYLES = {"note": "", "output": "dim", "error": "red"}


def has_ended(run: Document) -> bool:
    return run["status"] in FINAL and not run["parsing_again"]


def state(run: Document) -> tuple[str, str]:
    if run["parsing_again"]:
        return "parsing again", "cyan"
    if run["cancel_requested"] and not has_ended(run):
        return "cancelling", "yellow"
    return run["status"], _STYLES.get(run["status"], "cyan")


def show_runs(runs: list[Document], *, with_study: bool = False, with_date: bool = False) -> None:
    rows = [
        (
            str(run["number"]),
            run["title"],
            run["study"]["name"] if with_study else "",
            output.text(state(run), _finding_mark(run)),
            _headline(run["headline"]) or (count(run["trial_count"], "trial") if run["trial_count"] > 1 else ""),
            moment(run["created_at"], "%Y-%m-%d").removesuffix(" UTC") if with_date else "",
            run["waiting_for"] or "",
        )
        for run in runs
    ]
    headers = ("Run", "Title", "Study", "Status", "Result", "Added", "Waiting for")
    output.table(headers, rows, figures={"Run", "Result"}, whole={"Status", "Added"})
    if with_date and any(map(_finding_mark, runs)):
        output.say(("  ! marks a run with findings, which `pmemdash show` lists.", "dim"))


def _finding_mark(run: Document) -> Part:
    severities = {finding["severity"] for finding in run["findings"] if not finding["acknowledged"]}
    if "error" in severities:
        return " !", "bold red"
    return (" !", "yellow") if "warning" in severities else ""


def _headline(headline: Document | None) -> str:
    return f"{headline['title']} {quantity(headline)}" if headline else ""


def show_batch(api: "Api", batch: Document) -> None:
    runs = batch["runs"]
    studies = {run["study"]["name"] for run in runs}
    if runs:
        where = f"the study {studies.pop()}" if len(studies) == 1 else f"{len(studies)} studies"
        output.say((f"{count(len(runs), 'run')} in {where}", "bold"))
        show_runs(runs, with_study=len(studies) > 1)
    else:
        output.say(("Nothing new was stored", "bold"))
    show_skipped(batch.get("skipped", []))
    show_findings(_findings_by_run(runs))
    for run in runs:
        if run["failure"]:
            show_failure(f"Run {run['number']}", run["failure"])
    if runs:
        output.say()
        batch_page = api.page_url(f"/batches/{batch['batch']}")
        for url in map(api.run_url, runs) if len(runs) <= _MOST_LINKS else [batch_page]:
            output.link(url)


def _findings_by_run(runs: list[Document]) -> list[Document]:
    """Each once, naming its runs unless all of them have it. Of a kind that is no error, only the first few."""
    from pmemdash.analysis.naming import listing

    alike: dict[str, tuple[Document, dict[str, None]]] = {}
    wordings: dict[str, dict[str, int]] = defaultdict(dict)
    for run in runs:
        for own in _findings(run):
            known = wordings[own["code"]]
            is_late = known.setdefault(own["message"], len(known)) >= _MOST_WORDINGS
            folds = is_late and own["severity"] != "error" and len(runs) > 1
            finding = own | {"message": "More of this kind, which `pmemdash show RUN` lists."} if folds else own
            alike.setdefault(repr(finding), (finding, {}))[1][str(run["number"])] = None
    return [
        finding if len(numbers) == len(runs) else finding | {"message": f"Run {listing(numbers)}: {finding['message']}"}
        for finding, numbers in alike.values()
    ]


def _findings(run: Document) -> list[Document]:
    """Without the one that its failure repeats."""
    return [one for one in run["findings"] if not run["failure"] or one["message"] != run["failure"]["message"]]


def show_run(api: "Api", run: Document, *, everything: bool) -> None:
    output.say((f"Run {run['number']}  {run['title']}  ", "bold"), state(run))
    output.fields(
        {
            "Study": run["study"]["name"],
            "Step": run["step"],
            "Waiting for": run["waiting_for"],
            "Target": "\n".join(map(_target, run["targets"])),
            "Measured": moment(run["measured_at"]) or ("undated" if run["trials"] else None),
            "Labels": label_list(run["labels"]),
        }
    )
    if run["failure"]:
        show_failure("It", run["failure"])
    if run["trials"] and run["status"] in ("failed", "cancelled"):
        output.heading(("It did not succeed, so these figures are in no comparison.", "yellow"))
    show_trials(run, run["labels"], everything=everything)
    show_findings(_findings(run))
    if run["artifacts"]:
        rows = [
            (file["name"], size(file["size_bytes"]), ("unreadable", "red") if file["error"] else file["format"] or "")
            for file in run["artifacts"]
        ]
        output.say()
        output.table(("File", "Size", "Format"), rows, figures={"Size"})
    if everything:
        for target in run["targets"]:
            show_environment(target)
    if "log" in run:
        output.heading("Log" if run["log"] else "The log is empty.")
        output.fields(
            (moment(entry["at"], "%H:%M:%S"), (entry["text"].rstrip(), _LOG_STYLES[entry["kind"]]))
            for entry in run["log"]
        )
    output.say()
    output.link(api.run_url(run))


def _target(target: Document) -> str:
    name = target["name"] if target["part"] == "server" else f"{target['name']} ({target['part']})"
    return f"{name}: {_volumes(target['volumes'])}" if target["volumes"] else name


def _volumes(volumes: Document) -> str:
    return ", ".join(f"{role} on {volume['name']} ({volume['path']})" for role, volume in volumes.items())


def show_preview(preview: Document, repeat: int) -> None:
    length = quantity({"value": preview["expected_s"]}, "s")
    output.say((f"This would make {count(repeat, 'run')}, with {length} of benchmark in all.", "bold"))
    # A job file is printed below, as it will run.
    params = {name: value for name, value in preview["params"].items() if value is not None and "\n" not in str(value)}
    output.fields(
        {"Volumes": _volumes(preview["volumes"]), "Params": label_list(params), "Labels": label_list(preview["labels"])}
    )
    if moves := preview.get("migration"):
        route = f"{count(moves['count'], 'migration')} between {moves['source']} and {moves['to']}"
        output.say(f"Each run goes on for as long as it needs for {route}, after {moves['after_s']} s of steady load.")
    if waits := preview.get("waiting_for"):
        output.say(("It would wait. ", "yellow"), waits)
    show_findings(preview["findings"])
    for name, content in preview["files"].items():
        output.heading(name)
        output.say_verbatim(content.rstrip())
