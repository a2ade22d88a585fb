"""Hosts, targets and their volumes."""

from pmemdash.cli import output
from pmemdash.cli.output import Document, Part
from pmemdash.cli.views.notes import show_failure, show_findings
from pmemdash.cli.views.values import moment, size

_STYLES = {"ready": "green", "unreachable": "bold red", "unchecked": "dim"}


def _state(host: Document) -> Part:
    words = (host["state"].replace("_", " "), _STYLES.get(host["state"], "yellow"))
    return output.text(words, (", checking" if host["checking"] else "", "dim"))


def _login(login: Document | None) -> str:
    if login is None:
        return ""
    address = f"[{login['address']}]" if ":" in login["address"] else login["address"]
    return f"{login['username']}@{address}" + (f":{login['port']}" if login["port"] != 22 else "")


def _key(key: Document | None) -> str | None:
    return f"{key['fingerprint']} ({key['type']})" if key else None


def show_hosts(hosts: list[Document]) -> None:
    if not hosts:
        output.say("No hosts yet. Register one with `pmemdash host add`.")
        return
    rows = [
        (host["name"], _state(host), _login(host["ssh"]), host["machine"], host["site"], moment(host["checked_at"]))
        for host in hosts
    ]
    output.table(("Host", "State", "Login", "Machine", "Site", "Checked"), rows, whole={"Host"})


def show_host(host: Document) -> None:
    ssh, hold = host["ssh"], host["hold"]
    jump = ssh and ssh["jump"]
    output.say((f"{host['name']}  ", "bold"), _state(host))
    output.fields(
        {
            "Login": ssh and f"{_login(ssh)}, by {ssh['auth']}{', with sudo' if ssh['sudo'] else ''}",
            "Host key": ssh and _key(ssh["host_key"]),
            "Jump host": jump and f"{_login(jump)}, by {jump['auth']}",
            "Jump key": jump and _key(jump["host_key"]),
            "Offered key": _key(host["offered_key"]),
            "Machine": f"{host['machine']}, in the site {host['site']}",
            "In use": hold and f"by the {hold['owner_kind']} {hold['owner_id']}, since {moment(hold['since'])}",
            "Checked": moment(host["checked_at"]),
        }
    )
    report = host["report"] or {"tools": [], "findings": [], "failure": None}
    if report["tools"]:
        output.say()
        rows = [(tool["name"], tool["version"] or ("missing", "yellow"), tool["purpose"]) for tool in report["tools"]]
        output.table(("Tool", "Version", "Purpose"), rows, whole={"Tool"})
    for target in host["targets"]:
        _show_volumes(target["volumes"])
    show_findings(report["findings"])
    if report["failure"]:
        show_failure("The check", report["failure"])
    if host["state"] == "needs_host_key":
        output.say()
        output.say_verbatim(("To confirm its key: ", "dim"), f"pmemdash host trust {host['name']}")


def tell_offered_key(host: Document) -> None:
    offered = host["offered_key"]
    login = host["ssh"]["jump"] if offered["hop"] == "jump" else host["ssh"]
    subject = f"The jump host {login['address']}" if offered["hop"] == "jump" else login["address"]
    output.tell(f"{subject}, port {login['port']}, offers this {offered['type']} key:")
    output.tell(f"  {offered['fingerprint']}")
    if offered["replaces"]:
        output.tell((f"Its key has changed from {offered['replaces']}. Find out why before you trust it.", "bold red"))
    output.tell(("On that machine, `ssh-keygen -lf` of a key in /etc/ssh prints its fingerprint.", "dim"))


def show_targets(targets: list[Document]) -> None:
    if not targets:
        output.say("No targets yet. Register a host with `pmemdash host add`.")
        return
    rows = [
        (target["name"], target["host"], target["platform"], ", ".join(map(_volume_name, target["volumes"])) or "none")
        for target in targets
    ]
    output.table(("Target", "Host", "Platform", "Volumes"), rows, whole={"Target"})


def show_target(target: Document) -> None:
    facts = target["facts"] or {}
    output.say((target["name"], "bold"))
    output.fields(
        {
            "Host": f"{target['host']} ({target['platform']})",
            "System": facts.get("os"),
            "Kernel": facts.get("kernel"),
            "Processor": facts.get("cpu_model"),
            "CPUs": facts.get("online_cpus"),
            "NUMA nodes": facts.get("numa_nodes"),
            "Memory": size(facts.get("memory_bytes")),
            "Tools": ", ".join(f"{name} {version}" for name, version in facts.get("tools", {}).items()),
            "fio engines": ", ".join(facts.get("fio_engines", [])),
            "Work folder": target["work_dir"],
        }
    )
    _show_volumes(target["volumes"])
    problems = {volume["name"]: (volume["facts"] or {}).get("problem") for volume in target["volumes"]}
    show_findings({"severity": "error", "message": f"{name}: {why}"} for name, why in problems.items() if why)


def _volume_name(volume: Document) -> str:
    return f"{volume['name']}{' (default)' if volume['is_default'] else ''}"


def _show_volumes(volumes: list[Document]) -> None:
    rows = []
    for volume in volumes:
        facts = volume["facts"] or {}
        kind = "raw device" if volume["kind"] == "device" else facts.get("filesystem") or ""
        kind += ", DAX" if facts.get("dax") else ""
        rows.append((_volume_name(volume), volume["storage"], volume["path"], kind, size(facts.get("free_bytes"))))
    if rows:
        output.say()
        output.table(("Volume", "Storage", "Path", "Type", "Free"), rows, figures={"Free"}, whole={"Volume"})
