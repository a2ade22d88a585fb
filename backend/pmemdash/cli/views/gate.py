"""A gate's verdict, its cases, and what qualifies them."""

from pmemdash.cli import output
from pmemdash.cli.output import Document
from pmemdash.cli.views.notes import show_findings

_STYLES = {"pass": "green", "regressed": "red", "undecided": "yellow", "error": "red"}


def show_gate(report: Document) -> None:
    output.say((report["sentence"], f"bold {_STYLES[report['verdict']]}"))
    if problems := [one for one in report["problems"] if one["message"] not in report["sentence"]]:
        output.fields(("-", one["message"]) for one in problems)
    if report["cases"]:
        output.say()
        output.table(
            ("Verdict", "Metric", "Case" if report["against"] else "Claim", "Result"),
            [
                ((case["verdict"], _STYLES[case["verdict"]]), case["metric"] or "", case["name"], case["sentence"])
                for case in report["cases"]
            ],
            whole={"Verdict", "Metric"},
        )
    if report["not_in_batch"]:
        output.heading("In the baseline, and not in the batch")
        output.fields(("-", name) for name in report["not_in_batch"])
    if report["environment"]:
        output.heading("The environment differs")
        rows = [(one["title"], one["value"], one["other_value"]) for one in report["environment"]]
        output.table(("", "Batch", "Baseline"), rows)
    show_findings(report["findings"])
