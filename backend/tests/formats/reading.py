"""Short ways to read a file and pick figures out of it."""

import hashlib
import io
from pathlib import Path

from pmemdash.formats.assembly import RunFile
from pmemdash.formats.base import Hints
from pmemdash.formats.registry import parse
from pmemdash.metrics.summary import summarise

FIXTURES = Path(__file__).parent / "fixtures"


def read(content, name="file", **hints):
    return parse(io.BytesIO(content.encode() if isinstance(content, str) else content), name, Hints(**hints))


def text_of(path):
    return (FIXTURES / path).read_bytes().decode()


def fixture(path, **hints):
    return read(text_of(path), Path(path).name, **hints)


def run_file(content, name, target=None, clock_offset_s=0.0, **hints):
    digest = hashlib.sha256(content.encode()).hexdigest()
    return RunFile(digest, name, read(content, name, **hints), target, clock_offset_s)


def figures(parsed):
    """Every figure of a file, with its series averaged from start to end."""
    results = [one for result in parsed.results for one in result.measurements]
    return [*results, *parsed.measurements, *summarise(parsed.series, None)]


def some(records, metric, **labels):
    """The records of a metric that have these labels. A label given as None must be absent."""
    return [
        record
        for record in records
        if record.metric == metric and all(record.labels.get(key) == value for key, value in labels.items())
    ]


def one(records, metric, **labels):
    (found,) = some(records, metric, **labels)
    return found


def codes(holder):
    return [finding.code for finding in holder.findings]
