"""Findings, failures and other remarks."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from pmemdash.cli import output
from pmemdash.cli.output import Document

_STYLES = {"error": "bold red", "warning": "yellow", "info": "dim"}


def show_findings(findings: Iterable[Document]) -> None:
    distinct = dict.fromkeys((finding["severity"], finding["message"]) for finding in findings)
    if distinct:
        output.say()
        output.fields(((severity, _STYLES[severity]), message) for severity, message in distinct)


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
