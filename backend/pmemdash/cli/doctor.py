"""`pmemdash doctor`."""

from dataclasses import asdict

import typer

from pmemdash.cli import options, output
from pmemdash.cli.errors import ExitStatus
from pmemdash.cli.output import Document

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}


def doctor(as_json: options.AsJson = False) -> None:
    """Check the installation, and say what to do about each problem. It changes nothing, and exits 1 if a check fails.

    Example: pmemdash doctor
    """
    from pmemdash.cli.checkups.examination import examine

    results = examine()
    healthy = all(result.verdict != "failed" for result in results)
    output.report({"healthy": healthy, "checks": [asdict(result) for result in results]}, _show, as_json)
    if not healthy:
        raise typer.Exit(ExitStatus.FAILED)


def _show(document: Document) -> None:
    rows = [
        [
            check["check"].replace("_", " "),
            (check["verdict"], _STYLES[check["verdict"]]),
            output.text(check["message"], (f"\n{check['advice']}" if check["advice"] else "", "cyan")),
        ]
        for check in document["checks"]
    ]
    output.table(["Check", "Verdict", "Found, and what to do"], rows, whole=["Check", "Verdict"])
