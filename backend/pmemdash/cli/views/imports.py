"""What an upload would store."""

from pmemdash.cli import output
from pmemdash.cli.output import Document
from pmemdash.cli.views.notes import show_findings, show_skipped
from pmemdash.cli.views.values import count, label_list, moment, quantity


def show_plan(plan: Document) -> None:
    output.say((f"This would make {count(len(plan['runs']), 'run')}. Nothing was stored.", "bold"))
    for run in plan["runs"]:
        dates = [run["measured_at"], *(file["measured_at"] for file in run["files"])]
        when = moment(next(filter(None, dates), None), "%Y-%m-%d").removesuffix(" UTC") or "undated"
        where = "added to a stored run" if run["add_to"] else when
        output.heading(f"{run['study']}  {label_list(run['labels'])}".rstrip(), (f"  {where}", "not bold dim"))
        output.table(("File", "Format", "Holds"), [_row(file) for file in run["files"]])
        errors = [{"severity": "error", "message": file["error"]} for file in run["files"] if file["error"]]
        warnings = [
            {"severity": "warning", "message": f"{file['name']}: {warning}"}
            for file in run["files"]
            for warning in file["warnings"]
        ]
        show_findings(errors + warnings)
    show_skipped(plan["skipped"])


def _row(file: Document) -> tuple[str, output.Part, str]:
    headline = file["trials"][0]["headline"] if file["trial_count"] == 1 else None
    holds = f"{headline['title']} {quantity(headline)}" if headline else count(file["trial_count"], "trial")
    if file["migration_count"]:
        holds = count(file["migration_count"], "migration")
    if file["error"]:
        return file["name"], ("unreadable", "red"), ""
    return file["name"], file["format"], holds + (", with passwords taken out" if file["redacted"] else "")
