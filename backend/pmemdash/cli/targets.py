"""`pmemdash target`."""

from typing import Annotated

import typer

from pmemdash.cli import databases, host_jobs, jobs, logins, options, output, vms
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import ExitStatus, Refused
from pmemdash.cli.options import TargetName, VolumeName
from pmemdash.cli.prompts import ask, confirm
from pmemdash.cli.views.targets import show_target, show_targets

app = typer.Typer(help="See where benchmarks run, add guests, and allow the volumes that benchmarks may write.")

Address = Annotated[str | None, typer.Option("--address", metavar="ADDRESS", help="Else the hypervisor is asked.")]
_CHANGES = "pmemdash may change its devices and power, and puts it back."


@app.command("list")
def list_targets(as_json: options.AsJson = False) -> None:
    """List the targets and their volumes.

    Example: pmemdash target list
    """
    output.report(list(connect().list_all("targets")), show_targets, as_json)


@app.command()
def show(name: TargetName, as_json: options.AsJson = False) -> None:
    """Show a target's system and volumes.

    Example: pmemdash target show local
    """
    output.report(connect().get("targets", name), show_target, as_json)


@app.command()
def add(
    vm: Annotated[str, typer.Argument(metavar="VM", help="Its name or id in `pmemdash host inventory`.")],
    host: options.Hypervisor,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Else made from the VM's name.")] = None,
    allow_changes: Annotated[bool, typer.Option("--allow-changes", help=_CHANGES)] = False,
    address: Address = None,
    system: options.System = None,
    guest_user: logins.GuestUser = None,
    guest_port: logins.GuestPort = None,
    guest_sudo: logins.GuestSudo = False,
    guest_key_file: logins.GuestKeyFile = None,
    guest_passphrase_file: logins.GuestPassphraseFile = None,
    guest_password_file: logins.GuestPasswordFile = None,
    guest_sudo_password_file: logins.GuestSudoPasswordFile = None,
    jump: logins.Jump = None,
    jump_key_file: logins.JumpKeyFile = None,
    jump_passphrase_file: logins.JumpPassphraseFile = None,
    jump_password_file: logins.JumpPasswordFile = None,
    timeout: options.Timeout = jobs.LOOK_TIMEOUT_S,
    as_json: options.AsJson = False,
) -> None:
    """Make a VM that exists a target, and check it. Without --guest-user it gets its host's login for guests.

    Example: pmemdash target add db-vm --host esx-1 --allow-changes
    """
    guest_files = (guest_key_file, guest_passphrase_file, guest_password_file, guest_sudo_password_file)
    jump_files = (jump_key_file, jump_passphrase_file, jump_password_file)
    logins.refuse_lone_jump_secret(jump, jump_files)
    logins.refuse_shared_input(*guest_files, *jump_files)
    api = connect()
    login = logins.guest_login(guest_user, guest_port, guest_sudo, guest_files)
    body = options.given(vm=vm, name=name, address=address, system=system, changes_allowed=allow_changes, login=login)
    body["jump"] = logins.jump_login(jump, jump_files, login or {})
    added = api.post("hosts", host, "targets", body=body)
    output.report(host_jobs.after_check(api, "targets", added["name"], timeout), show_target, as_json)


@app.command()
def edit(
    name: TargetName,
    allow_changes: Annotated[bool | None, typer.Option("--allow-changes/--forbid-changes", help=_CHANGES)] = None,
    address: Address = None,
    work_dir: Annotated[str | None, typer.Option(metavar="DIR", help="For job files and output.")] = None,
    guest_user: logins.GuestUser = None,
    guest_port: logins.GuestPort = None,
    guest_sudo: logins.GuestSudo = False,
    guest_key_file: logins.GuestKeyFile = None,
    guest_passphrase_file: logins.GuestPassphraseFile = None,
    guest_password_file: logins.GuestPasswordFile = None,
    guest_sudo_password_file: logins.GuestSudoPasswordFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Change a guest's permission, login, address or work folder. An empty value goes back to the default.

    Example: pmemdash target edit db-vm --allow-changes
    """
    api = connect()
    guest_files = (guest_key_file, guest_passphrase_file, guest_password_file, guest_sudo_password_file)
    login = logins.guest_login(guest_user, guest_port, guest_sudo, guest_files)
    body = options.given(changes_allowed=allow_changes, login=login)
    body |= {field: value or None for field, value in options.given(address=address, work_dir=work_dir).items()}
    if not body:
        raise Refused("usage", "Give something to change. See `pmemdash target edit --help`.")
    output.report(api.patch("targets", name, body=body), show_target, as_json)


@app.command()
def trust(
    name: TargetName,
    fingerprint: options.Fingerprints = None,
    timeout: options.Timeout = jobs.LOOK_TIMEOUT_S,
    as_json: options.AsJson = False,
) -> None:
    """Fetch a target's key, show its fingerprint, and pin it once you confirm it.

    Example: pmemdash target trust db-vm
    """
    api = connect()
    target = api.get("targets", name)
    route, owner = host_jobs.login_owner(target)
    host_jobs.pin_keys(api, route, owner, fingerprint or [], timeout)
    output.report(api.get("targets", name), show_target, as_json)


@app.command()
def check(name: TargetName, timeout: options.Timeout = jobs.LOOK_TIMEOUT_S, as_json: options.AsJson = False) -> None:
    """Check a target's login, tools and volumes. Exits 1 when it is out of reach or the check finds an error.

    Example: pmemdash target check vm1
    """
    target = host_jobs.check(connect(), "targets", name, timeout)
    output.report(target, show_target, as_json)
    if not host_jobs.has_passed(target):
        raise typer.Exit(ExitStatus.FAILED)


@app.command()
def add_volume(
    target: TargetName,
    name: VolumeName,
    path: Annotated[str, typer.Argument(metavar="PATH", help="Its absolute path on the target.")],
    storage: Annotated[str, typer.Option(metavar="WORD", help="Its label: nvme, san, pmem, ram, cxl, or any word.")],
    default: options.IsDefault = False,
    device: Annotated[bool, typer.Option("--device", help="It is a raw device. Benchmarks destroy its data.")] = False,
    confirm_overwrite: Annotated[
        str | None, typer.Option(metavar="PATH", help="The device's path again, in place of the question.")
    ] = None,
    timeout: options.Timeout = jobs.LOOK_TIMEOUT_S,
    as_json: options.AsJson = False,
) -> None:
    """Allow benchmarks to write in a directory, or over a raw device. Exits 1 when the check refuses the device.

    Example: pmemdash target add-volume db-03 pmem0 /mnt/pmem0 --storage pmem
    """
    api = connect()
    if device and confirm_overwrite is None:
        confirm_overwrite = ask(
            f"Benchmarks will destroy all that {path} on {target} holds. To allow that, type its name:",
            instead=f"Benchmarks destroy what {path} holds; to allow that, repeat it with --confirm-overwrite.",
        )
    if device and confirm_overwrite != path:
        raise Refused("not_confirmed", f"{confirm_overwrite!r} is not {path}, so the device was not allowed.")
    spec = {"name": name, "path": path, "storage": storage, "is_default": default}
    spec |= {"kind": "device" if device else "directory", "confirm_overwrite": confirm_overwrite}
    volume = api.post("targets", target, "volumes", body=spec)
    if device:
        volume = host_jobs.checked_device(api, target, volume["name"], timeout)
    if as_json:
        output.emit(volume)
    elif device and not volume["facts"]:
        output.say(f"{volume['path']} is now the volume {volume['name']}, but {target} could not be checked.")
        output.say(f"To see whether benchmarks can write it: pmemdash target check {target}")
    else:
        output.say(f"Benchmarks on {target} may now write {volume['path']}, as the volume {volume['name']}.")
        if not device:
            output.say(f"To see whether they can: pmemdash target check {target}")


@app.command()
def remove_volume(
    target: TargetName,
    name: VolumeName,
    yes: options.Yes = False,
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
) -> None:
    """Withdraw the permission to write a volume. If pmemdash gave the VM its device, that is destroyed.

    Example: pmemdash target remove-volume db-03 pmem0
    """
    api = connect()
    if not yes and any(each["name"] == name and each["provision"] for each in api.get("targets", target)["volumes"]):
        confirm(f"Shut {target} down, and destroy the device of {name} with its data?", instead="Add --yes.")
    if job := api.delete("targets", target, "volumes", name):
        jobs.finish(api, job, f"Removing {name} from {target}", timeout)
    if as_json:
        output.emit({"removed": name})
    else:
        output.say(f"Benchmarks on {target} may no longer write the volume {name}.")


for command in (vms.create, vms.add_storage, vms.power, vms.restore, vms.cancel, vms.remove):
    app.command()(command)
app.command()(databases.add_database)
app.command()(databases.databases)
app.command()(databases.remove_database)
