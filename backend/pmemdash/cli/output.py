"""All that the commands print. Every string passes through `text`, so none can act as markup or as an escape."""

import json
import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

Document = dict[str, Any]
Shown = TypeVar("Shown")
Part = str | tuple[str, str] | Text  # the tuple is words and their style

# Control characters other than tab and newline, marks that reorder text, and bytes of a name that was not UTF-8.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PIPE_WIDTH = 10_000
_GAP = 2
_NARROWEST = 12


@cache
def console(*, stderr: bool = False) -> Console:
    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(
        stderr=stderr, markup=False, emoji=False, highlight=False, width=None if is_terminal else _PIPE_WIDTH
    )


def _visible(words: str) -> str:
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], words.replace("\r\n", "\n"))


def text(*parts: Part) -> Text:
    joined = Text()
    for part in parts:
        if isinstance(part, Text):
            joined.append_text(part)
        elif isinstance(part, tuple):
            joined.append(_visible(part[0]), part[1])
        else:
            joined.append(_visible(part))
    return joined


def emit(document: object) -> None:
    """The one thing on standard output under `--json`."""
    sys.stdout.write(json.dumps(document, indent=2) + "\n")


def report(document: Shown, show: Callable[[Shown], None], as_json: bool) -> None:
    if as_json:
        emit(document)
    else:
        show(document)


def say(*parts: Part) -> None:
    """Prose, wrapped between words."""
    console().print(text(*parts))


def say_verbatim(*parts: Part) -> None:
    """A line that is left whole, so that an address or a command in it can be copied."""
    console().print(text(*parts), soft_wrap=True)


def tell(*parts: Part, end: str = "\n") -> None:
    """Progress, questions and errors, on standard error."""
    console(stderr=True).print(text(*parts), soft_wrap=True, end=end)


def link(url: str) -> None:
    say_verbatim((url, "cyan"))


def heading(*parts: Part) -> None:
    say()
    console().print(text(*parts), style="bold")


def table(
    headers: Sequence[str],
    rows: Iterable[Sequence[Part]],
    *,
    figures: Collection[str] = (),
    whole: Collection[str] = (),
) -> None:
    """Columns named in `figures` are set to the right. They and those in `whole` are never folded.

    A column with nothing in it is left out.
    """
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False, border_style="dim")
    columns, floors = [], []
    for header, cells in zip(headers, zip(*(map(text, row) for row in rows), strict=True), strict=False):
        if widest := _widest(cells):
            width = max(widest, _widest([text(header)]))
            justify: JustifyMethod = "right" if header in figures else "left"
            grid.add_column(text(header), justify=justify, width=width, overflow="fold")
            columns.append(cells)
            floors.append(width if header in figures or header in whole else min(width, _NARROWEST))
    _print_fitted(grid, columns, floors)


def fields(rows: Mapping[str, Part | None] | Iterable[tuple[Part, Part | None]]) -> None:
    """Names with their values beside them. Those without a value are left out."""
    given = [(name, value) for name, value in (rows.items() if isinstance(rows, Mapping) else rows) if value]
    names = [text((name, "dim") if isinstance(name, str) else name) for name, _ in given]
    values = [text(value) for _, value in given]
    grid = Table.grid(padding=(0, _GAP, 0, 0), pad_edge=True)
    for cells in (names, values):
        grid.add_column(width=_widest(cells), overflow="fold")
    if given:
        _print_fitted(grid, [names, values], [_widest(names), _NARROWEST])


def _widest(cells: Iterable[Text]) -> int:
    return max((cell_len(line) for cell in cells for line in cell.plain.expandtabs().split("\n")), default=0)


def _print_fitted(grid: Table, columns: Sequence[Sequence[Text]], floors: Sequence[int]) -> None:
    """Rich would cut any column to fit the terminal, and a figure that is cut is a wrong figure.

    So the widest columns fold, down to their floors, and what still does not fit runs over.
    """
    out = console()
    widths = [column.width or 0 for column in grid.columns]
    for _ in range(sum(widths) + _GAP * len(widths) - out.width):
        if foldable := [index for index, floor in enumerate(floors) if widths[index] > floor]:
            widths[max(foldable, key=widths.__getitem__)] -= 1
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = width
    for row in zip(*columns, strict=True):
        grid.add_row(*row)
    room = out.options.update_width(sum(widths) + _GAP * (len(widths) + 1))
    for segments in out.render_lines(grid, room, pad=False):
        line = Text.assemble(" " * _GAP, *((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        out.print(line, soft_wrap=True)
