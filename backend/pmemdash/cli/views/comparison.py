"""A comparison: the sentence, the table, and then all that qualifies them."""

from collections import defaultdict

from pmemdash.cli import output
from pmemdash.cli.output import Document, Part
from pmemdash.cli.views.notes import show_findings
from pmemdash.cli.views.values import count, label_list, quantity

_BETTER = {"higher": ", higher is better", "lower": ", lower is better", "neither": ""}
_VERDICT_STYLES = {"shown": "green", "refuted": "red", "undecided": "yellow"}


def show_claim(claim: Document) -> None:
    output.say((claim["sentence"], _VERDICT_STYLES[claim["verdict"]]))


def show_comparison(comparison: Document) -> None:
    output.say((comparison["sentence"], "bold"))
    if claim := comparison["claim"]:
        show_claim(claim)
    metric = comparison["metric"]
    if comparison["cells"]:
        source = f" from {comparison['source']}" if comparison["source"] else ""
        output.heading(metric["title"], (f"{source}{_BETTER[metric['better']]}", "not bold"))
        _show_cells(comparison["cells"], comparison)
    if comparison["totals"]:
        output.heading("With the parts combined")
        _show_cells(comparison["totals"], comparison)
    if comparison["cells"]:
        output.say()
        output.fields([*_remarks(comparison["cells"]), ("In common", label_list(comparison["common_labels"]))])
    if comparison["unpaired"]:
        output.heading("Without a partner")
        output.fields(("-", case["sentence"]) for case in comparison["unpaired"])
    if comparison["left_out"]:
        output.heading("Left out")
        _show_left_out(comparison["left_out"])
    for between in comparison["environments"]:
        _show_environment(between)
    show_findings(comparison["findings"])


def _show_environment(between: Document) -> None:
    if between["differences"]:
        output.heading("Environment", f" in {', '.join(between['cases'])}" if between["cases"] else "")
        rows = [(one["title"], one["value"], one["other_value"]) for one in between["differences"]]
        output.table(("Differs in", between["side"], between["baseline"]), rows)
        hidden = f"  Hidden: {between['equal_count']} equal, and {len(between['expected'])} expected to differ."
        output.say((hidden, "dim"))


def _show_cells(cells: list[Document], comparison: Document) -> None:
    unit = comparison["metric"]["unit"]
    headers = ("Case", comparison["by"] + " ", "Value", "Baseline", "Ratio", "95% interval", "Trials", "Claim")
    rows: list[tuple[Part, ...]] = []
    for cell in cells:
        verdict = cell["claim"] and cell["claim"]["verdict"]
        ratio, interval = _ratio(cell)
        rows.append(
            (
                cell["name"],
                cell["side"]["name"],
                quantity(cell["side"], unit),
                quantity(cell["baseline_side"], unit),
                (ratio, "bold"),
                interval,
                f"{cell['n']} : {cell['baseline_n']}",
                (verdict, _VERDICT_STYLES[verdict]) if verdict else "",
            )
        )
    output.table(headers, rows, figures=headers[2:7], whole={"Claim"})


def _ratio(cell: Document) -> tuple[str, str]:
    from pmemdash.analysis.naming import digits_apart, show_number, show_quantity

    if cell["ratio"] is None:
        return "none", "none"
    digits = digits_apart((cell["low"], cell["high"], cell["ratio"], 1.0), fewest=3 if cell["ratio"] < 1 else 4)
    rough = not cell["bound"] and (cell["side"]["approximate"] or cell["baseline_side"]["approximate"])
    ratio = ("~" if rough else "") + show_quantity(cell["ratio"], "", cell["bound"], digits)
    if cell["low"] is None or cell["high"] is None:
        return ratio, "none"
    return ratio, " to ".join(show_number(cell[limit], digits=digits) for limit in ("low", "high"))


def _remarks(cells: list[Document]) -> list[tuple[str, str]]:
    """Each remark once, naming its rows unless it holds for all."""
    from pmemdash.analysis.naming import listing

    rows: dict[tuple[str, str], list[str]] = defaultdict(list)
    for cell in cells:
        remarks = [
            ("Sides differ", f"{one['label']}: {one['value'] or 'none'} against {one['other_value'] or 'none'}")
            for one in cell["differences"]
        ]
        for side in (cell["side"], cell["baseline_side"]):
            remarks += [
                ("Mixed", f"{label} in {side['name']}: {listing(value or 'none' for value in values)}")
                for label, values in side["varying"].items()
            ]
        if cell["reason"]:
            remarks.append(("No ratio" if cell["ratio"] is None else "No interval", cell["reason"]))
        for remark in dict.fromkeys(remarks):
            rows[remark].append(f"{cell['name']} {cell['side']['name']}".strip())
    return [
        (kind, words if len(names) == len(cells) else f"{words} ({listing(names)})")
        for (kind, words), names in rows.items()
    ]


def _show_left_out(left_out: list[Document]) -> None:
    from pmemdash.analysis.naming import listing

    by_reason: dict[str, dict[str, None]] = defaultdict(dict)
    for one in left_out:
        by_reason[one["reason"]][str(one["run_number"])] = None
    output.fields((count(len(runs), "run"), f"{reason} ({listing(runs)})") for reason, runs in by_reason.items())
