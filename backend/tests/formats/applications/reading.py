"""The applications' fixtures, and a trial's figures as a comparison takes them."""

from pathlib import Path

from pmemdash.analysis.reduce import combine_parts

FIXTURES = Path(__file__).parent / "fixtures"


def text(name):
    return (FIXTURES / f"{name}.out").read_text()


def figure(measurements, metric):
    found = combine_parts(metric, measurements)
    return found and found.value


def errors(result):
    return [finding.code for finding in result.findings if finding.severity == "error"]
