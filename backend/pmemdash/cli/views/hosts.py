"""Hosts."""

from pmemdash.cli import output
from pmemdash.cli.output import Document
from pmemdash.cli.views.checks import login_fields, login_words, show_contract, show_next, show_trouble, state
from pmemdash.cli.views.inventory import show_inventory
from pmemdash.cli.views.queue import reservation_words
from pmemdash.cli.views.targets import show_volumes
from pmemdash.cli.views.values import moment


def show_hosts(hosts: list[Document]) -> None:
    if not hosts:
        output.say("No hosts yet. Register one with `pmemdash host add`.")
        return
    output.table(
        ("Host", "State", "Kind", "Login", "Machine", "Site", "Checked", "Booked"), map(_row, hosts), whole={"Host"}
    )


def _row(host: Document) -> tuple[output.Part, ...]:
    way_in = login_words(host["ssh"]) or host["vsphere_server"] or ""
    checked, booked = moment(host["checked_at"]), "\n".join(map(reservation_words, host["reservations"]))
    return host["name"], state(host), host["kind"], way_in, host["machine"], host["site"], checked, booked


def show_host(host: Document) -> None:
    """With its `inventory`, if the document has been given one."""
    hold, guests, report = host["hold"], host["guest_login"], host["report"]
    output.say((f"{host['name']}  ", "bold"), state(host))
    output.fields(
        {
            "Kind": host["kind"] + (f", {host['system']}" if host["system"] else ""),
            "vSphere": host["vsphere_server"] and f"{host['vsphere_host']}, through {host['vsphere_server']}",
            **login_fields(host),
            "Guest login": guests and f"{guests['username']}, by {guests['auth']}",
            "Guests": ", ".join(target["name"] for target in host["targets"] if target["ssh"]),
            "BIOS profile": host["bios_profile"],
            "Machine": f"{host['machine']}, in the site {host['site']}",
            "In use": hold and f"by the {hold['owner_kind']} {hold['owner_id']}, since {moment(hold['since'])}",
            "Booked": "\n".join(map(reservation_words, host["reservations"])),
            "Checked": moment(host["checked_at"]),
        }
    )
    if report and report["tools"]:
        output.say()
        rows = [(tool["name"], tool["version"] or ("missing", "yellow"), tool["purpose"]) for tool in report["tools"]]
        output.table(("Tool", "Version", "Purpose"), rows, whole={"Tool"})
    show_contract(report)
    if host.get("inventory"):
        output.say()
        show_inventory(host["inventory"])
    if host["kind"] == "native":
        show_volumes([volume for target in host["targets"] for volume in target["volumes"]])
    show_trouble(report)
    if host["state"] == "needs_host_key":
        show_next("To confirm its key", f"pmemdash host trust {host['name']}")
    elif host["state"] == "needs_certificate":
        show_next("To confirm its certificate", f"pmemdash vsphere trust {host['vsphere_server']}")
    elif host["leftover_count"]:
        show_next("To remove its leftovers", f"pmemdash host leftovers {host['name']} --remove")
