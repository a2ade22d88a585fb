"""The `pmemdash` command."""

import typer

from pmemdash.cli.up import up

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(up)


@app.callback()
def root() -> None:
    """Run storage benchmarks and compare them."""


def main() -> None:
    app()
