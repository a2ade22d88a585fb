"""What fio's normal and terse output share: jobs whose figures are rounded, and reports with no time in them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pmemdash.formats.base import Parsed
from pmemdash.formats.fio.jobs import Job
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding, Layer, Measurement

_FINE_STEPS = 50  # from here on, a print step is about as narrow as a bucket of fio's histogram
Figure = tuple[str, str]  # a direction and a metric


@dataclass(eq=False)
class PrintedJob(Job):
    """A job whose `report` was filled in from text, in the layout of fio's JSON."""

    steps: dict[Figure, float] = field(default_factory=dict)  # how finely a figure was printed, in its base unit
    below: set[Figure] = field(default_factory=set)  # printed as 0, and filed as one step

    def measurements(self, labels: Labels, layer: Layer = "whole") -> list[Measurement]:
        found = super().measurements(labels, layer)
        for one in found:
            figure = (one.labels.get("direction", "mixed"), one.metric)
            if figure in self.below:
                one.bound = "upper"
            elif one.value < _FINE_STEPS * self.steps.get(figure, 0.0):
                one.approximate = True
        return found


def read_as_better(parsers: Sequence[Parser], source: Source, parsed: Parsed) -> bool:
    """fio can print one run in several formats at once. Read the first of these that is anywhere in the file."""
    if source.hints.format:
        return False
    for parser in parsers:
        if any(parser.recognises(text) for _, text in source.chunks()):
            parsed.format, parsed.version = parser.name, parser.version
            parser.read(source, parsed)
            return True
    return False


def grew_from(earlier: Sequence[Job], later: Sequence[Job], at_least_s: float) -> bool:
    """Whether the later report can be the earlier one counted further, as with --status-interval."""
    if [(job.name, job.group) for job in earlier] != [(job.name, job.group) for job in later[: len(earlier)]]:
        return False
    pairs = list(zip(earlier, later, strict=False))
    return all(_highest_ns(new) >= _highest_ns(old) and new.runtime_s >= old.runtime_s for old, new in pairs) and any(
        new.runtime_s - old.runtime_s > at_least_s and new.operations > old.operations * (1 + at_least_s / 50)
        for old, new in pairs
    )


def _highest_ns(job: Job) -> float:
    return max((float(block.get("lat_ns", {}).get("max", 0)) for block in job.directions.values()), default=0.0)


def note_missing_options(parsed: Parsed, missing: str) -> None:
    message = f"This output of fio does not record {missing}. Add them as labels, or use --output-format=json+."
    for result in parsed.results:
        result.findings.append(Finding("options_not_recorded", "info", message))
