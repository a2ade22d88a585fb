"""`pmemdash target`."""

from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.prompts import confirm
from pmemdash.cli.views.hosts import show_target, show_targets

app = typer.Typer(help="See where benchmarks run, and allow the volumes that they may write.")

TargetName = Annotated[str, typer.Argument(metavar="TARGET", help="The target's name.")]
VolumeName = Annotated[str, typer.Argument(metavar="VOLUME", help="The volume's name.")]


@app.command("list")
def list_targets(as_json: options.AsJson = False) -> None:
    """List the targets and their volumes.

    Example: pmemdash target list
    """
    targets = list(connect().list_all("targets"))
    if as_json:
        output.emit(targets)
    else:
        show_targets(targets)


@app.command()
def show(name: TargetName, as_json: options.AsJson = False) -> None:
    """Show a target's system and volumes.

    Example: pmemdash target show local
    """
    target = connect().get("targets", name)
    if as_json:
        output.emit(target)
    else:
        show_target(target)


@app.command()
def add_volume(
    target: TargetName,
    name: VolumeName,
    path: Annotated[str, typer.Argument(metavar="PATH", help="Its absolute path on the target.")],
    storage: Annotated[str, typer.Option(metavar="WORD", help="Its label: nvme, san, pmem, ram, cxl, or any word.")],
    default: Annotated[bool, typer.Option("--default", help="Use it for runs that name no volume.")] = False,
    device: Annotated[bool, typer.Option("--device", help="It is a DAX device. Benchmarks destroy its data.")] = False,
    confirm_overwrite: Annotated[
        str | None, typer.Option(metavar="PATH", help="The device's path again, in place of the question.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Allow benchmarks to write in a directory, or over a DAX device.

    Example: pmemdash target add-volume db-03 pmem0 /mnt/pmem0 --storage pmem
    """
    api = connect()
    if device and confirm_overwrite is None:
        confirm(
            f"Benchmarks will destroy all that {path} on {target} holds. Allow that?",
            instead=f"Benchmarks destroy what {path} holds; to allow that, repeat it with --confirm-overwrite.",
        )
        confirm_overwrite = path
    spec = {"name": name, "path": path, "storage": storage, "is_default": default}
    spec |= {"kind": "device" if device else "directory", "confirm_overwrite": confirm_overwrite}
    volume = api.post("targets", target, "volumes", body=spec)
    if as_json:
        output.emit(volume)
    else:
        output.say(f"Benchmarks on {target} may now write {volume['path']}, as the volume {volume['name']}.")
        output.say(f"To see whether they can: pmemdash host check {target}")


@app.command()
def remove_volume(target: TargetName, name: VolumeName, as_json: options.AsJson = False) -> None:
    """Withdraw the permission to write a volume. Nothing on the target is touched.

    Example: pmemdash target remove-volume db-03 pmem0
    """
    connect().delete("targets", target, "volumes", name)
    if as_json:
        output.emit({"removed": name})
    else:
        output.say(f"Benchmarks on {target} may no longer write the volume {name}.")
