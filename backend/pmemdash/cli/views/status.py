"""The state of the service."""

from datetime import datetime, timedelta

from pmemdash.cli import output
from pmemdash.cli.output import Document, Part
from pmemdash.cli.views.values import moment

_STYLES = {"error": "bold red", "warning": "bold yellow"}


def problem_words(problem: Document) -> Part:
    severity = problem["severity"]
    return output.text((f"{severity.capitalize()}: ", _STYLES[severity]), f"{problem['message']} {problem['advice']}")


def show_status(status: Document) -> None:
    for problem in status["problems"]:
        output.say_verbatim(problem_words(problem))
    if not status["problems"]:
        output.say(("All is well.", "green"))
    output.fields({"Version": status["version"], "Redis": "answers" if status["redis_answers"] else "does not answer"})

    output.heading("Queues")
    figures = ("Workers", "Waiting runs", "Waiting jobs", "Oldest waiting run")
    output.table(("Queue", *figures), map(_queue_row, status["queues"]), figures=figures)

    output.heading("Workers and schedulers")
    now = datetime.fromisoformat(status["now"])
    if rows := [_process_row(one, now) for one in status["processes"]]:
        headers = ("Kind", "Machine", "PID", "Sites", "At once", "Version", "Started", "State")
        output.table(headers, rows, figures={"PID", "At once"})
    else:
        output.say("None has reported in the last hour.")


def _length(seconds: float | None) -> str:
    return "" if seconds is None else str(timedelta(seconds=round(seconds)))


def _queue_row(queue: Document) -> tuple[Part, ...]:
    counts = (f"{queue[name]:,}" for name in ("worker_count", "waiting_runs", "waiting_jobs"))
    name = "ingest" if queue["site"] is None else f"site {queue['site']}"
    return name, *counts, _length(queue["oldest_waiting_run_s"])


def _process_row(one: Document, now: datetime) -> tuple[Part, ...]:
    silent_s = (now - datetime.fromisoformat(one["seen_at"])).total_seconds()
    return (
        one["kind"],
        one["machine"],
        str(one["pid"]),
        ", ".join(one["sites"]),
        "" if one["kind"] == "scheduler" else str(one["concurrency"]),
        one["version"],
        moment(one["started_at"]),
        ("alive", "green") if one["alive"] else (f"silent for {_length(silent_s)}", "yellow"),
    )
