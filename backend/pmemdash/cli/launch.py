"""`pmemdash run`."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from pmemdash.cli import members, options, output
from pmemdash.cli.batches import report_batch
from pmemdash.cli.completion import names_at
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import Refused
from pmemdash.cli.output import Document
from pmemdash.cli.prompts import read_text
from pmemdash.cli.views.runs import show_preview

if TYPE_CHECKING:
    from pmemdash.cli.api import Api


def _migration(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Migration")


def _member(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="More targets")


def run(
    workload: Annotated[
        str,
        typer.Argument(metavar="WORKLOAD", help="The benchmark, such as fio.", autocompletion=names_at("workloads")),
    ],
    target: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="Where it runs. `pmemdash target list` shows them.", autocompletion=names_at("targets")
        ),
    ],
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
    database: Annotated[
        str | None, typer.Option(metavar="NAME", help="An existing database of the target. Else a private one.")
    ] = None,
    client: Annotated[str | None, _member("--client", "NAME", "The target that the load comes from.")] = None,
    address: Annotated[str | None, _member("--address", "ADDRESS", "At which the client reaches the target.")] = None,
    together: Annotated[
        list[str] | None,
        _member("--together", "NAME[,K=V]...", "Run there at the same time. K is client, address, database or a role."),
    ] = None,
    neighbour: Annotated[
        list[str] | None,
        _member("--neighbour", "NAME,WORKLOAD[,K=V]...", "A load beside it. K is a parameter, or volume.ROLE."),
    ] = None,
    powered_on: Annotated[list[str] | None, _member("--powered-on", "NAME", "A VM that is on, and idle.")] = None,
    migrate_to: Annotated[str | None, _migration("HOST", "Move the target's VM there while it runs.")] = None,
    migrate_after: Annotated[str | None, _migration("TIME", "Steady load before each move, such as 60s.")] = None,
    migrate_count: Annotated[int | None, _migration("N", "How many moves: there, back, and so on.")] = None,
    migrate_deadline: Annotated[str | None, _migration("TIME", "Abort a longer move. 1h unless given.")] = None,
    migrate_recovery_limit: Annotated[
        str | None, _migration("TIME", "The longest wait for recovery. 5m unless given.")
    ] = None,
    migrate_storage: Annotated[
        Literal["auto", "shared", "copy"] | None, _migration("auto|shared|copy", "Whether disks are copied.")
    ] = None,
    migrate_datastore: Annotated[str | None, _migration("NAME", "Where copied disks go.")] = None,
    migrate_bandwidth: Annotated[str | None, _migration("SIZE", "KVM: the most a second, such as 100m.")] = None,
    auto_converge: Annotated[
        bool,
        typer.Option("--auto-converge", help="KVM: slow the guest until it can move.", rich_help_panel="Migration"),
    ] = False,
    queue_timeout: options.QueueTimeout = None,
    wait: options.Wait = False,
    timeout: options.Timeout = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would run, and start nothing.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Launch a benchmark on a target.

    Example: pmemdash run fio --target local --study s --param rw=randread --repeat 3 --wait
    """
    params = read_params(param)
    labels = options.pairs("--label", label)
    migration = options.given(
        to=migrate_to,
        after_s=migrate_after,
        count=migrate_count,
        deadline_s=migrate_deadline,
        recovery_limit_s=migrate_recovery_limit,
        storage=migrate_storage,
        datastore=migrate_datastore,
        bandwidth=migrate_bandwidth,
        auto_converge=auto_converge or None,
    )
    if migration and migrate_to is None:
        raise Refused("usage", "The options of a migration need --migrate-to HOST.")
    neighbours = [members.neighbour(one) for one in neighbour or []]
    api = connect()
    volumes = volumes_by_role(api, workload, volume or [])
    spec = {
        "workload": workload,
        "target": target,
        "volumes": volumes,
        "params": params,
        "labels": labels,
        "repeat": repeat,
        **options.given(
            migration=migration or None,
            client=client,
            address=address,
            database=database,
            together=[members.server(one, volumes) for one in together or []] or None,
            neighbours=neighbours or None,
            powered_on=powered_on or None,
        ),
    }
    placing = None if dry_run else options.given(study=study, queue_timeout_s=queue_timeout)
    launch_or_preview(api, spec, placing, wait=wait, timeout_s=timeout, as_json=as_json)


def launch_or_preview(
    api: "Api", spec: Document, placing: Document | None, *, wait: bool, timeout_s: float | None, as_json: bool
) -> None:
    """`placing` has the fields that only a launch takes. With none, it is a preview."""
    if placing is not None:
        report_batch(api, api.post_once("runs", body=spec | placing), wait=wait, timeout_s=timeout_s, as_json=as_json)
    output.report(api.post("runs", "preview", body=spec), lambda one: show_preview(one, spec["repeat"]), as_json)


def read_params(given: list[str] | None) -> dict[str, str]:
    return {name: param_value(name, value) for name, value in options.pairs("--param", given).items()}


def param_value(name: str, given: str) -> str:
    """`@PATH` stands for a file's text, and `@@` for a leading `@`."""
    if given.startswith("@") and not given.startswith("@@"):
        return read_text(given[1:], f"--param {name}").rstrip("\r\n")
    return given.removeprefix("@")


def volumes_by_role(api: "Api", workload: str, given: list[str]) -> dict[str, str]:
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
