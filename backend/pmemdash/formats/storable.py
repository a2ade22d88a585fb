"""Makes the text that a reader took from a file fit to be stored."""

import re
from collections.abc import Iterable
from dataclasses import replace

from pmemdash.formats.base import Parsed
from pmemdash.metrics.labels import MAX_VALUE_LENGTH, Labels
from pmemdash.metrics.migrations import Migration
from pmemdash.metrics.records import Measurement, Series

_UNSTORABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


def storable(text: str, limit: int = 4 * MAX_VALUE_LENGTH) -> str:
    return _UNSTORABLE.sub("\ufffd", text[:limit])


def _storable_labels(labels: Labels) -> Labels:
    return {key: storable(value, MAX_VALUE_LENGTH) for key, value in labels.items()}


def _tidy(records: Iterable[Measurement | Series]) -> None:
    for record in records:
        record.metric = storable(record.metric, MAX_VALUE_LENGTH)
        record.unit = storable(record.unit)
        record.labels = _storable_labels(record.labels)


def _tidy_migration(one: Migration) -> None:
    one.id = storable(one.id, MAX_VALUE_LENGTH)
    texts = (one.failure, one.vm, one.source, one.destination)
    one.failure, one.vm, one.source, one.destination = (text and storable(text) for text in texts)
    one.details = {key: storable(value) for key, value in one.details.items()}
    one.figures = {
        storable(metric, MAX_VALUE_LENGTH): replace(figure, origin=storable(figure.origin))
        for metric, figure in one.figures.items()
    }


def make_storable(parsed: Parsed) -> None:
    """Keep out what PostgreSQL and JSON refuse: NUL and lone surrogates."""
    _tidy([*parsed.measurements, *parsed.series])
    for result in parsed.results:
        _tidy(result.measurements)
        result.place = storable(result.place)
        result.case, result.details = _storable_labels(result.case), _storable_labels(result.details)
        result.findings = [replace(finding, message=storable(finding.message)) for finding in result.findings]
    for migration in parsed.migrations:
        _tidy_migration(migration)
    for entry in parsed.label_values:
        entry.value = storable(entry.value, MAX_VALUE_LENGTH)
    parsed.findings = [replace(finding, message=storable(finding.message)) for finding in parsed.findings]
    parsed.facts = _storable_labels(parsed.facts)
    parsed.warnings = [storable(warning) for warning in parsed.warnings]
