"""Progress, on standard error: live on a terminal, and plain lines anywhere else."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Self

from rich.live import Live
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table

from pmemdash.cli.output import Document, console, tell, text
from pmemdash.cli.views.runs import has_ended, state

_MOST_ROWS = 8


def is_live() -> bool:
    return console(stderr=True).is_interactive


def live_display() -> Live:
    return Live(console=console(stderr=True), transient=True, redirect_stdout=False, refresh_per_second=8)


@contextmanager
def spinner(title: str) -> Iterator[None]:
    if not is_live():
        tell(f"{title} ...")
        yield
        return
    with live_display() as live:
        live.update(Spinner("dots", text(title)))
        yield


class Transfer:
    """A bar for the bytes of files. `afterwards` names what the server does once it has them all."""

    def __init__(self, verb: str, afterwards: str | None = None) -> None:
        self._verb, self._afterwards = verb, afterwards
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            DownloadColumn(binary_units=True),
            TimeRemainingColumn(),
            console=console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task(verb)

    @contextmanager
    def showing(self, file_count: int, total_bytes: int) -> Iterator[None]:
        title = f"{self._verb} {file_count:,} file{'' if file_count == 1 else 's'}"
        if not is_live():
            tell(f"{title} ...")
            yield
            return
        self._bar.update(self._task, description=title, total=total_bytes)
        with self._bar:
            yield

    def advance(self, size_bytes: int) -> None:
        self._bar.advance(self._task, size_bytes)
        if self._afterwards and self._bar.finished:
            self._bar.update(self._task, description=self._afterwards)


class LiveOnTerminal:
    """A display that lasts as long as its `with` block, where there is a terminal."""

    def __init__(self) -> None:
        self._live = live_display() if is_live() else None

    def __enter__(self) -> Self:
        if self._live:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()


class RunProgress(LiveOnTerminal):
    def __init__(self) -> None:
        super().__init__()
        self._spinner = Spinner("dots", style="cyan")
        self._told: dict[str, str] = {}

    def show(self, runs: list[Document]) -> None:
        tally = f"{sum(map(has_ended, runs)):,} of {len(runs):,} runs have ended"
        if self._live:
            self._live.update(self._grid(runs, tally))
        elif len(runs) > _MOST_ROWS:
            self._tell_once("Batch", tally)
        else:
            for run in runs:
                self._tell_once(f"Run {run['number']}", ": ".join(filter(None, (state(run)[0], run["waiting_for"]))))

    def _tell_once(self, subject: str, words: str) -> None:
        if self._told.get(subject) != words:
            self._told[subject] = words
            tell(f"{subject}: {words}")

    def _grid(self, runs: list[Document], tally: str) -> Table:
        grid = Table.grid(padding=(0, 1))
        shown = runs if len(runs) <= _MOST_ROWS else [run for run in runs if not has_ended(run)][:_MOST_ROWS]
        for run in shown:
            moving = not has_ended(run) and run["status"] != "queued"
            grid.add_row(self._spinner if moving else " ", text(f"Run {run['number']}"), text(state(run)), _detail(run))
        whole = Table.grid()
        whole.add_row(grid)
        whole.add_row(text((f"{tally}. " * (len(runs) > 1) + "Ctrl-C stops waiting, not the run.", "dim")))
        return whole


def _detail(run: Document) -> Table:
    row = Table.grid(padding=(0, 1))
    if run["expected_end"] and run["expected_s"] and not run["waiting_for"]:
        left_s = (datetime.fromisoformat(run["expected_end"]) - datetime.now(UTC)).total_seconds()
        left_s = min(max(left_s, 0), run["expected_s"])  # this machine's clock may differ from the server's
        bar = ProgressBar(run["expected_s"], run["expected_s"] - left_s, width=24)
        row.add_row(bar, text((f"about {left_s:.0f} s left" if left_s >= 1 else "finishing", "dim")))
    else:
        row.add_row(text((run["waiting_for"] or run["title"], "dim")))
    return row
