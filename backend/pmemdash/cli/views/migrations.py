"""The migrations of a file or a run."""

from datetime import UTC, datetime

from pmemdash.cli import output
from pmemdash.cli.output import Document
from pmemdash.cli.views.notes import show_findings
from pmemdash.cli.views.values import count, quantity

_MOST_TABLES = 3


def show_migrations(migrations: list[Document], *, everything: bool) -> None:
    counted = [one for one in migrations if one["counts"]]
    if len(migrations) > 1:
        output.heading(f"{count(len(migrations), 'migration')}, of which {len(counted)} count")
        headers = ("Id", "Start", "Outcome", "Duration", "Downtime", "Counts")
        output.table(headers, map(_row, migrations), figures={"Duration", "Downtime"}, whole={"Id", "Start"})
    detailed = migrations if everything or len(migrations) == 1 else counted
    if everything or len(detailed) <= _MOST_TABLES:
        for one in detailed:
            _show_one(one)
    else:
        output.fields({"--all": ("lists the figures of each, with their origins", "dim")})


def _start(migration: Document) -> str:
    moment = migration["start"] or migration["first_seen"]
    if not moment or migration["clock"] not in ("utc", "local"):
        return ""
    return f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%d %H:%M:%S}" + (" UTC" if migration["clock"] == "utc" else "")


def _value(figure: Document) -> output.Part:
    return ("unknown", "dim") if figure["value"] is None else quantity(figure)


def _origin(figure: Document) -> str:
    origin, file = figure["origin"] or "", figure["artifact"] or ""
    return origin if file in origin else f"{origin}, in {file}"


def _row(migration: Document) -> list[output.Part]:
    figures = {figure["metric"]: figure for figure in migration["figures"]}
    times = [_value(figures[name]) for name in ("migration_duration", "migration_downtime")]
    return [migration["id"], _start(migration), migration["outcome"], *times, "yes" if migration["counts"] else "no"]


def _show_one(migration: Document) -> None:
    output.heading(f"Migration {migration['id']}", (f"  {migration['outcome']}", "not bold dim"))
    ends = (migration["source"], migration["destination"])
    output.fields(
        {
            "VM": migration["vm"],
            "Hosts": (any(ends) and " to ".join(host or "unknown" for host in ends)) or None,
            "Start": _start(migration),
            "Failure": migration["failure"] and (migration["failure"], "red"),
            "Not counted": migration["why_not"] and (migration["why_not"], "yellow"),
        }
    )
    rows = [(one["title"], _value(one), _origin(one)) for one in migration["figures"]]
    output.say()
    output.table(("Figure", "Value", "Origin"), rows, figures={"Value"})
    # The warnings of one that counts are among its trial's.
    show_findings([one for one in migration["findings"] if one["severity"] == "info" or not migration["counts"]])
