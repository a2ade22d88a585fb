"""The data files, one a study. A figure's settings are the defaults of its values, and labels add up."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import model_validator

from pmemdash.core.schemas import Input, LabelsIn

_LABEL_SETS = ("labels", "context")


class Matching(Input):
    """How a team's result is found for a value."""

    by: str = "storage"
    baseline: str = "nvme"
    # Describes the published set-up. A team's runs need not have these labels.
    context: LabelsIn = {}
    # Part labels that the value does not name: it is their total, or the best of them.
    parts: list[str] = []
    # The label at whose best value the baseline is taken.
    best_of: str | None = None
    # The metric of a ratio's baseline, where that is another one.
    baseline_metric: str | None = None
    # Labels that rule a result out.
    unless: LabelsIn = {}


class ValueEntry(Matching):
    stated: str
    metric: str
    labels: LabelsIn = {}
    # Labels of a ratio's baseline that differ besides `by`.
    baseline_also: LabelsIn = {}
    case: str = ""
    name: str | None = None
    baseline_name: str | None = None
    derived: str | None = None
    binary: bool = False


class FigureEntry(Input):
    key: str
    title: str
    sentence: str
    note: str = ""
    values: list[ValueEntry]

    @model_validator(mode="before")
    @classmethod
    def _hand_down(cls, entry: dict[str, Any]) -> dict[str, Any]:
        own = {key: item for key, item in entry.items() if key in cls.model_fields}
        defaults = {key: item for key, item in entry.items() if key not in own}
        values = [
            defaults | value | {key: defaults.get(key, {}) | value.get(key, {}) for key in _LABEL_SETS}
            for value in entry["values"]
        ]
        return own | {"values": values}


class StudyFile(Input):
    key: str  # ids are made from the keys, so a key never changes
    name: str
    citation: str
    notes: str
    # Names for label values that the product has none for, as "label=value".
    names: dict[str, str] = {}
    figures: list[FigureEntry]


def read_files() -> list[StudyFile]:
    found = [path for path in files("pmemdash.published").joinpath("data").iterdir() if path.name.endswith(".toml")]
    return [
        StudyFile.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
        for path in sorted(found, key=lambda path: path.name)
    ]


@cache
def figure_keys() -> tuple[str, ...]:
    """Each as STUDY/FIGURE."""
    return tuple(f"{file.key}/{figure.key}" for file in read_files() for figure in file.figures)
