"""`pmemdash run`."""

from typing import TYPE_CHECKING, Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.batches import report_batch
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import Refused
from pmemdash.cli.prompts import read_text
from pmemdash.cli.views.runs import show_preview

if TYPE_CHECKING:
    from pmemdash.cli.api import Api


def run(
    workload: Annotated[str, typer.Argument(metavar="WORKLOAD", help="The benchmark, such as fio.")],
    target: Annotated[str, typer.Option(metavar="NAME", help="Where it runs. `pmemdash target list` shows them.")],
    study: options.Study,
    volume: Annotated[
        list[str] | None, typer.Option(metavar="[ROLE=]NAME", help="What it writes. Else the target's default.")
    ] = None,
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="K=V", help="A parameter, by the tool's own name. K=@PATH reads a file. Repeat for more."),
    ] = None,
    label: options.Labels = None,
    repeat: Annotated[int, typer.Option(metavar="N", min=1, help="How many runs to make.")] = 1,
    wait: options.Wait = False,
    timeout: options.Timeout = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would run, and start nothing.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Launch a benchmark on a target.

    Example: pmemdash run fio --target local --study s --param rw=randread --repeat 3 --wait
    """
    params = {name: _value(name, value) for name, value in options.pairs("--param", param).items()}
    labels = options.pairs("--label", label)
    api = connect()
    spec = {
        "workload": workload,
        "target": target,
        "volumes": _volumes(api, workload, volume or []),
        "params": params,
        "labels": labels,
        "repeat": repeat,
    }
    if not dry_run:
        batch = api.post("runs", body=spec | {"study": study})
        report_batch(api, batch, wait=wait, timeout_s=timeout, as_json=as_json)
    preview = api.post("runs", "preview", body=spec)
    if as_json:
        output.emit(preview)
    else:
        show_preview(preview, repeat)


def _value(name: str, given: str) -> str:
    """`@PATH` stands for a file's text, and `@@` for a leading `@`."""
    if given.startswith("@") and not given.startswith("@@"):
        return read_text(given[1:], f"--param {name}").rstrip("\r\n")
    return given.removeprefix("@")


def _volumes(api: "Api", workload: str, given: list[str]) -> dict[str, str]:
    """A volume for each role. One that is named without a role takes all the roles that are left."""
    by_role = options.pairs("--volume", [item for item in given if "=" in item])
    bare = {item for item in given if "=" not in item}
    if not bare:
        return by_role
    # An unknown workload has no roles here, and the launch refuses it by name.
    roles = [role for known in api.get("workloads") if known["name"] == workload for role in known["volume_roles"]]
    if len(bare) > 1 or (roles and by_role.keys() >= set(roles)):
        raise Refused(
            "usage", f"--volume: there is more than one for a role of {workload}. Launch once for each volume."
        )
    return dict.fromkeys(roles, bare.pop()) | by_role
