"""`pmemdash channel`."""

from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.completion import names_at
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import CommandError
from pmemdash.cli.output import Document
from pmemdash.cli.polling import poll
from pmemdash.cli.prompts import confirm, read_secret
from pmemdash.cli.views.status import problem_words
from pmemdash.cli.views.values import moment

app = typer.Typer(help="Send notifications to Slack, Teams, mail or a webhook. For admins.")

_TEST_PATIENCE_S = 90
_ADDRESS = typer.Option("--address-file", metavar="FILE", help="Holds the address, which is a secret. - asks for it.")
Name = Annotated[str, typer.Argument(metavar="NAME", help="The channel's name.", autocompletion=names_at("channels"))]
Events = Annotated[
    list[str] | None,
    typer.Option("--event", metavar="EVENT", help="study_ended, run_failed or change_point. Repeat for more."),
]
Studies = Annotated[list[str] | None, typer.Option("--study", metavar="NAME", help="Only this study. Repeat for more.")]


def _row(channel: Document) -> tuple[str, ...]:
    last = channel["last_result"]
    result = f"{last['status']} {moment(last['tried_at'])} {last['error'] or ''}".strip() if last else "nothing yet"
    studies = ", ".join(study["name"] or "(deleted)" for study in channel["studies"]) or "all"
    return channel["name"], channel["masked_address"], ", ".join(channel["events"]) or "paused", studies, result


def _show(channels: list[Document]) -> None:
    if channels:
        output.table(("Channel", "Address", "Events", "Studies", "Last result"), map(_row, channels))
    else:
        output.say("No channels yet. Add one with `pmemdash channel add`.")


@app.command("list")
def list_channels(as_json: options.AsJson = False) -> None:
    """List the channels, each with its last result.

    Example: pmemdash channel list
    """
    output.report(list(connect().list_all("channels")), _show, as_json)


@app.command()
def add(
    name: Name,
    address_file: Annotated[str, _ADDRESS] = "-",
    events: Events = None,
    studies: Studies = None,
    as_json: options.AsJson = False,
) -> None:
    """Add a channel. Unless told otherwise, it gets every event of every study.

    Example: pmemdash channel add team --address-file slack-url.txt --event run_failed
    """
    body = options.given(name=name, address=read_secret(address_file, "address"), events=events, studies=studies)
    output.report(connect().post("channels", body=body), lambda one: _show([one]), as_json)


@app.command()
def edit(
    channel: Name,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="A new name.")] = None,
    address_file: Annotated[str | None, _ADDRESS] = None,
    events: Events = None,
    studies: Studies = None,
    all_studies: Annotated[bool, typer.Option("--all-studies", help="Every study again.")] = False,
    pause: Annotated[bool, typer.Option("--pause", help="No events, until --event names some.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Change a channel. Events and studies that are given replace the old ones.

    Example: pmemdash channel edit team --study nightly
    """
    if (all_studies and studies) or (pause and events):
        raise typer.BadParameter("--all-studies excludes --study, and --pause excludes --event")
    body = options.given(
        name=name,
        address=read_secret(address_file, "address"),
        events=[] if pause else events,
        studies=[] if all_studies else studies,
    )
    output.report(connect().patch("channels", channel, body=body), lambda one: _show([one]), as_json)


@app.command("test")
def send_test(channel: Name, as_json: options.AsJson = False) -> None:
    """Send a test and wait for the result. Exit 1 if it was not delivered.

    Example: pmemdash channel test team
    """
    api = connect()
    for problem in api.get("status")["problems"]:
        if problem["code"] in ("no_notifier", "redis_away"):
            output.tell(problem_words(problem))
    path = "channels", channel, "deliveries", api.post("channels", channel, "test")["id"]
    result = next(one for one in poll(api, *path, timeout_s=_TEST_PATIENCE_S) if one["status"] != "waiting")
    if result["status"] != "sent":
        raise CommandError("not_delivered", f"The test did not reach {channel}. {result['error']}")
    output.report(result, lambda _: output.say(f"Sent a test to {channel}."), as_json)


@app.command()
def remove(channel: Name, yes: options.Yes = False, as_json: options.AsJson = False) -> None:
    """Remove a channel, with its unsent messages.

    Example: pmemdash channel remove team --yes
    """
    if not yes:
        confirm(f"Remove the channel {channel}?", instead="Add --yes to remove it.")
    connect().delete("channels", channel)
    output.report({"removed": channel}, lambda _: output.say(f"Removed {channel}."), as_json)
