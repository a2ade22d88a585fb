"""What a file would give, told before anything is stored."""

from collections.abc import Iterable

from pmemdash.formats.base import Hints
from pmemdash.formats.registry import detect
from pmemdash.metrics.records import Window
from pmemdash.results.intake import Item
from pmemdash.results.reading import Entered, report_item
from pmemdash.uploads.planning import labels_of
from pmemdash.uploads.schemas import FileFacts, Inspected, Rules, Skipped

_MOST_TRIALS = 20
_MOST_DEVICES = 200


def inspect(item: Item, rules: Rules) -> Inspected:
    window = Window(**rules.window.model_dump()) if rules.window else None
    entered = Entered([role.model_dump() for role in rules.roles], window, labels_of(item.name, rules))
    report = report_item(item, rules.hints, entered)
    devices = {one.labels.get("device") for one in report.measurements if one.metric == "iops"}
    return Inspected(
        name=item.name,
        source=item.source,
        sha256=item.sha256 or None,
        size_bytes=item.size_bytes,
        redacted=item.redacted,
        format=report.format,
        error=report.error,
        warnings=report.warnings,
        measured_at=next((trial.measured_at for trial in report.trials if trial.measured_at), None),
        trial_count=len(report.trials),
        trials=report.trials[:_MOST_TRIALS],
        devices=sorted(filter(None, devices))[:_MOST_DEVICES],
        migration_count=len(report.migrations),
        label_values=report.label_values,
    )


def facts_of(items: Iterable[Item], hints: Hints) -> tuple[list[FileFacts], list[Skipped]]:
    """What planning needs to know of each file that can be taken, and why the others cannot."""
    facts, skipped = [], []
    for item in items:
        if item.open is None:
            problem = item.problem or ""
            skipped.append(Skipped(name=item.name, code="unusable", reason=problem, error=f"{item.name}: {problem}"))
            continue
        with item.open() as file:
            facts.append(FileFacts(name=item.name, sha256=item.sha256, format=detect(file, item.name, hints)))
    return facts, skipped
