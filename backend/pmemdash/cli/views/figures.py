"""The trials and measurements of a file or a run."""

from collections import defaultdict

from pmemdash.cli import output
from pmemdash.cli.output import Document
from pmemdash.cli.views.migrations import show_migrations
from pmemdash.cli.views.notes import show_findings
from pmemdash.cli.views.values import count, label_list, moment, quantity

_MAIN_METRICS = (
    "iops",
    "throughput",
    "batch_requests",
    "bandwidth",
    "latency_mean",
    "latency_p99",
    "total_latency_p99",
    "cpu_busy",
    "recovery_time",
    "migration_duration",
    "migration_downtime",
)


def show_file(report: Document, *, everything: bool) -> None:
    output.heading(report["name"], (f"  {report['format'] or ''}".rstrip(), "not bold dim"))
    if report["error"]:
        show_findings([{"severity": "error", "message": report["error"]}])
        return
    show_trials(report, {}, everything=everything)
    findings = [finding for trial in report["trials"] for finding in trial["findings"]]
    said = {finding["message"] for finding in findings}
    warnings = [{"severity": "warning", "message": words} for words in report["warnings"] if words not in said]
    show_findings(findings + warnings)


def show_trials(document: Document, known_labels: dict[str, str], *, everything: bool) -> None:
    """`known_labels` are on the screen already."""
    by_trial = defaultdict(list)
    for measurement in document["measurements"]:
        if measurement["labels"].get("source") != "migration":  # those have a table of their own
            by_trial[measurement["trial"]].append(measurement)
    trials, hidden = document["trials"], 0
    of_migrations = {one["trial"] for one in document["migrations"]}
    for number, trial in enumerate(trials, 1):
        if trial["key"] in of_migrations and not (by_trial[trial["key"]] or trial.get("excluded_reason")):
            continue
        if len(trials) > 1:
            output.heading(f"Trial {number} of {len(trials)}")
        own = {key: value for key, value in trial["labels"].items() if known_labels.get(key) != value}
        invalid, excluded = trial["invalid_reason"], trial.get("excluded_reason")
        output.fields(
            {
                "Labels": label_list(own),
                "Measured": moment(trial["measured_at"]) if len(trials) > 1 or not known_labels else None,
                "In total": (total := trial.get("headline")) and f"{total['title']} {quantity(total)}",
                "Not valid": invalid and ("These figures are in no comparison. The error below says why.", "bold red"),
                "Excluded": excluded and (excluded, "yellow"),
            }
        )
        measurements = by_trial[trial["key"]]
        main = [one for one in measurements if _is_main(one)]
        if main and not everything:
            _show_main(main, trial, document["metrics"])
            hidden += len(measurements) - len(main)
        elif measurements:
            _show_all(measurements, trial)
    if hidden:
        output.say()
        output.fields({"--all": (f"lists {count(hidden, 'more figure')}", "dim")})
    show_migrations(document["migrations"], everything=everything)


def _is_main(measurement: Document) -> bool:
    """A command's numbers were each asked for by name."""
    is_wanted = measurement["metric"] in _MAIN_METRICS or measurement["labels"].get("source") == "command"
    return bool(is_wanted and measurement["layer"] == "whole")


def _part(measurement: Document, trial: Document) -> tuple[str, str]:
    own = {key: value for key, value in measurement["labels"].items() if trial["labels"].get(key) != value}
    own.pop("source", None)
    return measurement["labels"].get("source", ""), label_list(own)


def _show_main(measurements: list[Document], trial: Document, metrics: Document) -> None:
    """A table for each tool, with a row for each part and a column for each metric."""
    tables: dict[str, dict[str, dict[str, list[str]]]] = {}
    for one in measurements:
        source, part = _part(one, trial)
        tables.setdefault(source, {}).setdefault(part, {}).setdefault(one["metric"], []).append(quantity(one))
    for source, parts in tables.items():
        found = dict.fromkeys(name for cells in parts.values() for name in cells)
        names = [name for name in dict.fromkeys((*_MAIN_METRICS, *found)) if name in found]
        titles = [metrics[name]["title"] if name in metrics else name for name in names]
        rows = [[part or "all", *(", ".join(cells.get(name, [])) for name in names)] for part, cells in parts.items()]
        output.say()
        output.table([source, *titles], rows, figures=titles)


def _show_all(measurements: list[Document], trial: Document) -> None:
    rows = [
        (*_part(one, trial), one["metric"], quantity(one), "" if one["layer"] == "whole" else one["layer"])
        for one in measurements
    ]
    output.say()
    output.table(("Source", "Part", "Metric", "Value", "Layer"), rows, figures={"Value"})
