"""`pmemdash up`."""

from pathlib import Path
from typing import Annotated

import typer


def up(
    data_dir: Annotated[
        Path | None,
        typer.Option(
            help="Where data and logs are kept.", show_default="PMEMDASH_DATA_DIR, or ~/.local/share/pmemdash"
        ),
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, envvar="PMEMDASH_PORT", help="The port on 127.0.0.1; 0 takes any free one.")
    ] = 8080,
) -> None:
    """Run the whole service on this machine, until Ctrl-C."""
    from pmemdash.embedded.errors import StartError
    from pmemdash.embedded.instance import default_data_dir
    from pmemdash.embedded.progress import Progress
    from pmemdash.embedded.stack import serve

    progress = Progress()
    try:
        serve((data_dir or default_data_dir()).expanduser().resolve(), port, progress)
    except (StartError, OSError) as error:
        progress.fail(str(error))
        raise typer.Exit(1) from error
