"""All that the commands print. Every string passes through `text`, so none can act as markup or as an escape."""

import json
import re
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

Document = dict[str, Any]
Part = str | tuple[str, str] | Text  # the tuple is words and their style

# Control characters other than tab and newline, marks that reorder text, and bytes of a name that was not UTF-8.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PIPE_WIDTH = 10_000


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
    """Columns named in `figures` are set to the right. They and those in `whole` are never cut or folded.

    A column with nothing in it is left out.
    """
    cells = [[text(cell) for cell in row] for row in rows]
    used = [index for index in range(len(headers)) if any(row[index].plain for row in cells)]
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, border_style="dim")
    for index in used:
        header = headers[index]
        width = None
        if header in figures or header in whole:
            width = max(*(row[index].cell_len for row in cells), *map(len, header.split() or [""]))
        justify_right = header in figures
        grid.add_column(text(header), justify="right" if justify_right else "left", min_width=width, overflow="fold")
    for row in cells:
        grid.add_row(*(row[index] for index in used))
    _print_indented(grid)


def fields(rows: Mapping[str, Part | None] | Iterable[tuple[Part, Part | None]]) -> None:
    """Names with their values beside them. Those without a value are left out."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for name, value in rows.items() if isinstance(rows, Mapping) else rows:
        if value:
            grid.add_row(text((name, "dim") if isinstance(name, str) else name), text(value))
    if grid.row_count:
        _print_indented(grid)


def _print_indented(block: Table) -> None:
    out = console()
    # Rich would cut a table that cannot shrink to the terminal, and a figure that is cut is a wrong figure.
    floor = sum((column.min_width or 8) + 2 for column in block.columns)
    padded: RenderableType = Padding(block, (0, 0, 0, 2), expand=False)
    for line in out.render_lines(padded, out.options.update_width(max(out.width, floor + 2)), pad=False):
        row = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        row.rstrip()
        out.print(row, soft_wrap=True)
