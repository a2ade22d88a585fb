"""The `pmemdash target` commands that change a VM. Each waits for its job."""

from typing import Annotated, Literal

import typer

from pmemdash.cli import jobs, logins, options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import ExitStatus, Refused
from pmemdash.cli.host_jobs import after_check, has_passed
from pmemdash.cli.output import Document
from pmemdash.cli.prompts import confirm
from pmemdash.cli.views.notes import failure_words
from pmemdash.cli.views.targets import show_target

_VOLUME_FORM = "NAME,storage=WORD,size=SIZE[,K=V...]"
_VOLUME_KEYS = ("storage", "size", "filesystem", "dax", "datastore", "emulate", "default")

Datastore = Annotated[str | None, typer.Option(metavar="NAME", help="A vSphere datastore or a libvirt pool.")]


def create(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Of the new VM and of its target.")],
    host: options.Hypervisor,
    template: Annotated[str | None, typer.Option(metavar="VM", help="A template, or a VM that is off.")] = None,
    image: Annotated[str | None, typer.Option(metavar="PATH", help="Or a disk image on a KVM host.")] = None,
    vcpus: Annotated[int | None, typer.Option(metavar="N", help="The template's unless given.")] = None,
    memory: Annotated[str | None, typer.Option(metavar="SIZE", help="Such as 4g.")] = None,
    numa_node: Annotated[int | None, typer.Option(metavar="N", help="The host's node to pin it to.")] = None,
    datastore: Datastore = None,
    system: options.System = None,
    volume: Annotated[
        list[str] | None,
        typer.Option(metavar="SPEC", help=f"{_VOLUME_FORM}, with the options of add-storage. Repeat for more."),
    ] = None,
    guest_user: logins.GuestUser = None,
    guest_port: logins.GuestPort = None,
    guest_sudo: logins.GuestSudo = False,
    guest_key_file: logins.GuestKeyFile = None,
    guest_passphrase_file: logins.GuestPassphraseFile = None,
    guest_password_file: logins.GuestPasswordFile = None,
    guest_sudo_password_file: logins.GuestSudoPasswordFile = None,
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
) -> None:
    """Clone a VM, give it storage and make it a target. Without --guest-user it gets its host's login for guests.

    Example: pmemdash target create vm1 --host kvm-1 --template debian --volume pmem,storage=pmem,size=16g
    """
    volumes = [_volume(spec) for spec in volume or []]
    api = connect()
    files = (guest_key_file, guest_passphrase_file, guest_password_file, guest_sudo_password_file)
    body = {
        "name": name,
        "template": template,
        "image": image,
        "vcpus": vcpus,
        "memory": memory,
        "numa_node": numa_node,
        "datastore": datastore,
        "system": system,
        "volumes": volumes,
        "login": logins.guest_login(guest_user, guest_port, guest_sudo, files),
    }
    jobs.finish(api, api.post("hosts", host, "vms", body=body), f"Creating {name}", timeout)
    target = api.get("targets", name)
    output.report(target, show_target, as_json)
    if not has_passed(target):
        raise typer.Exit(ExitStatus.FAILED)


def _volume(spec: str) -> Document:
    name, *rest = spec.split(",")
    if "=" in name:
        raise Refused("usage", f"--volume: start with its name, as in {_VOLUME_FORM}.")
    given = options.pairs("--volume", rest)
    if unknown := given.keys() - set(_VOLUME_KEYS):
        raise Refused("usage", f"--volume has no key {min(unknown)!r}. It has: {', '.join(_VOLUME_KEYS)}.")
    return {"name": name, "is_default": given.pop("default", False), **given}


def add_storage(
    target: options.TargetName,
    name: options.VolumeName,
    storage: Annotated[
        str, typer.Option(metavar="WORD", help="pmem, pmem-aware or pmem-disk; any other word is a plain disk's label.")
    ],
    size: Annotated[str, typer.Option("--size", metavar="SIZE", help="Such as 16g.")],
    filesystem: Annotated[
        Literal["ext4", "xfs", "none", "devdax"], typer.Option(help="none and devdax leave a raw device.")
    ] = "ext4",
    dax: Annotated[bool | None, typer.Option("--dax/--no-dax", help="Unless given, on only for pmem-aware.")] = None,
    datastore: Datastore = None,
    emulate: Annotated[bool, typer.Option("--emulate", help="On KVM, back PMEM with ordinary storage.")] = False,
    default: options.IsDefault = False,
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
) -> None:
    """Give a VM a new device and make a volume of it. The VM is shut down and started again.

    Example: pmemdash target add-storage vm1 aware --storage pmem-aware --size 16g
    """
    api = connect()
    body: Document = {"name": name, "storage": storage, "size": size, "filesystem": filesystem, "dax": dax}
    body |= {"datastore": datastore, "emulate": emulate, "is_default": default}
    jobs.finish(api, api.post("targets", target, "storage", body=body), f"Adding {name} to {target}", timeout)
    output.report(api.get("targets", target), show_target, as_json)


def power(
    target: options.TargetName,
    state: Annotated[Literal["on", "off"], typer.Argument(metavar="on|off", help="The state to put it in.")],
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
) -> None:
    """Start a VM and wait until it answers, or shut it down.

    Example: pmemdash target power vm1 off
    """
    api = connect()
    jobs.finish(api, api.post("targets", target, "power", body={"state": state}), f"Turning {target} {state}", timeout)
    output.report(after_check(api, "targets", target, timeout), show_target, as_json)


def restore(
    name: options.TargetName, yes: options.Yes = False, timeout: options.Timeout = None, as_json: options.AsJson = False
) -> None:
    """Put back a VM that existed: detach the devices that pmemdash gave it, and restore its power state.

    Example: pmemdash target restore db-vm --yes
    """
    api = connect()
    target = api.get("targets", name)
    if not yes and target["changed"]:
        confirm(f"Put {target['name']} back{_losses(target)}?", instead="Add --yes.")
    jobs.finish(api, api.post("targets", target["id"], "restore"), f"Putting {name} back", timeout)
    output.report(after_check(api, "targets", name, timeout), show_target, as_json)


def remove(
    name: options.TargetName,
    forget: Annotated[bool, typer.Option("--forget", help="Leave the VM as it is, even if pmemdash made it.")] = False,
    yes: options.Yes = False,
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
) -> None:
    """Remove a guest. A VM that pmemdash created is destroyed, and one that existed is put back. Its runs stay.

    Example: pmemdash target remove vm1 --yes
    """
    api = connect()
    target = api.get("targets", name)
    name = target["name"]
    if target["created"] and not forget:
        question, outcome = f"Destroy the VM {name}, with all its disks?", "Its VM is destroyed."
    elif target["changed"] and not forget:
        question, outcome = f"Put {name} back{_losses(target)}, and forget it?", "Its VM is put back."
    else:
        question, outcome = f"Forget {name}, and leave its VM as it is?", "Its VM is as it was."
    if not yes:
        confirm(question, instead="Add --yes.")
    if job := api.delete("targets", target["id"], query={"forget": forget}):
        jobs.finish(api, job, f"Removing {name}", timeout)
    output.report({"removed": name}, lambda _: output.say(f"Removed {name}. {outcome}"), as_json)


def cancel(name: options.TargetName, timeout: options.Timeout = None, as_json: options.AsJson = False) -> None:
    """Stop a guest's job while it is queued or waits for a boot, and undo what it has done.

    Example: pmemdash target cancel db-vm
    """
    api = connect()
    job = api.get("targets", name)["job"]
    if job is None or job["finished_at"]:
        raise Refused("no_job", f"No job is at work on {name}. To stop a run, use `pmemdash cancel`.")
    job = jobs.cancel(api, job, f"Cancelling the job of {name}", timeout)
    outcome = failure_words(job["failure"]) if job["failure"] else "The job succeeded before it could be stopped."
    output.report(job, lambda _: output.say(outcome), as_json)


def _losses(target: Document) -> str:
    names = ", ".join(volume["name"] for volume in target["volumes"] if volume["provision"])
    return f", which destroys the data on {names}" if names else ""
