"""Findings, failures and other remarks."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from pmemdash.cli import output
from pmemdash.cli.output import Document, Part
from pmemdash.cli.views.values import count, moment

_STYLES = {"error": "bold red", "warning": "yellow", "info": "dim"}


def show_findings(findings: Iterable[Document]) -> None:
    """Findings of one kind stand together, and why they matter is said once."""
    kinds: dict[tuple[str | None, ...], dict[tuple[str, str | None], Document]] = {}
    for one in findings:
        kind = tuple(one.get(name) for name in ("severity", "code", "why", "advice"))
        kinds.setdefault(kind, {}).setdefault((one["message"], _acknowledged(one)), one)
    rows: list[tuple[Part, Part | None]] = []
    for (_, code, why, advice), own in kinds.items():
        for (message, acknowledged), one in own.items():
            severity = (one["severity"], "dim" if acknowledged else _STYLES[one["severity"]])
            rows += [(severity, output.text(message, (f" [{code}]" if code else "", "dim"))), ("", acknowledged)]
        rows += [("", why and (f"Why: {why}", "dim")), ("", advice and (f"What to do: {advice}", "dim"))]
    if rows:
        output.say()
        output.fields(rows)


def _acknowledged(finding: Document) -> str | None:
    mark = finding.get("acknowledged")
    return f"Acknowledged by {mark['by']}, {moment(mark['at'])}: {mark['reason']}" if mark else None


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
