"""The queue, and reservations."""

from pmemdash.cli import output
from pmemdash.cli.output import Document
from pmemdash.cli.views.values import moment


def reservation_words(one: Document) -> str:
    who = f"In maintenance by {one['person']}" if one["kind"] == "maintenance" else f"Reserved for {one['person']}"
    note = f": {one['note']}" if one["note"] else ""
    return f"{who}, from {moment(one['starts_at'])} until {moment(one['ends_at']) or 'further notice'}{note}"


def show_reservation(one: Document) -> None:
    output.say((f"{one['machine']}  ", "bold"), reservation_words(one))


def show_queue(queue: Document) -> None:
    if not queue["machines"]:
        output.say("No hosts yet. Register one with `pmemdash host add`.")
    for machine in queue["machines"]:
        holder, hosts = machine["holder"], ", ".join(machine["hosts"])
        output.heading(machine["machine"], (f"  {hosts}" if hosts != machine["machine"] else "", "dim"))
        for one in machine["reservations"]:
            output.say(reservation_words(one), (f"  {one['id']}" if one["kind"] == "reservation" else "", "dim"))
        rows = [_row(holder, "now", "in use")] if holder else []
        rows += [
            _row(one, str(place), moment(one["expected_start"]) or "unknown")
            for place, one in enumerate(machine["waiting"], 1)
        ]
        headers = ("Place", "Run", "What", "Person", "Estimated start", "Estimated end", "Plan's end", "Waiting for")
        if rows:
            output.table(headers, rows)
        else:
            output.say("Nothing runs or waits.")


def _row(entry: Document, place: str, start: str) -> tuple[str, ...]:
    end = "overdue" if entry["overdue"] else moment(entry["expected_end"]) or "unknown"
    plan = (moment(entry["plan"]["expected_end"]) or "unknown") if entry["plan"] else ""
    number, person = str(entry["number"] or ""), entry["person"] or ""
    return place, number, entry["title"], person, start, end, plan, entry["waiting_for"] or ""
