"""vSphere servers and their certificates."""

from pmemdash.cli import output
from pmemdash.cli.output import Document
from pmemdash.cli.views.checks import show_next, state
from pmemdash.cli.views.notes import show_failure
from pmemdash.cli.views.values import moment, size


def show_servers(servers: list[Document]) -> None:
    if not servers:
        output.say("No vSphere servers yet. Register one with `pmemdash vsphere add`.")
        return
    rows = [
        (each["name"], state(each), each["address"], ", ".join(each["registered_hosts"].values()), each["site"])
        for each in servers
    ]
    output.table(("Server", "State", "Address", "Hosts", "Site"), rows, whole={"Server"})


def show_server(server: Document) -> None:
    report, certificate = server["report"] or {}, server["certificate"]
    output.say((f"{server['name']}  ", "bold"), state(server))
    output.fields(
        {
            "Login": f"{server['username']} at {server['address']}, port {server['port']}",
            "Product": report.get("product"),
            "Trusts": "its CA" if server["ca_certificate"] else certificate and certificate["fingerprint"],
            "Site": server["site"],
            "Checked": moment(server["checked_at"]),
        }
    )
    rows = [
        (
            host["name"],
            host["cluster"] or "",
            host["product"] or "",
            size(host["pmem_bytes"] or None),
            "" if host["connected"] else "no",
            server["registered_hosts"].get(host["name"], ""),
        )
        for host in report.get("hosts", [])
    ]
    if rows:
        output.say()
        headers = ("Host", "Cluster", "Product", "PMEM", "Connected", "Registered as")
        output.table(headers, rows, figures={"PMEM"}, whole={"Host"})
        command = f"pmemdash host add NAME --kind esxi --vsphere-server {server['name']} --vsphere-host HOST"
        show_next("To register one", command)
    if report.get("failure"):
        show_failure("The check", report["failure"])
    if server["state"] == "needs_certificate":
        show_next("To confirm its certificate", f"pmemdash vsphere trust {server['name']}")


def tell_offered_certificate(server: Document) -> None:
    offered = server["offered_certificate"]
    output.tell(f"{server['address']}, port {server['port']}, offers a certificate with this SHA-256 fingerprint:")
    output.tell(f"  {offered['fingerprint']}")
    output.tell(f"It is for {offered['subject']}, from {offered['issuer']}, until {moment(offered['expires_at'])}.")
    if offered["replaces"]:
        output.tell((f"It has changed from {offered['replaces']}. Find out why before you trust it.", "bold red"))
    elif server["ca_certificate"]:
        output.tell(("Trusting it takes the place of the CA.", "bold red"))
