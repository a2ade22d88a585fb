"""Writes a Tcl script, and the command that has hammerdbcli run it."""

import re
from collections.abc import Mapping, Sequence
from importlib.resources import files

from pmemdash.workloads.base import Command, Placement, Tool

HAMMERDB = Tool(
    "hammerdbcli",
    "--version",  # it knows no such flag, and prints its version above its usage
    "hammerdb",
    "runs TPROC-C",
    required=False,  # only on the machine that the load comes from
    source="the release of HammerDB 4.10 or later from hammerdb.com, in /opt or in Program Files",
    also_in=("/usr/local/HammerDB*", "/opt/HammerDB*", r"C:\Program Files\HammerDB*"),
)

Value = str | int | Sequence["Value"]
_SPECIAL = re.compile(r"[^A-Za-z0-9_.,:/=*()'+-]")
_PLAIN_IN_BRACES = re.compile(r"[ !#-\[\]-z|~]*")  # printable, with no quote, backslash or brace


def word(value: Value) -> str:
    """One Tcl word that stands for exactly this text or list, in ASCII."""
    if isinstance(value, str | int):
        text = str(value)
        if text and not _SPECIAL.search(text):
            return text
        return f"{{{text}}}" if _PLAIN_IN_BRACES.fullmatch(text) else _SPECIAL.sub(_escape, text)
    rows = [word(item) for item in value]
    return f"[list {' '.join(rows)}]"


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def _source(name: str) -> str:
    return files(__package__).joinpath("scripts", name).read_text("ascii")


def script(variables: Mapping[str, Value], parts: Sequence[str], steps: Sequence[str]) -> str:
    """Its own namespace keeps it clear of HammerDB's many globals."""
    head = "".join(f"variable {name} {word(value)}\n" for name, value in variables.items())
    body = "\n".join(_source(f"{part}.tcl") for part in ("common", *parts))
    return f"namespace eval ::pmemdash {{\n{head}\n{body}\nmain {word(steps)}\n}}\n"


def command(
    name: str, title: str, text: str, placement: Placement, secrets: Mapping[str, str], deadline_s: int
) -> Command:
    client = placement.of("client")
    if client.facts and client.facts.system == "windows":
        launcher, source = "hammerdb.ps1", "launch.ps1"
        start: tuple[str, ...] = ("powershell", "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-File")
    else:
        launcher, source, start = "hammerdb.sh", "launch.sh", ("sh",)
    return Command(
        name,
        title,
        (*start, launcher, client.path(HAMMERDB), name),
        deadline_s,
        env={"TCL_TZ": ":UTC"},  # its logs name the zone by an abbreviation, and only UTC's is unambiguous
        files={f"{name}.tcl": text, launcher: _source(source)},
        part="client",
        secret_files=secrets,
        measured=False,
    )
