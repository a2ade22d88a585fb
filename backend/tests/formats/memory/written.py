"""The written fixtures of the memory formats."""

from pathlib import Path

FIXTURES = Path(__file__).parent / "fixtures"
NAMES = sorted(path.name for path in FIXTURES.glob("written-*"))


def written(name):
    return (FIXTURES / f"written-{name.removeprefix('written-')}").read_text()
