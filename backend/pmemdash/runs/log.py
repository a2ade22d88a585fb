"""The log that people watch while a run goes on."""

from typing import Literal

from sqlalchemy.orm import Session

from pmemdash.runs.models import LogEntry, Run


def write_log(db: Session, run: Run, text: str, kind: Literal["note", "output", "error"] = "note") -> None:
    db.add(LogEntry(run_id=run.id, kind=kind, text=text))
