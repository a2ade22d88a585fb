"""`pmemdash queue`, and `pmemdash host reserve`, `release` and `maintenance`."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import Refused
from pmemdash.cli.hosts import HostName
from pmemdash.cli.views.queue import reservation_words, show_queue, show_reservation

app = typer.Typer()

_UNITS_S = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_UNTIL = typer.Option("--until", metavar="TIME", help="An ISO time, in UTC unless it says, or a length: 90m, 4h, 2d.")


def _time(option: str, text: str | None, after: datetime | None = None) -> datetime | None:
    if text is None:
        return None
    if length := re.fullmatch(r"(\d{1,5})([smhd])", text):
        return (after or datetime.now(UTC)) + timedelta(seconds=int(length[1]) * _UNITS_S[length[2]])
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise Refused("usage", f"{option}: write {text!r} like 2026-03-01T18:00+01:00, or like 4h.") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None


def queue(
    host: Annotated[str | None, typer.Option(metavar="NAME", help="Only this host's machine.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Show who has each machine and until when, and who waits.

    Example: pmemdash queue --host lab-1
    """
    output.report(connect().get("queue", query={"host": host}), show_queue, as_json)


@app.command()
def reserve(
    name: HostName,
    until: Annotated[str, _UNTIL],
    start: Annotated[str | None, typer.Option("--from", metavar="TIME", help="Now, unless given.")] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="What it is for.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Keep a host's machine for your own runs.

    Example: pmemdash host reserve lab-1 --until 4h --note "Trying the new firmware"
    """
    begins = _time("--from", start)
    body = options.given(starts_at=_iso(begins), ends_at=_iso(_time("--until", until, begins)), note=note)
    output.report(connect().post("hosts", name, "reservations", body=body), show_reservation, as_json)


@app.command()
def release(
    name: HostName,
    which: Annotated[str | None, typer.Option("--id", metavar="ID", help="Needed if it has several.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """End a reservation early: your own, or as an admin anyone's.

    Example: pmemdash host release lab-1
    """
    api = connect()
    reservations = api.get("hosts", name)["reservations"]
    found = [one for one in reservations if one["kind"] == "reservation" and which in (None, one["id"])]
    if not found:
        raise Refused("no_such_reservation", f"{name} has no reservation{f' {which}' if which else ''}.")
    if len(found) > 1:
        choices = "".join(f"\n{one['id']}  {reservation_words(one)}" for one in found)
        raise Refused("usage", f"{name} has several reservations. Name one with --id:{choices}")
    api.delete("reservations", found[0]["id"])
    output.report(found[0], lambda one: output.say(f"Ended the reservation of {name} for {one['person']}."), as_json)


@app.command()
def maintenance(
    name: HostName,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Begin it, for this reason.")] = None,
    until: Annotated[str | None, _UNTIL] = None,
    end: Annotated[bool, typer.Option("--end", help="End it.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Let no run start on a host's machine. For admins.

    Example: pmemdash host maintenance lab-1 --reason "Replacing a DIMM" --until 2h
    """
    if end == (reason is not None) or (end and until):
        raise typer.BadParameter("Give either --reason, perhaps with --until, or --end")
    api = connect()
    if end:
        api.delete("hosts", name, "maintenance")
        output.report(api.get("hosts", name), lambda _: output.say(f"{name} is out of maintenance."), as_json)
    else:
        body = options.given(reason=reason, ends_at=_iso(_time("--until", until)))
        output.report(api.put("hosts", name, "maintenance", body=body), show_reservation, as_json)
