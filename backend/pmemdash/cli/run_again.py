"""`pmemdash run-again`."""

from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import Refused
from pmemdash.cli.launch import launch_or_preview, read_params, volumes_by_role
from pmemdash.cli.prompts import confirm


def run_again(
    run: Annotated[str, typer.Argument(metavar="RUN", help="A run's number or id.")],
    target: Annotated[str | None, typer.Option(metavar="NAME", help="Run here instead. An upload needs it.")] = None,
    study: Annotated[str | None, typer.Option(metavar="NAME", help="Else the run's own.")] = None,
    volume: Annotated[list[str] | None, typer.Option(metavar="[ROLE=]NAME", help="Write this instead.")] = None,
    param: Annotated[list[str] | None, typer.Option(metavar="K=V", help="Change a parameter.")] = None,
    label: options.Labels = None,
    repeat: Annotated[int, typer.Option(metavar="N", min=1, help="How many runs to make.")] = 1,
    yes: Annotated[bool, typer.Option("--yes", help="Launch even if something is not as it was.")] = False,
    queue_timeout: options.QueueTimeout = None,
    wait: options.Wait = False,
    timeout: options.Timeout = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would run, and start nothing.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Launch what an earlier run launched, or what an uploaded fio result describes.

    Example: pmemdash run-again 12 --param bs=8k --repeat 3 --wait
    """
    api = connect()
    again = api.get("runs", run, "again")
    spec = options.given(**again["launch"])
    own_study = spec.pop("study")
    if "workload" not in spec:
        raise Refused("usage", f"The files of run {run} are not those of one workload. Use `pmemdash run`.")
    if target and target != spec.get("target"):  # these belong to the old one
        spec |= {"target": target, "volumes": {}, "address": None, "database": None}
    if "target" not in spec:
        raise Refused("usage", f"Run {run} was uploaded, so it names no target. Give --target.")
    spec["volumes"] |= volumes_by_role(api, spec["workload"], volume or [])
    spec["params"] |= read_params(param)
    spec["labels"] |= options.pairs("--label", label)
    for note in again["notes"]:
        output.tell(note)
    if again["notes"] and not (yes or dry_run):
        confirm("Launch it all the same?", instead="Add --yes to launch it all the same.")
    placing = None if dry_run else options.given(study=study or own_study, queue_timeout_s=queue_timeout)
    launch_or_preview(api, spec | {"repeat": repeat}, placing, wait=wait, timeout_s=timeout, as_json=as_json)
