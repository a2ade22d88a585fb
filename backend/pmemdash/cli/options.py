"""Options that several commands share."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from pmemdash.cli.completion import names_at
from pmemdash.cli.errors import Refused
from pmemdash.metrics.labels import split_pairs

if TYPE_CHECKING:
    from pmemdash.formats import base


def _finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter(f"{value} is not a finite number.")
    return value


AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document, in base units.")]
Study = Annotated[
    str,
    typer.Option(
        "--study", metavar="NAME", help="The study. A new name creates it.", autocompletion=names_at("studies")
    ),
]
Labels = Annotated[list[str] | None, typer.Option("--label", metavar="K=V", help="A label. Repeat for more.")]
Hints = Annotated[
    list[str] | None,
    typer.Option("--hint", metavar="K=V", help="What the files do not say: zone, date_order, interval, format, ..."),
]
Roles = Annotated[
    list[str] | None,
    typer.Option(
        "--role", metavar="DEVICE_GLOB=ROLE", help="A role for devices, such as data or log. The first match wins."
    ),
]
Window = Annotated[
    str | None,
    typer.Option(
        "--window", metavar="START..END", help="The span to average collector files over: 5m..35m, or ISO times."
    ),
]
Wait = Annotated[bool, typer.Option("--wait", help="Wait for the end. Ctrl-C stops waiting, not the run.")]
Timeout = Annotated[
    float | None,
    typer.Option(
        "--timeout", metavar="S", min=0, callback=_finite, help="Wait for at most S seconds. The work then goes on."
    ),
]
QueueTimeout = Annotated[
    str | None,
    typer.Option("--queue-timeout", metavar="TIME", help="Fail a run that waits longer to start, such as 30m."),
]
Everything = Annotated[bool, typer.Option("--all", help="List every figure, not only the main ones.")]
RunOrBatch = Annotated[str, typer.Argument(metavar="RUN", help="A run's number or id, or a batch's id.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask.")]
Site = Annotated[str | None, typer.Option("--site", metavar="NAME", help="Which workers reach it.")]
System = Annotated[Literal["linux", "windows"] | None, typer.Option("--system", help="What it runs.")]
Hypervisor = Annotated[
    str, typer.Option("--host", metavar="NAME", help="The KVM or ESXi host.", autocompletion=names_at("hosts"))
]
StudyName = Annotated[str, typer.Argument(help="The study's name or id.", autocompletion=names_at("studies"))]
TargetName = Annotated[
    str, typer.Argument(metavar="TARGET", help="The target's name.", autocompletion=names_at("targets"))
]
VolumeName = Annotated[str, typer.Argument(metavar="VOLUME", help="The volume's name.")]
IsDefault = Annotated[bool, typer.Option("--default", help="Use it for runs that name no volume.")]
Fingerprints = Annotated[
    list[str] | None,
    typer.Option(metavar="SHA256:...", help="Pin only this key, and do not ask. Give a jump host's first."),
]


def given(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


@contextmanager
def checking(option: str) -> Iterator[None]:
    """Turns a complaint about an option's value into a usage error."""
    try:
        yield
    except ValueError as error:
        cause = str(error)
        if hasattr(error, "errors"):  # pydantic's
            from pmemdash.core.problems import field_messages, join_messages

            cause = join_messages(field_messages(error.errors()))
        raise Refused("usage", f"{option}: {cause}.") from error


def pairs(option: str, given: list[str] | None) -> dict[str, str]:
    with checking(option):
        return split_pairs(given or [])


def hints(given: list[str] | None) -> "base.Hints":
    from pmemdash.formats import base

    values = pairs("--hint", given)
    if unknown := values.keys() - base.Hints.model_fields.keys():
        known = ", ".join(base.Hints.model_fields)
        raise Refused("usage", f"There is no hint {min(unknown)!r}. The hints are: {known}.")
    with checking("--hint"):
        return base.Hints.model_validate(values)


def roles(given: list[str] | None) -> list[dict[str, Any]]:
    from pmemdash.results.schemas import RoleRule

    with checking("--role"):
        return [rule.model_dump() for rule in RoleRule.from_texts(given or [])]


def window(given: str) -> dict[str, Any]:
    from pmemdash.results.schemas import WindowIn

    with checking("--window"):
        return WindowIn.from_text(given).model_dump()
