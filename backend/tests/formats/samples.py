"""Reads the third-party samples, and compares figures with the values listed beside them."""

import gzip
import json

import pytest

from backend.tests.formats.reading import read
from testing.samples import SAMPLES

TAKEN = set()  # the entries that some test has claimed


def entries(folder):
    """By file name. A pair of files goes by its baseline."""
    listing = SAMPLES / folder / "expected.json"
    listed = json.loads(listing.read_text()) if listing.exists() else []
    return {entry.get("file") or entry["files"]["baseline"]: entry for entry in listed}


def cases(folder, *prefixes):
    chosen = {name: entry for name, entry in entries(folder).items() if name.startswith(prefixes or "")}
    TAKEN.update((folder, name) for name in chosen)
    return [pytest.param(SAMPLES / folder / name, entry["expect"], id=name) for name, entry in chosen.items()]


def content(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def load(path):
    return read(content(path), path.name)


def check(found, expected, key=""):
    """Every expected value must be found, so one that a test does not know of fails it."""
    if isinstance(expected, dict):
        for name, value in expected.items():
            check(found[name], value, f"{key}/{name}")
    elif isinstance(expected, int) and isinstance(found, int):  # a count
        assert found == expected, key
    elif isinstance(expected, int | float) and not isinstance(expected, bool):
        assert found == pytest.approx(expected, rel=0.01, abs=1e-12), key
    else:
        assert found == expected, key
