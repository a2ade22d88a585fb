"""`pmemdash host`."""

import re
from typing import Annotated

import typer

from pmemdash.cli import host_jobs, options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import ExitStatus, Refused
from pmemdash.cli.output import Document
from pmemdash.cli.prompts import STANDARD_INPUT, can_ask, confirm, read_secret
from pmemdash.cli.views.hosts import show_host, show_hosts

app = typer.Typer(help="Register and check the machines that benchmarks run on.")

_LOGIN = re.compile(r"(?P<username>[^:]+)@(?:\[(?P<ipv6>[^\]]+)\]|(?P<address>[^:@]+))(?::(?P<port>[0-9]{1,5}))?")
_LOGIN_FORM = "USER@ADDRESS[:PORT]"
_SECRETS = "Secrets (FILE may be - for standard input or a prompt)"
_JOB_TIMEOUT_S = 180

HostName = Annotated[str, typer.Argument(metavar="NAME", help="The host's name.")]
SecretFile = str | None


def _secret(help: str) -> object:
    return typer.Option(metavar="FILE", help=help, rich_help_panel=_SECRETS)


@app.command()
def add(
    name: HostName,
    login: Annotated[str, typer.Argument(metavar=_LOGIN_FORM, help="Its SSH login.")],
    key_file: Annotated[SecretFile, _secret("The private key.")] = None,
    passphrase_file: Annotated[SecretFile, _secret("The key's passphrase.")] = None,
    password_file: Annotated[SecretFile, _secret("The password, in place of a key.")] = None,
    sudo: Annotated[bool, typer.Option("--sudo", help="Run every command as root through sudo.")] = False,
    sudo_password_file: Annotated[SecretFile, _secret("sudo's password, if it is not the login's.")] = None,
    jump: Annotated[str | None, typer.Option(metavar="LOGIN", help=f"A jump host, as {_LOGIN_FORM}.")] = None,
    jump_key_file: Annotated[SecretFile, _secret("The jump host's key, if it is not the host's.")] = None,
    jump_passphrase_file: Annotated[SecretFile, _secret("That key's passphrase.")] = None,
    jump_password_file: Annotated[SecretFile, _secret("The jump host's password.")] = None,
    machine: Annotated[str | None, typer.Option(metavar="NAME", help="Hosts of one machine never run at once.")] = None,
    site: Annotated[str | None, typer.Option(metavar="NAME", help="Which workers reach it.")] = None,
    work_dir: Annotated[str | None, typer.Option(metavar="DIR", help="For job files and output, on the host.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Register a Linux host that is reached over SSH. Without a key or a password file, it asks for the password.

    Example: pmemdash host add db-03 bench@10.0.0.3 --key-file ~/.ssh/bench --sudo
    """
    jump_files = (jump_key_file, jump_passphrase_file, jump_password_file)
    if any(jump_files) and not jump:
        raise Refused("usage", "A jump host's secret is given, but no --jump.")
    if sudo_password_file and not sudo:
        raise Refused("usage", "--sudo-password-file is given, but no --sudo.")
    sources = [key_file, passphrase_file, password_file, sudo_password_file, *jump_files]
    if sources.count(STANDARD_INPUT) > 1 and not can_ask():
        raise Refused("usage", "Only one secret can come from standard input. Put the others in files.")

    ssh, hop = _split_login(login), _split_login(jump) if jump else None
    api = connect()
    credentials = _credentials(login, "--", key_file, passphrase_file, password_file)
    if jump and hop:
        # A key proves itself without leaving the worker. A password would be handed to the jump host.
        shares_key = key_file and not any(jump_files)
        hop |= credentials if shares_key else _credentials(jump, "--jump-", *jump_files)
    ssh |= credentials | {"sudo": sudo, "sudo_password": read_secret(sudo_password_file, "sudo password"), "jump": hop}
    optional = {"machine": machine, "site": site, "work_dir": work_dir}
    host = api.post("hosts", body={"name": name, "ssh": ssh} | {k: v for k, v in optional.items() if v is not None})
    _report(host, as_json)


@app.command("list")
def list_hosts(as_json: options.AsJson = False) -> None:
    """List the hosts and their states.

    Example: pmemdash host list
    """
    hosts = list(connect().list_all("hosts"))
    if as_json:
        output.emit(hosts)
    else:
        show_hosts(hosts)


@app.command()
def show(name: HostName, as_json: options.AsJson = False) -> None:
    """Show a host, with what its last check found.

    Example: pmemdash host show db-03
    """
    _report(connect().get("hosts", name), as_json)


@app.command()
def trust(
    name: HostName,
    fingerprint: Annotated[
        list[str] | None,
        typer.Option(metavar="SHA256:...", help="Pin only this key, and do not ask. Give a jump host's first."),
    ] = None,
    timeout: options.Timeout = _JOB_TIMEOUT_S,
    as_json: options.AsJson = False,
) -> None:
    """Fetch a host's key, show its fingerprint, and pin it once you confirm it.

    Example: pmemdash host trust db-03
    """
    _report(host_jobs.pin_keys(connect(), name, fingerprint or [], timeout), as_json)


@app.command()
def check(name: HostName, timeout: options.Timeout = _JOB_TIMEOUT_S, as_json: options.AsJson = False) -> None:
    """Check a host's login, tools and volumes. Exits 1 when it is out of reach or the check finds an error.

    Example: pmemdash host check db-03
    """
    host = host_jobs.check(connect(), name, timeout)
    _report(host, as_json)
    if not host_jobs.is_usable(host):
        raise typer.Exit(ExitStatus.FAILED)


@app.command()
def remove(
    name: HostName,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Forget a host, its credentials and its volumes. Its runs stay, and nothing on it is touched.

    Example: pmemdash host remove db-03 --yes
    """
    api = connect()
    host = api.get("hosts", name)
    if not yes:
        confirm(f"Forget {host['name']}, with its credentials and volumes?", instead="Add --yes.")
    api.delete("hosts", host["id"])
    if as_json:
        output.emit({"removed": host["name"]})
    else:
        output.say(f"Removed {host['name']}. Its runs stay.")


def _report(host: Document, as_json: bool) -> None:
    if as_json:
        output.emit(host)
    else:
        show_host(host)


def _split_login(login: str) -> Document:
    match = _LOGIN.fullmatch(login)
    if match is None:  # it is not repeated, in case it holds a password
        raise Refused("usage", f"Write a login as {_LOGIN_FORM}, with an IPv6 address in square brackets.")
    return {
        "username": match["username"],
        "address": match["address"] or match["ipv6"],
        "port": int(match["port"] or 22),
    }


def _credentials(
    login: str, prefix: str, key_file: SecretFile, passphrase_file: SecretFile, password_file: SecretFile
) -> Document:
    if key_file is None and password_file is None:
        if not can_ask():
            raise Refused("usage", f"Give {prefix}key-file or {prefix}password-file for {login}.")
        password_file = STANDARD_INPUT
    return {
        "private_key": read_secret(key_file, f"key of {login}", one_line=False),
        "passphrase": read_secret(passphrase_file, f"passphrase of the key of {login}"),
        "password": read_secret(password_file, f"password of {login}"),
    }
