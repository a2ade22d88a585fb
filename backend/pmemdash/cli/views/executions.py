"""A plan at work, and what came of it."""

import shlex

from rich.spinner import Spinner

from pmemdash.cli import output
from pmemdash.cli.output import Document
from pmemdash.cli.views.comparison import show_claim
from pmemdash.cli.views.notes import show_findings
from pmemdash.cli.views.plans import show_omissions, span
from pmemdash.cli.views.progress import LiveOnTerminal
from pmemdash.cli.views.values import count


def _command(execution: Document, verb: str) -> str:
    return f"pmemdash study {verb} {shlex.quote(execution['study']['name'])}"


def _tally(execution: Document) -> str:
    counts = execution["counts"]
    others = "".join(f", {counts[state]:,} {state}" for state in ("failed", "skipped") if counts[state])
    return f"{counts['succeeded']:,} of {count(counts['total'], 'run')} succeeded{others}."


def _time_left(execution: Document) -> str:
    if not execution["left_s"]:
        return ""
    steps = f", and {count(n, 'manual step')}" if (n := execution["manual_steps_left"]) else ""
    return f" About {span(execution['left_s'], execution['longest_left_s'])} left{steps}."


def _call_to_act(execution: Document) -> str | None:
    if step := execution["manual_step"]:
        lines = [f"Manual step: {step['text']}", step["problem"], f"When it is done: {_command(execution, 'resume')}"]
        return "\n".join(filter(None, lines))
    return f"To go on: {_command(execution, 'resume')}" if execution["status"] == "paused" else None


class PlanProgress(LiveOnTerminal):
    """On standard error: one live line on a terminal, and a line for each change anywhere else."""

    def __init__(self) -> None:
        super().__init__()
        self._spinner = Spinner("dots")
        self._state = ""
        self._call: str | None = None
        self._failures: list[Document] = []

    def show(self, execution: Document) -> None:
        for failed in execution["failures"]:
            if failed not in self._failures:
                output.tell((_failure_line(failed), "red"))
        doing = execution["doing"]
        state = f"{_tally(execution)} {doing}{'.' if doing[-1:].isalnum() else ''}"
        if self._live:
            self._spinner.update(text=output.text(state, (_time_left(execution), "dim")))
            self._live.update(self._spinner)
        elif state != self._state:
            output.tell(state, _time_left(execution))
        if (call := _call_to_act(execution)) and call != self._call:
            output.tell((call, "bold yellow"))
        self._state, self._call, self._failures = state, call, execution["failures"]


def _failure_line(failed: Document) -> str:
    subject = f"Run {failed['run_number']}" if failed["run_number"] else "Not started"
    case = f"{failed['experiment']} {failed['name']}".strip()
    return f"{subject} ({case}): {failed['failure']['message']}"


def show_execution(execution: Document) -> None:
    output.say((f"{execution['title']}, in {execution['study']['name']}", "bold"))
    output.say(f"{execution['doing']} {_tally(execution)}{_time_left(execution)}")
    untils = [f"{case['experiment']} {case['name']}: {case['until']}" for case in execution["cases"] if case["until"]]
    for note in [*execution["notes"], *untils]:
        output.say(f"  {note}")
    show_omissions("Cases left out", execution["left_out"])
    if execution["failures"]:
        output.heading("Failed")
        for failed in execution["failures"]:
            output.say(f"  {_failure_line(failed)}")
        if execution["status"] not in ("cancelling", "cancelled"):
            output.say_verbatim(("To run them again: ", "dim"), _command(execution, "retry"))
    if call := _call_to_act(execution):
        output.say_verbatim((call, "bold yellow"))
    elif not execution["finished_at"]:
        output.say_verbatim(("To follow it: ", "dim"), f"{_command(execution, 'status')} --wait")


def show_results(results: Document, *, has_other_runs: bool) -> None:
    for figure in results["figures"]:
        output.heading(figure["title"])
        output.say(figure["sentence"])
    for claim in results["claims"]:
        output.heading(f"Claim: {claim['text']}")
        show_claim(claim)
        show_findings(claim["findings"])
    if has_other_runs and results["claims"]:
        output.say()
        output.say(
            "The figures are of the whole study. The claims are judged on these runs alone, and on all on its page."
        )
    output.say()
