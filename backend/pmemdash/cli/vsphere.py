"""`pmemdash vsphere`."""

from typing import TYPE_CHECKING, Annotated

import typer

from pmemdash.cli import host_jobs, jobs, logins, options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import ExitStatus, Refused
from pmemdash.cli.output import Document, tell
from pmemdash.cli.prompts import STANDARD_INPUT, can_ask, confirm, read_secret, read_text
from pmemdash.cli.views.vsphere import show_server, show_servers, tell_offered_certificate

if TYPE_CHECKING:
    from pmemdash.cli.api import Api

app = typer.Typer(help="Register vCenters and lone ESXi hosts, from which ESXi hosts are picked.")

_SERVERS = "vsphere-servers"
_PLACE_FORM = "ADDRESS[:PORT]"

ServerName = Annotated[str, typer.Argument(metavar="NAME", help="The server's name.")]


@app.command()
def add(
    name: ServerName,
    place: Annotated[str, typer.Argument(metavar=_PLACE_FORM, help="Where its API is.")],
    user: Annotated[str, typer.Option("--user", metavar="USER", help="Such as bench@vsphere.local.")],
    password_file: Annotated[logins.SecretFile, logins.secret("The password.")] = None,
    ca_file: Annotated[str | None, typer.Option(metavar="FILE", help="Trust this CA's certificates (PEM).")] = None,
    site: options.Site = None,
    as_json: options.AsJson = False,
) -> None:
    """Register a server. Without --ca-file, nothing logs in to it until you confirm its certificate with `trust`.

    Example: pmemdash vsphere add vc vcenter.example.com --user bench@vsphere.local
    """
    where = logins.split_place(place, 443, _PLACE_FORM)
    if password_file is None and not can_ask():
        raise Refused("usage", f"Give --password-file for {user}.")
    logins.refuse_shared_input(password_file, ca_file)
    api = connect()
    body = {
        "name": name,
        "username": user,
        "ca_certificate": ca_file and read_text(ca_file, "--ca-file"),
        "password": read_secret(password_file or STANDARD_INPUT, f"password of {user}"),
    }
    output.report(api.post(_SERVERS, body=body | where | options.given(site=site)), show_server, as_json)


@app.command("list")
def list_servers(as_json: options.AsJson = False) -> None:
    """List the servers and their states.

    Example: pmemdash vsphere list
    """
    output.report(list(connect().list_all(_SERVERS)), show_servers, as_json)


@app.command()
def trust(
    name: ServerName,
    fingerprint: Annotated[
        str | None, typer.Option(metavar="AA:BB:...", help="Trust only this SHA-256 fingerprint, and do not ask.")
    ] = None,
    timeout: options.Timeout = jobs.LOOK_TIMEOUT_S,
    as_json: options.AsJson = False,
) -> None:
    """Fetch a server's certificate, show its fingerprint, and trust it once you confirm it.

    Example: pmemdash vsphere trust vc
    """
    api = connect()
    jobs.finish(api, api.post(_SERVERS, name, "certificate", "fetch"), f"Fetching the certificate of {name}", timeout)
    _confirm_certificate(api, api.get(_SERVERS, name), fingerprint)
    server = jobs.wait_until(api, (_SERVERS, name), lambda latest: not latest["checking"], f"Checking {name}", timeout)
    if server["report"] is None:  # that check broke off, and only a job's own failure says why
        server = host_jobs.check(api, _SERVERS, name, timeout)
    output.report(server, show_server, as_json)


def _confirm_certificate(api: "Api", server: Document, fingerprint: str | None) -> None:
    name, offered = server["name"], server["offered_certificate"]
    if offered is None:
        trusted = server["certificate"]["fingerprint"] if server["certificate"] else ""
        if fingerprint and fingerprint.replace(":", "").upper() != trusted.replace(":", ""):
            raise Refused("fingerprint_mismatch", f"{fingerprint} is not the fingerprint that is trusted for {name}.")
        tell(f"{name} still has a certificate that is trusted.")
        return
    tell_offered_certificate(server)
    if fingerprint is None:
        host_jobs.confirm_fingerprint()
    api.post(_SERVERS, name, "certificate", "confirm", body={"fingerprint": fingerprint or offered["fingerprint"]})
    tell(("Trusted.", "green"))


@app.command()
def check(name: ServerName, timeout: options.Timeout = jobs.LOOK_TIMEOUT_S, as_json: options.AsJson = False) -> None:
    """Log in to a server and list its hosts. Exits 1 when that fails.

    Example: pmemdash vsphere check vc
    """
    server = host_jobs.check(connect(), _SERVERS, name, timeout)
    output.report(server, show_server, as_json)
    if server["state"] != "ready":
        raise typer.Exit(ExitStatus.FAILED)


@app.command()
def remove(name: ServerName, yes: options.Yes = False, as_json: options.AsJson = False) -> None:
    """Forget a server and its password. Remove its hosts first.

    Example: pmemdash vsphere remove vc --yes
    """
    api = connect()
    server = api.get(_SERVERS, name)
    if not yes:
        confirm(f"Forget {server['name']}, with its password?", instead="Add --yes.")
    api.delete(_SERVERS, server["id"])
    output.report({"removed": server["name"]}, lambda _: output.say(f"Removed {server['name']}."), as_json)
