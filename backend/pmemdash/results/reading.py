"""Files to trials, with no database. `pmemdash parse` and ingest both go through here."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Any, BinaryIO

from pmemdash.analysis.migration.trials import assemble_run
from pmemdash.analysis.reduce import combine_parts, source_of
from pmemdash.analysis.sources import COLLECTORS
from pmemdash.analysis.validity.registry import judge
from pmemdash.analysis.validity.subjects import subject_of
from pmemdash.formats import named_numbers
from pmemdash.formats.assembly import AssembledTrial, RunFile
from pmemdash.formats.base import Hints, Parsed, ParseError
from pmemdash.formats.registry import parse
from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.explanations import explain
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding, Series, Window
from pmemdash.metrics.summary import series_stats
from pmemdash.results.intake import Item
from pmemdash.results.schemas import FileReport, Headline, MeasurementOut, MetricOut, SeriesOut, TrialReport

log = logging.getLogger(__name__)
_HEADLINE_METRICS = ("throughput", "iops", "bandwidth", "recovery_time", "migration_duration")


def read_file(file: BinaryIO, name: str, hints: Hints) -> Parsed:
    """Raises only ParseError, so that even a parser's bug cannot sink the other files of a batch."""
    try:
        return parse(file, name, hints)
    except (ParseError, OSError):
        raise
    except Exception as error:
        log.exception("A parser failed on %r", name)
        cause = f"pmemdash's parser failed on this file ({type(error).__name__}). Please report it, with the file."
        raise ParseError(cause, name=name) from error


def invalid_reason(findings: Iterable[Finding]) -> str | None:
    return next((finding.message for finding in findings if finding.severity == "error"), None)


def parsed_labels(trial: AssembledTrial) -> Labels:
    return trial.details | trial.case


def matching_rule(labels: Labels, rules: Sequence[Mapping[str, Any]]) -> Mapping[str, Any] | None:
    """The first role rule that matches the device. Case does not count, nor does a leading /dev/."""
    device = labels.get("device", "").lower()
    for rule in rules if device else ():
        glob = rule["device"].lower().removeprefix("/dev/")
        elsewhere = "target" in rule and labels.get("target", rule["target"]) != rule["target"]
        if (device == glob or fnmatchcase(device, glob)) and not elsewhere:
            return rule
    return None


def with_role(labels: Labels, rules: Sequence[Mapping[str, Any]]) -> Labels:
    rule = matching_rule(labels, rules)
    return labels | {"role": rule["role"]} if rule else labels


def headline(trial: AssembledTrial, rules: Sequence[Mapping[str, Any]] = ()) -> Headline | None:
    """The one figure that stands for a trial in a list, with all its parts combined.

    A collector's figure never stands for a benchmark that has figures of its own.
    """
    rows = [item for _, item in trial.measurements]
    rows = [item for item in rows if source_of(item) not in COLLECTORS] or rows
    named = [item.metric for item in rows if source_of(item) == named_numbers.SOURCE]
    for name in () if invalid_reason(trial.findings) else (*named, *_HEADLINE_METRICS):
        own = (item for item in rows if item.metric == name)
        if whole := combine_parts(name, [replace(item, labels=with_role(item.labels, rules)) for item in own]):
            title = describe(name).title
            return Headline(metric=name, title=title, unit=whole.unit, value=whole.value, bound=whole.bound)
    return None


def define_metrics(names: Iterable[str]) -> dict[str, MetricOut]:
    metrics = (describe(name) for name in dict.fromkeys(names))
    return {metric.name: MetricOut.model_validate(metric) for metric in metrics if metric.title != metric.name}


def describe_series(series: Series) -> SeriesOut:
    stats = series_stats(series)
    return SeriesOut(
        metric=series.metric,
        unit=series.unit,
        layer=series.layer,
        labels=series.labels,
        clock=series.axis.clock,
        count=stats.count,
        mean=stats.mean,
        min=stats.min,
        max=stats.max,
    )


@dataclass(frozen=True)
class Entered:
    """What people say of a file, beside its hints."""

    roles: Sequence[Mapping[str, Any]] = ()
    window: Window | None = None
    labels: Labels = field(default_factory=dict)


_NOTHING = Entered()


def report_item(item: Item, hints: Hints, entered: Entered = _NOTHING) -> FileReport:
    """What one file would give as a run of its own."""
    name, sha256 = item.name, item.sha256
    if item.open is None:
        return FileReport(name=name, format=None, error=f"{name}: {item.problem}")
    try:
        with item.open() as file:
            parsed = read_file(file, name, hints)
    except ParseError as error:
        return FileReport(name=name, sha256=sha256, format=error.format, error=str(error))
    return report_parsed(RunFile(sha256, name, parsed), item.warnings, entered)


def report_parsed(file: RunFile, warnings: Sequence[str] = (), entered: Entered = _NOTHING) -> FileReport:
    name, sha256, parsed = file.name, file.sha256, file.parsed
    whole = assemble_run([file], default_window=entered.window)
    assembly = whole.assembly
    for one in assembly.trials:
        subject = subject_of(one, whole.files, lambda labels: with_role(labels, entered.roles))
        subject = replace(subject, labels=subject.labels | entered.labels)
        one.findings = [*map(explain, one.findings), *judge(subject)]
    trials = [
        TrialReport(
            key=trial.key,
            labels=parsed_labels(trial),
            window=trial.window,
            measured_at=trial.measured_at,
            findings=trial.findings,
            invalid_reason=invalid_reason(trial.findings),
            headline=headline(trial, entered.roles),
        )
        for trial in assembly.trials
    ]
    measurements = [
        MeasurementOut(
            metric=measurement.metric,
            unit=measurement.unit,
            value=measurement.value,
            bound=measurement.bound,
            approximate=measurement.approximate,
            layer=measurement.layer,
            labels=parsed_labels(trial) | measurement.labels,
            trial=trial.key,
        )
        for trial in assembly.trials
        for _, measurement in trial.measurements
    ]
    findings = assembly.findings + [finding for trial in trials for finding in trial.findings]
    notable = [finding.message for finding in findings if finding.severity != "info"]
    return FileReport(
        name=name,
        sha256=sha256,
        format=parsed.format,
        warnings=list(dict.fromkeys([*warnings, *parsed.warnings, *notable])),
        facts=parsed.facts,
        label_values=parsed.label_values,
        trials=trials,
        measurements=measurements,
        series=[describe_series(series) for series in parsed.series],
        events=parsed.events,
        migrations=[told.report for told in whole.migrations],
        metrics=define_metrics([one.metric for one in measurements] + [one.metric for one in parsed.series]),
    )
