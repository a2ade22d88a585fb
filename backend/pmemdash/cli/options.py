"""Options that several commands share."""

import math
from typing import Annotated

import typer

from pmemdash.cli.errors import Refused
from pmemdash.metrics.labels import split_pairs


def _finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter(f"{value} is not a finite number.")
    return value


AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document, in base units.")]
Study = Annotated[str, typer.Option("--study", metavar="NAME", help="The study. A new name creates it.")]
Labels = Annotated[list[str] | None, typer.Option("--label", metavar="K=V", help="A label. Repeat for more.")]
Hints = Annotated[
    list[str] | None,
    typer.Option("--hint", metavar="K=V", help="What the files do not say: zone, date_order, interval, format, ..."),
]
Wait = Annotated[bool, typer.Option("--wait", help="Wait for the end. Ctrl-C stops waiting, not the run.")]
Timeout = Annotated[
    float | None,
    typer.Option(
        "--timeout", metavar="S", min=0, callback=_finite, help="Wait for at most S seconds. The work then goes on."
    ),
]
Everything = Annotated[bool, typer.Option("--all", help="List every figure, not only the main ones.")]
RunOrBatch = Annotated[str, typer.Argument(metavar="RUN", help="A run's number or id, or a batch's id.")]


def pairs(option: str, given: list[str] | None) -> dict[str, str]:
    try:
        return split_pairs(given or [])
    except ValueError as error:
        raise Refused("usage", f"{option}: {error}.") from error
