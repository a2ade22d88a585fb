"""The output of pmemdash's own programs: a heading, then lines that each start with a word that says what follows.

A `sample` is a time in epoch milliseconds, the operations so far, and any further counts.
"""

from dataclasses import dataclass, field

import numpy as np

from pmemdash.formats.applications.runs import MS, idle, unfinished
from pmemdash.formats.base import Parsed, ParseError, Result
from pmemdash.formats.clocks import is_epoch, to_datetime
from pmemdash.formats.lines import squeeze
from pmemdash.formats.source import Source
from pmemdash.metrics.labels import Labels, clean_labels, split_pairs
from pmemdash.metrics.records import Measurement, Series, TimeAxis, Window


@dataclass(slots=True)
class Transcript:
    case: Labels = field(default_factory=dict)
    samples: list[list[int]] = field(default_factory=list)
    last: dict[str, str] = field(default_factory=dict)  # what followed each first word, the last time

    def numbers(self, word: str, count: int) -> list[int] | None:
        found = _numbers(self.last.get(word, ""))
        return found if len(found) == count else None


def _numbers(text: str) -> list[int]:
    words = text.split()
    return [int(word) for word in words] if all(word.isdecimal() and len(word) < 19 for word in words) else []


def read_transcript(source: Source, heading: str, counts: int = 1) -> Transcript:
    found, headings = Transcript(), 0
    for first, text in source.chunks():
        *whole, _ = text.split("\n")  # a line without its end may have lost digits
        for number, line in enumerate(whole, first):
            word, _, rest = squeeze(line).partition(" ")
            if word == heading and (headings := headings + 1) > 1:
                raise ParseError("a second run starts here. Give each a file of its own", number)
            if word == "case":
                try:
                    found.case = clean_labels(split_pairs(rest.split()))
                except ValueError as error:
                    raise ParseError(str(error), number) from error
            elif word != "sample":
                found.last[word] = rest
            elif len(sample := _numbers(rest)) == counts + 1 and _follows(sample, found.samples):
                found.samples.append(sample)
            else:
                source.skip(number)
    return found


def _follows(sample: list[int], samples: list[list[int]]) -> bool:
    return is_epoch(sample[0] * MS) and (not samples or (sample[0] > samples[-1][0] and sample[1] >= samples[-1][1]))


def add_throughput(transcript: Transcript, workload: str, tool: str, source: Source, parsed: Parsed) -> Result:
    """Adds the result and its series. The window runs from the first sample to the last."""
    result = Result("0", {"workload": workload} | transcript.case, [])
    parsed.results.append(result)
    if "end" not in transcript.last or len(transcript.samples) < 2:
        result.findings.append(unfinished(tool, source))
    if len(transcript.samples) < 2:
        return result
    samples = np.array(transcript.samples, dtype=np.float64)
    seconds, counts = samples[:, 0] * MS, samples[:, 1]
    result.window = window = Window(float(seconds[0]), float(seconds[-1]))
    parsed.measured_at = to_datetime(window.start, "utc")
    axis = TimeAxis(seconds[1:], "utc", window.start)
    parsed.series.append(Series("throughput", axis, np.diff(counts) / np.diff(seconds), {"source": tool}))
    rate = float(counts[-1] - counts[0]) / (window.end - window.start)
    result.measurements.append(Measurement("throughput", rate, {"source": tool}))
    if not rate:
        result.findings.append(idle(tool))
    return result
