"""Histories: the sentence, the points, and then what happened along them."""

from pmemdash.cli import output
from pmemdash.cli.output import Document
from pmemdash.cli.views.values import count, moment, quantity

_EFFECT_STYLES = {"better": "green", "worse": "red", "neither": ""}


def show_histories(found: list[Document]) -> None:
    if not found:
        output.say("No such case has a history. One starts shortly after a batch with that case has ended.")
        return

    def row(one: Document) -> list[str]:
        figure = {"value": one["last_value"], "bound": one["last_bound"]}
        last = "" if one["last_value"] is None else quantity(figure, one["metric"]["unit"])
        figures = [str(one["point_count"]), last, moment(one["last_at"]), str(one["open_changes"] or "")]
        return [one["name"], one["machine"] or "", one["metric"]["name"], *figures, one["case_id"]]

    headers = ["Case", "Machine", "Metric", "Points", "Last", "Measured", "Open changes", "Id"]
    output.table(headers, map(row, found), figures=("Points", "Last", "Open changes"), whole=("Id",))


def show_history(history: Document) -> None:
    output.say((history["sentence"], "bold"))
    if history["native_sentence"]:
        output.say(history["native_sentence"])
    output.heading(_place(history), f", from {history['source']}" if history["source"] else "")
    headers = ["Measured", "Value", "Trials", "Noise band", "Of native", "Study", "Remarks"]
    rows = [_point_row(history, point) for point in history["points"]]
    output.table(headers, rows, figures=("Value", "Trials", "Of native"), whole=("Measured",))

    for change in history["changes"]:
        _show_change(change, "Change point")
    if history["notes"]:
        output.heading("Notes")
        output.fields(
            (moment(one["at"]), f"{one['text']} ({one['created_by'] or 'unknown'})") for one in history["notes"]
        )
    for trials, why in ((history["undated"], "no date"), (history["left_out"], "left out, as in comparisons")):
        if trials:
            output.say(f"Not plotted: {count(len(trials), 'trial')} ({why}).")
    if len(history["lines"]) > 1:
        output.say("Lines, to pick with --source and --part: ", "; ".join(one["name"] for one in history["lines"]))


def show_changes(found: list[Document]) -> None:
    if not found:
        output.say("No change point is open.")
    for change in found:
        _show_change(change, _place(change))


def _place(one: Document) -> str:
    return f"{one['name']} on {one['machine']}" if one["machine"] else str(one["name"])


def _point_row(history: Document, point: Document) -> list[str]:
    unit, band, native = history["metric"]["unit"], point["band"], point["native"]
    limits = " to ".join(quantity({"value": band[end]}, unit) for end in ("low", "high")) if band else ""
    has_ratio = native and native["ratio"] is not None
    share = quantity({"value": 100 * native["ratio"], "bound": native["bound"]}, "%") if has_ratio else ""
    remarks = [mark["sentence"] for mark in history["marks"] if mark["at"] == point["at"]]
    remarks += [warning["code"] for warning in point["warnings"]] + ["in progress"] * point["in_progress"]
    value = quantity(point["side"], unit)
    return [moment(point["at"]), value, str(point["side"]["n"]), limits, share, point["study"], " ".join(remarks)]


def _show_change(change: Document, title: str) -> None:
    output.heading(title)
    output.say((change["sentence"], _EFFECT_STYLES[change["effect"]]))
    status = change["status"]
    if change["decided_at"]:
        status += f" by {change['decided_by'] or 'unknown'}, {moment(change['decided_at'])}"
    differences = (
        f"{one['title']}: {one['other_value']} to {one['value']}" for one in change["environment"]["differences"]
    )
    output.fields(
        {
            "Differed": "\n".join(differences) or "nothing that was recorded",
            "Status": status if change["detected"] else f"{status}; the trials no longer show it",
            "Reason": change["reason"],
            "Id": change["id"],
        }
    )
