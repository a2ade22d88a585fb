"""Findings, failures and other remarks."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from pmemdash.cli import output
from pmemdash.cli.output import Document
from pmemdash.cli.views.values import count

_STYLES = {"error": "bold red", "warning": "yellow", "info": "dim"}


def show_findings(findings: Iterable[Document]) -> None:
    distinct = dict.fromkeys((finding["severity"], finding["message"]) for finding in findings)
    if distinct:
        output.say()
        output.fields(((severity, _STYLES[severity]), message) for severity, message in distinct)


def show_skipped(skipped: list[Document]) -> None:
    if skipped:
        output.heading(f"Skipped {count(len(skipped), 'file')}")
        output.table(("File", "Why"), [(one["name"], one["reason"]) for one in skipped])
        stored = (one for one in skipped if one["code"] == "known" and one["error"])
        show_findings({"severity": "error", "message": one["error"]} for one in stored)


def show_failure(subject: str, failure: Document) -> None:
    step = f" at the step {failure['step']}" if failure["step"] else ""
    output.heading((f"{subject} failed{step}", "red"))
    output.fields(
        {"Cause": failure["message"], "Output": (failure["output"] or "").strip(), "Advice": failure["advice"]}
    )


def failure_words(failure: Document) -> str:
    return "\n".join(filter(None, (failure["message"], (failure["output"] or "").strip(), failure["advice"])))


def tell_passed_over(passed_over: Mapping[Path, str]) -> None:
    for path, reason in passed_over.items():
        output.tell((f"Left out {path}: {reason}.", "dim"))
