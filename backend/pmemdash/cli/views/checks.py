"""What hosts, targets and vSphere servers share: a state, logins and keys, and the report of a check."""

from pmemdash.cli import output
from pmemdash.cli.output import Document, Part
from pmemdash.cli.views.notes import show_failure, show_findings

_STYLES = {"ready": "green", "unreachable": "bold red", "unchecked": "dim", "off": "dim"}


def state(subject: Document) -> Part:
    words = (subject["state"].replace("_", " "), _STYLES.get(subject["state"], "yellow"))
    return output.text(words, (", checking" if subject.get("checking") else "", "dim"))


def login_words(login: Document | None) -> str:
    if login is None:
        return ""
    address = f"[{login['address']}]" if ":" in login["address"] else login["address"]
    return f"{login['username']}@{address or '(no address yet)'}" + (f":{login['port']}" if login["port"] != 22 else "")


def _key(key: Document | None) -> str | None:
    return f"{key['fingerprint']} ({key['type']})" if key else None


def login_fields(owner: Document) -> dict[str, Part | None]:
    ssh = owner["ssh"]
    jump = ssh and ssh["jump"]
    return {
        "Login": ssh and f"{login_words(ssh)}, by {ssh['auth']}{', with sudo' if ssh['sudo'] else ''}",
        "Host key": ssh and _key(ssh["host_key"]),
        "Jump host": jump and f"{login_words(jump)}, by {jump['auth']}",
        "Jump key": jump and _key(jump["host_key"]),
        "Offered key": _key(owner["offered_key"]),
    }


def show_contract(report: Document | None) -> None:
    if report and report["contract"]:
        output.say()
        rows = [
            (each["name"], ("passed", "green") if each["passed"] else ("failed", "bold red"), each["detail"])
            for each in report["contract"]
        ]
        output.table(("Check", "Result", "Detail"), rows, whole={"Result"})


def show_trouble(report: Document | None) -> None:
    if report:
        show_findings(report["findings"])
        if report["failure"]:
            show_failure("The check", report["failure"])


def show_next(purpose: str, command: str) -> None:
    output.say()
    output.say_verbatim((f"{purpose}: ", "dim"), command)


def tell_offered_key(owner: Document) -> None:
    offered = owner["offered_key"]
    login = owner["ssh"]["jump"] if offered["hop"] == "jump" else owner["ssh"]
    subject = f"The jump host {login['address']}" if offered["hop"] == "jump" else login["address"]
    output.tell(f"{subject}, port {login['port']}, offers this {offered['type']} key:")
    output.tell(f"  {offered['fingerprint']}")
    if offered["replaces"]:
        output.tell((f"Its key has changed from {offered['replaces']}. Find out why before you trust it.", "bold red"))
    output.tell(("On that machine, `ssh-keygen -lf` of a key in /etc/ssh prints its fingerprint.", "dim"))
