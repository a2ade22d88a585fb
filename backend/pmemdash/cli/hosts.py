"""`pmemdash host`."""

from typing import Annotated, Literal

import typer

from pmemdash.cli import host_jobs, jobs, logins, options, output
from pmemdash.cli.completion import names_at
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import ExitStatus, Refused
from pmemdash.cli.logins import SecretFile, secret
from pmemdash.cli.prompts import confirm, read_secret
from pmemdash.cli.views.hosts import show_host, show_hosts
from pmemdash.cli.views.inventory import show_inventory, show_leftovers

app = typer.Typer(help="Register and check the machines that benchmarks run on.")

HostName = Annotated[str, typer.Argument(metavar="NAME", help="The host's name.", autocompletion=names_at("hosts"))]
Machine = Annotated[str | None, typer.Option(metavar="NAME", help="Hosts of one machine never run at once.")]
MigrationAddress = Annotated[
    str | None, typer.Option(metavar="[USER@]HOST[:PORT]", help="For KVM: as other hosts reach it. Else its host name.")
]
BiosProfile = Annotated[str | None, typer.Option(metavar="TEXT", help="Its BIOS settings, which runs record.")]


@app.command()
def add(
    name: HostName,
    login: Annotated[
        str | None, typer.Argument(metavar=logins.LOGIN_FORM, help="Its SSH login. Optional on ESXi.")
    ] = None,
    kind: Annotated[Literal["native", "kvm", "esxi"], typer.Option(help="Bare metal, or a hypervisor.")] = "native",
    system: options.System = None,
    vsphere_server: Annotated[str | None, typer.Option(metavar="NAME", help="For ESXi: its vSphere server.")] = None,
    vsphere_host: Annotated[str | None, typer.Option(metavar="NAME", help="For ESXi: its name there.")] = None,
    key_file: Annotated[SecretFile, secret("The private key.")] = None,
    passphrase_file: Annotated[SecretFile, secret("The key's passphrase.")] = None,
    password_file: Annotated[SecretFile, secret("The password, in place of a key.")] = None,
    sudo: Annotated[bool, typer.Option("--sudo", help="Run every command as root through sudo.")] = False,
    sudo_password_file: Annotated[SecretFile, secret("sudo's password, if it is not the login's.")] = None,
    jump: logins.Jump = None,
    jump_key_file: logins.JumpKeyFile = None,
    jump_passphrase_file: logins.JumpPassphraseFile = None,
    jump_password_file: logins.JumpPasswordFile = None,
    guest_user: logins.GuestUser = None,
    guest_port: logins.GuestPort = None,
    guest_sudo: logins.GuestSudo = False,
    guest_key_file: logins.GuestKeyFile = None,
    guest_passphrase_file: logins.GuestPassphraseFile = None,
    guest_password_file: logins.GuestPasswordFile = None,
    guest_sudo_password_file: logins.GuestSudoPasswordFile = None,
    bios_profile: BiosProfile = None,
    migration_address: MigrationAddress = None,
    machine: Machine = None,
    site: options.Site = None,
    work_dir: Annotated[str | None, typer.Option(metavar="DIR", help="For job files and output, on the host.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Register a native, KVM or ESXi host. For a login without a key or a password file, it asks for the password.

    Example: pmemdash host add db-03 bench@10.0.0.3 --key-file ~/.ssh/bench --sudo
    """
    own_files = (key_file, passphrase_file, password_file)
    jump_files = (jump_key_file, jump_passphrase_file, jump_password_file)
    guest_files = (guest_key_file, guest_passphrase_file, guest_password_file, guest_sudo_password_file)
    if login is None and (kind != "esxi" or jump or sudo or any(own_files)):
        raise Refused("usage", f"Give the host's SSH login, as {logins.LOGIN_FORM}.")
    if sudo_password_file and not sudo:
        raise Refused("usage", "--sudo-password-file is given, but no --sudo.")
    logins.refuse_lone_jump_secret(jump, jump_files)
    logins.refuse_shared_input(*own_files, sudo_password_file, *jump_files, *guest_files)

    ssh = logins.split_login(login) if login else None
    api = connect()
    if login and ssh:
        ssh |= logins.credentials(login, "--", *own_files)
        ssh |= {"jump": logins.jump_login(jump, jump_files, ssh)}
        ssh |= {"sudo": sudo, "sudo_password": read_secret(sudo_password_file, "sudo password")}
    body = options.given(
        name=name,
        kind=kind,
        system=system,
        ssh=ssh,
        vsphere_server=vsphere_server,
        vsphere_host=vsphere_host,
        guest_login=logins.guest_login(guest_user, guest_port, guest_sudo, guest_files),
        bios_profile=bios_profile,
        migration_address=migration_address,
        machine=machine,
        site=site,
        work_dir=work_dir,
    )
    output.report(api.post("hosts", body=body), show_host, as_json)


@app.command()
def edit(
    name: HostName,
    bios_profile: BiosProfile = None,
    migration_address: MigrationAddress = None,
    machine: Machine = None,
    site: options.Site = None,
    guest_user: logins.GuestUser = None,
    guest_port: logins.GuestPort = None,
    guest_sudo: logins.GuestSudo = False,
    guest_key_file: logins.GuestKeyFile = None,
    guest_passphrase_file: logins.GuestPassphraseFile = None,
    guest_password_file: logins.GuestPasswordFile = None,
    guest_sudo_password_file: logins.GuestSudoPasswordFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Change a host's BIOS profile or migration address (empty removes it), machine, site, or guest login.

    Example: pmemdash host edit kvm-1 --bios-profile "performance, no C-states"
    """
    api = connect()
    guest_files = (guest_key_file, guest_passphrase_file, guest_password_file, guest_sudo_password_file)
    guest_login = logins.guest_login(guest_user, guest_port, guest_sudo, guest_files)
    body = options.given(machine=machine, site=site, guest_login=guest_login)
    if bios_profile is not None:
        body["bios_profile"] = bios_profile or None
    if migration_address is not None:
        body["migration_address"] = migration_address or None
    if not body:
        raise Refused("usage", "Give something to change. See `pmemdash host edit --help`.")
    output.report(api.patch("hosts", name, body=body), show_host, as_json)


@app.command("list")
def list_hosts(as_json: options.AsJson = False) -> None:
    """List the hosts and their states.

    Example: pmemdash host list
    """
    output.report(list(connect().list_all("hosts")), show_hosts, as_json)


@app.command()
def show(name: HostName, as_json: options.AsJson = False) -> None:
    """Show a host, with what its last check found.

    Example: pmemdash host show db-03
    """
    output.report(connect().get("hosts", name), show_host, as_json)


@app.command()
def trust(
    name: HostName,
    fingerprint: options.Fingerprints = None,
    timeout: options.Timeout = jobs.LOOK_TIMEOUT_S,
    as_json: options.AsJson = False,
) -> None:
    """Fetch a host's key, show its fingerprint, and pin it once you confirm it.

    Example: pmemdash host trust db-03
    """
    output.report(host_jobs.pin_keys(connect(), "hosts", name, fingerprint or [], timeout), show_host, as_json)


@app.command()
def check(name: HostName, timeout: options.Timeout = jobs.LOOK_TIMEOUT_S, as_json: options.AsJson = False) -> None:
    """Check a host's login, tools and volumes, or try a hypervisor's read-only contract. Exits 1 on an error.

    Example: pmemdash host check db-03
    """
    api = connect()
    host = host_jobs.check(api, "hosts", name, timeout)
    if host["hardware"]:
        host["inventory"] = api.get("hosts", name, "inventory")
    output.report(host, show_host, as_json)
    if not host_jobs.has_passed(host):
        raise typer.Exit(ExitStatus.FAILED)


@app.command()
def inventory(name: HostName, as_json: options.AsJson = False) -> None:
    """Show a hypervisor's hardware, limits, datastores and VMs, as last seen. `check` refreshes them.

    Example: pmemdash host inventory kvm-1
    """
    output.report(connect().get("hosts", name, "inventory"), show_inventory, as_json)


@app.command()
def leftovers(
    name: HostName,
    remove: Annotated[bool, typer.Option("--remove", help="Destroy them.")] = False,
    yes: options.Yes = False,
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
) -> None:
    """List the VMs and files that pmemdash made on a hypervisor, and that belong to no target.

    Example: pmemdash host leftovers kvm-1 --remove
    """
    api = connect()
    found = api.get("hosts", name, "inventory")["leftovers"]
    if remove and found:
        if not yes:
            confirm(f"Destroy these on {name}: {', '.join(each['name'] for each in found)}?", instead="Add --yes.")
        for each in found:
            # Destroying a VM can take listed files with it.
            if each["id"] in {left["id"] for left in api.get("hosts", name, "inventory")["leftovers"]}:
                job = api.post("hosts", name, "leftovers", "remove", body={"id": each["id"]})
                jobs.finish(api, job, f"Removing {each['name']}", timeout)
    if as_json:
        output.emit({"removed": found} if remove else found)
    elif found:
        output.say(f"Removed from {name}:" if remove else f"Left on {name}:")
        show_leftovers(found)
    else:
        output.say(f"The last check of {name} found no leftovers.")


@app.command()
def remove(
    name: HostName,
    force: Annotated[bool, typer.Option("--force", help="Even if VMs stay created or changed.")] = False,
    yes: options.Yes = False,
    as_json: options.AsJson = False,
) -> None:
    """Forget a host, its credentials, targets and volumes. Its runs stay, and nothing on it is touched.

    Example: pmemdash host remove db-03 --yes
    """
    api = connect()
    host = api.get("hosts", name)
    if not yes:
        confirm(f"Forget {host['name']}, with its credentials, targets and volumes?", instead="Add --yes.")
    api.delete("hosts", host["id"], query={"force": force})
    if as_json:
        output.emit({"removed": host["name"]})
    else:
        output.say(f"Removed {host['name']}. Its runs stay.")
