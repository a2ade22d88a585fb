"""The two layouts of pcm-memory, CSV and screen, as columns of samples."""

import csv
import math
import re
from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pmemdash.formats.base import ParseError
from pmemdash.formats.memory.text import amount, lines
from pmemdash.formats.numbers import MAX_COLUMNS, MAX_SAMPLES, find_decimal_mark, read_number
from pmemdash.formats.source import Source
from pmemdash.metrics.records import Floats

CSV_HEADING = re.compile(r"""(?:Mem|DDR4)[ _]Read[ _]?\(MB/s\)["' ]*([,;\t|])(?![ \t]*[:\d])""", re.I)
SCREEN = re.compile(r"System +(?:DRAM |Memory )?(?:Read )?Throughput ?\(MB/s\)|NODE ?\d+ Mem Read \(MB/s\)", re.I)

_MEDIA = {"mem": "dram", "dram": "dram", "ddr4": "dram", "pmm": "pmem", "ddrt": "pmem", "hbm": "hbm", "mcdram": "hbm"}
_TRAFFIC = re.compile(rf"(?:ch(\d{{1,3}}))?({'|'.join(_MEDIA)})?(?:mem)?(read|write)s?(?:throughput)?(?:mbs)?")
_HIT_RATE = re.compile(r"imc(\d{1,3})nmreadhitrate")
_COUNTS = {"nmhitsms": "hits", "nmmissesms": "misses"}
_SOCKET = re.compile(r"(?:skt|socket) ?(\d{1,3})\b")
_NODE = re.compile(r"(?:node|nd) ?(\d{1,3})(?:\.(\d{1,3}))? (.*)")
_CHANNEL = re.compile(r"(mem|dram|ddr4?|hbm|mcdram|edc) ch ?(\d{1,3}): ?(.*)")
_BORDER = re.compile(r"""\||--[ ,;"']+--""")
_UNPADDED = re.compile(r"(?<=:)(\d)(?!\d)")


class Column(NamedTuple):
    quantity: str  # a medium, "all" for the system's sum of them, "hit_rate", "hits" or "misses"
    direction: str = ""
    socket: int | None = None  # None is the system
    unit: int | None = None  # a channel, or for a hit rate a controller


class Samples:
    def __init__(self) -> None:
        self.count = 0
        self.stamps: list[str] = []
        self._columns: dict[Column, array[float]] = {}

    def add(self, values: dict[Column, float]) -> None:
        for column in values:
            if column not in self._columns:
                self._columns[column] = array("d", [math.nan]) * self.count
        self.count += 1
        if len(self._columns) > MAX_COLUMNS or len(self._columns) * self.count > MAX_SAMPLES:
            raise ParseError(f"it has over {MAX_COLUMNS:,} columns or {MAX_SAMPLES:,} values. Record with -nc")
        for column, held in self._columns.items():
            held.append(values.get(column, math.nan))

    def columns(self) -> dict[Column, Floats]:
        return {column: np.frombuffer(held) for column, held in self._columns.items()}


def _column(name: str, socket: int | None) -> Column | None:
    name = re.sub(r"[^a-z0-9]", "", name.lower())
    if traffic := _TRAFFIC.fullmatch(name):
        medium = _MEDIA[traffic[2]] if traffic[2] else "dram" if traffic[1] else "all"
        if (socket is None and traffic[1]) or (socket is not None and medium == "all"):
            return None
        return Column(medium, traffic[3], socket, int(traffic[1]) if traffic[1] else None)
    if socket is None:
        return None
    if rate := _HIT_RATE.fullmatch(name):
        return Column("hit_rate", "", socket, int(rate[1]))
    return Column(_COUNTS[name], "", socket) if name in _COUNTS else None


def _sockets(scopes: list[str], names: list[str]) -> Iterator[int | None]:
    """The socket of each column. Where the row of scopes is lost or does not fit, the order of the names tells."""
    scopes = scopes + [""] * (len(names) - len(scopes))
    fits = len(scopes) == len(names) and all(
        bool(_SOCKET.match(scope) or scope == "system") != (name in ("date", "time", ""))
        for scope, name in zip(scopes, names, strict=True)
    )
    if fits:
        yield from (int(match[1]) if (match := _SOCKET.match(scope)) else None for scope in scopes)
        return
    socket, closed = 0, False
    for name in names:
        total = re.match(r"(?:mem|ddr4)[ _]read", name) is not None
        if closed and (total or re.match(r"ch\d", name)):
            socket, closed = socket + 1, False
        closed |= total
        yield None if re.fullmatch(r"(?:dram|pmm|ddrt)?(?:read|write)", name) else socket


def _split(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) if '"' in line else None
    except csv.Error:
        cells = None
    return [cell.strip(" \t'") for cell in cells or line.split(delimiter)]


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def read_csv(source: Source) -> Samples:
    samples = Samples()
    names: list[str] = []
    columns: dict[int, Column] = {}
    clock: list[int] = []
    delimiter, previous, mark = ",", "", None
    for first, text in source.chunks():
        for number, line in enumerate(text.split("\n"), first):
            if not line.strip(' \t,;|"'):
                continue
            if "(" in line and (heading := CSV_HEADING.search(line)):
                if samples.count:
                    source.warn("The file holds several recordings. A mean with no window covers them all.")
                delimiter = heading[1]
                mended = line.lower().replace("pmmread;pmmwrite", f"pmmread{delimiter}pmmwrite")
                names = _trimmed(_split(mended, delimiter))
                sockets = _sockets(_trimmed(_split(previous.lower(), delimiter)), names)
                found = (_column(name, socket) for name, socket in zip(names, sockets, strict=True))
                columns = {place: column for place, column in enumerate(found) if column}
                if len(set(columns.values())) < len(columns):
                    raise ParseError("a socket has two columns of one name", number)
                clock = [names.index(name) for name in ("date", "time") if name in names]
            elif names and re.match(r"""[\s"',;|]*\d""", line):
                cells = _trimmed(_split(line, delimiter))
                # The last column repeats two others and is not read, so a row that reaches it is whole.
                if not text.endswith("\n") and (len(cells) < len(names) or len(names) - 1 in columns):
                    source.warn_cut("row")
                elif len(cells) != len(names):
                    source.skip(number)
                else:
                    mark = mark or find_decimal_mark([cells[place] for place in columns], source)
                    samples.add(dict(_row(cells, columns.items(), mark or ".", source, number)))
                    samples.stamps.append(_UNPADDED.sub(r"0\1", " ".join(cells[place] for place in clock)))
            previous = line
    return samples


def _row(
    cells: list[str], columns: Iterable[tuple[int, Column]], mark: str, source: Source, line: int
) -> Iterator[tuple[Column, float]]:
    for place, column in columns:
        value = read_number(cells[place], mark)
        if column.direction and column.unit is not None and (not cells[place] or value == -1):
            yield column, 0.0  # an idle channel
        elif value is None or value < 0:
            source.skip(line)
        else:
            yield column, value


def read_screen(source: Source) -> Samples:
    samples = Samples()
    values: dict[Column, float] = {}
    sockets: list[int] = []  # of the boxes that stand side by side
    channels: dict[int, str] = {}  # the channel that each box is at
    for number, line, _ in lines(source):
        boxes = [text for box in _BORDER.split(line.lower()) if (text := box.strip("- ,;\"'"))]
        if heads := [int(match[1]) for box in boxes if (match := _SOCKET.search(box))]:
            sockets, channels = heads * len(boxes) if len(heads) == 1 else heads, {}
            continue
        for place, box in enumerate(boxes):
            name, colon, cell = box.rpartition(":")
            if not colon:
                continue
            socket = sockets[place] if place < len(sockets) else None
            if (system := name.rfind("system ")) >= 0:
                name, socket, channels = name[system + len("system ") :], None, {}
                if name.startswith("memory throughput") and values:
                    samples.add(values)
                    values = {}
            elif node := _NODE.search(name):
                name, socket, channels = f"imc{node[2]} {node[3]}" if node[2] else node[3], int(node[1]), {}
            elif socket is None:
                continue
            elif channel := _CHANNEL.match(name):
                channels[place] = f"{'edc' if channel[1] in ('hbm', 'mcdram', 'edc') else ''}ch{channel[2]}"
                name = channels[place] + channel[3]
            elif re.match(r"(?:pmm |ddr-?t )?(?:reads|writes)", name):
                name = channels.get(place, "other") + name
            if (column := _column(name, socket)) is None:
                continue
            if column in values:  # the sample before has lost its end
                source.skip(number)
                values = {}
            if (value := 0.0 if cell.strip() == "-1.00" else amount(cell)) is None:
                source.skip(number)
            else:
                values[column] = value
    if values:
        source.warn_cut("sample")
    return samples
