"""Plans, their previews and their schedules."""

from collections import defaultdict
from datetime import datetime

from pmemdash.cli import output
from pmemdash.cli.output import Document
from pmemdash.cli.views.notes import show_findings
from pmemdash.cli.views.values import count, moment, size


def span(seconds: float, longest_s: float = 0) -> str:
    """An estimate, so in round figures."""

    def rounded(seconds: float) -> str:
        hours, minutes = divmod(round(seconds / 60), 60)
        return f"{seconds:.0f} s" if seconds < 90 else f"{hours} h {minutes} min" if hours else f"{minutes} min"

    return " to ".join(dict.fromkeys((rounded(seconds), rounded(max(seconds, longest_s)))))


def show_built_in(plans: list[Document]) -> None:
    def slots(plan: Document) -> str:
        return " ".join(f"[{slot['name']}]" if slot["optional"] else slot["name"] for slot in plan["slots"])

    rows = [(plan["name"], plan["title"], slots(plan)) for plan in plans]
    output.table(("Plan", "Title", "Slots"), rows, whole={"Plan"})


def show_omissions(heading: str, omissions: list[Document]) -> None:
    by_reason = defaultdict(list)
    for each in omissions:
        by_reason[each["reason"]].append(each["name"])
    if by_reason:
        output.heading(heading)
    for reason, names in by_reason.items():
        more = f" and {len(names) - 3} more" if len(names) > 3 else ""
        output.say(f"  {'; '.join(names[:3])}{more}: ", (reason, "yellow"))


def show_plan_preview(preview: Document) -> None:
    more = f", or up to {preview['most_runs']:,}" if preview["most_runs"] > preview["runs"] else ""
    length = span(preview["expected_s"], preview["longest_s"])
    runs = f"{count(preview['runs'], 'run')}{more}"
    output.say((f"{preview['title']}: {count(len(preview['cases']), 'case')}, {runs}, about {length}.", "bold"))
    rows = [
        (
            case["experiment"],
            case["name"],
            case["workload"],
            ", ".join(case["targets"]),
            " to ".join(map(str, dict.fromkeys((case["trials"], case["most_trials"])))),
            span(case["run_s"]),
        )
        for case in preview["cases"]
    ]
    if rows:
        output.table(("Experiment", "Case", "Workload", "Targets", "Trials", "Each"), rows, figures={"Trials", "Each"})
    output.heading("Written or created")
    written = [
        (each["target"], each["what"], each["path"] or "", size(each["size_bytes"]), "stays" if each["stays"] else "")
        for each in preview["footprint"]
    ]
    if written:
        output.table(("Target", "What", "Where", "Size", "Afterwards"), written, figures={"Size"})
    for sentence in preview["creates"]:
        output.say(f"  {sentence}")
    if preview["manual_steps"]:
        output.heading("Manual steps")
    for number, step in enumerate(preview["manual_steps"], 1):
        output.say(f"  {number}. {step}")
    show_omissions("Cases left out", preview["left_out"])
    show_omissions("Figures that these hosts cannot supply in full", preview["missing_figures"])
    show_omissions("Claims that these hosts cannot supply in full", preview["missing_claims"])
    show_findings(preview["findings"])
    if preview["obstacle"]:
        output.say((preview["obstacle"], "bold red"))


def show_schedules(schedules: list[Document]) -> None:
    if not schedules:
        output.say("No schedule. --cron adds one.")
    for each in schedules:
        output.say((f"{each['in_words']} ({each['zone']})", "bold"))
        times = [f"{datetime.fromisoformat(time):%a %Y-%m-%d %H:%M %z}" for time in each["next_times"][:3]]
        last = each["last_at"] and f"{moment(each['last_at'])}: {each['last_result']}"
        next_times = "\n".join(times) or "It is off."
        output.fields(
            {"Id": each["id"], "Cron": each["cron"], "Scale": each["scale"], "Next": next_times, "Last": last}
        )
