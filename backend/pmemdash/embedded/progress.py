"""What `up` shows: a spinner and a tick for each step on a terminal, plain lines anywhere else."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.text import Text


class _Console(Console):
    def on_broken_pipe(self) -> None:
        self.quiet = True  # Rich would exit here, in the middle of an orderly stop


class Progress:
    def __init__(self) -> None:
        self._out = _Console(soft_wrap=True)  # an address must stay on one line
        self._err = _Console(soft_wrap=True, stderr=True)

    @contextmanager
    def step(self, title: str) -> Iterator[None]:
        started = time.monotonic()
        spinner = self._out.status(Text(title))
        if self._out.is_terminal:
            with suppress(OSError):
                spinner.start()
        else:
            self.note(f"{title} ...")
        try:
            yield
        finally:
            with suppress(OSError):
                spinner.stop()
        if self._out.is_terminal:
            tick = "✓ " if self._out.encoding == "utf-8" else "+ "
            self._show(
                self._out, Text.assemble((tick, "green"), title, (f"  {time.monotonic() - started:.1f} s", "dim"))
            )

    def note(self, message: str) -> None:
        self._show(self._out, Text(message))

    def warn(self, message: str) -> None:
        self._show(self._err, Text.assemble(("Warning: ", "bold yellow"), message))

    def fail(self, message: str) -> None:
        self._show(self._err, Text.assemble(("Error: ", "bold red"), message))

    def welcome(self, url: str, admin_link: str | None, data_dir: str) -> None:
        text = Text.assemble("\npmemdash is running at ", (url, "bold cyan"), "\n")
        if admin_link:
            text += Text.assemble(
                "\nCreate the first admin with this one-time link:\n  ", (admin_link, "bold cyan"), "\n"
            )
        self._show(self._out, text + Text(f"\nData and logs are in {data_dir}. Press Ctrl-C to stop.", "dim"))

    @staticmethod
    def _show(console: Console, text: Text) -> None:
        with suppress(OSError):  # the terminal may be gone
            console.print(text)
