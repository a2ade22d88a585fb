"""`pmemdash comment`."""

from typing import Annotated

import typer

from pmemdash.cli import options, output, prompts
from pmemdash.cli.connection import connect
from pmemdash.cli.output import Document
from pmemdash.cli.views.values import moment

app = typer.Typer(help="Comments on runs, figures and change points.")

Run = Annotated[str | None, typer.Option("--run", metavar="RUN", help="A run's number or id.")]
Figure = Annotated[str | None, typer.Option("--figure", metavar="ID", help="A saved figure's id.")]
Change = Annotated[str | None, typer.Option("--change-point", metavar="ID", help="A change point's id.")]
Words = Annotated[str, typer.Argument(metavar="TEXT", help="Markdown. With -, it is read from standard input.")]
CommentId = Annotated[str, typer.Argument(metavar="ID", help="As `pmemdash comment list` shows it.")]


def _path(run: str | None, figure: str | None, change: str | None) -> tuple[str, str, str]:
    given = options.given(**{"runs": run, "figures": figure, "change-points": change})
    if len(given) != 1:
        raise typer.BadParameter("give one of --run, --figure and --change-point")
    return *given.popitem(), "comments"


def _body(text: str) -> Document:
    return {"text": prompts.read_text(text, "TEXT") if text == prompts.STANDARD_INPUT else text}


def _show(comments: list[Document]) -> None:
    if not comments:
        output.say("No comments yet.")
    for one in comments:
        when = moment(one["created_at"]) + (", edited" if one["edited_at"] else "")
        output.say_verbatim((one["created_by"] or "Someone", "bold"), (f"  {when}  {one['id']}", "dim"))
        output.say_verbatim(one["text"], "\n")


@app.command("list")
def list_comments(
    run: Run = None, figure: Figure = None, change: Change = None, as_json: options.AsJson = False
) -> None:
    """Show the comments on a run, a figure or a change point.

    Example: pmemdash comment list --run 14
    """
    path = _path(run, figure, change)
    output.report(connect().get(*path), _show, as_json)


@app.command()
def add(
    text: Words, run: Run = None, figure: Figure = None, change: Change = None, as_json: options.AsJson = False
) -> None:
    """Comment on a run, a figure or a change point.

    Example: pmemdash comment add --run 14 "A backup ran at the same time."
    """
    path = _path(run, figure, change)
    output.report(connect().post(*path, body=_body(text)), lambda one: _show([one]), as_json)


@app.command()
def edit(comment: CommentId, text: Words, as_json: options.AsJson = False) -> None:
    """Replace the text of a comment of your own.

    Example: pmemdash comment edit ID "It was the nightly backup."
    """
    output.report(connect().patch("comments", comment, body=_body(text)), lambda one: _show([one]), as_json)


@app.command()
def delete(comment: CommentId, as_json: options.AsJson = False) -> None:
    """Delete a comment of your own, or as an admin anyone's.

    Example: pmemdash comment delete ID
    """
    connect().delete("comments", comment)
    output.report({"deleted": comment}, lambda _: output.say("Deleted the comment."), as_json)
