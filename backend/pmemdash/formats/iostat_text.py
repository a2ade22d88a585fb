"""Scan iostat's text output into reports."""

import re
from dataclasses import dataclass

from pmemdash.formats import clocks
from pmemdash.formats.iostat_columns import DEVICE_COLUMNS
from pmemdash.formats.report_tables import Table
from pmemdash.formats.sysstat import ALL_CPUS, CPU_COLUMNS, Reports, lacks_rows

_NUMBER = re.compile(r"-?\d[\d.,]*[%BskMGTP]?")
_LONGEST_LINE = 2000


@dataclass(frozen=True, slots=True)
class _Heading:
    table: Table
    is_cpu: bool = False
    name_last: bool = False
    indent: int = 0


class TextScanner:
    """Reads line by line. Rows of devices that it has met before take a short cut."""

    def __init__(self, reports: Reports) -> None:
        self.reports = reports
        self.groups: set[str] = set()
        self._known: dict[str, _Heading] = {}
        self._heading: _Heading | None = None
        self._lone_name: str | None = None
        self._has_tables = False
        self._after_text = False

    def scan(self) -> None:
        ending = ""
        for first_line, text in self.reports.source.chunks():
            if text.endswith("\n"):
                self._scan_lines(text.split("\n"), first_line)
            else:
                self._read_last(text, first_line)
            ending = (ending + text[-200:])[-200:]
        # A finished report is followed by an empty line. Without one, it is whole if it has all that the last had.
        reports = self.reports
        if reports.current > 0 and not ending.replace(" ", "").endswith("\n\n"):
            reports.last_is_cut |= any(lacks_rows(table, reports.current) for table in reports.tables())

    def _scan_lines(self, lines: list[str], first_line: int) -> None:
        heading = self._heading_in_force()
        for number, line in enumerate(lines, first_line):
            if not line:
                continue
            if heading is not None:
                parts = line.rsplit(None, 1)[::-1] if heading.name_last else line.split(None, 1)
                table = heading.table
                if len(parts) == 2 and table.last_seen.get(parts[0], table.last_report) < table.last_report:
                    table.add(parts[0], parts[1], number)
                    continue
            self._read(line, number)
            heading = self._heading_in_force()

    def _heading_in_force(self) -> _Heading | None:
        heading = self._heading
        return heading if heading and heading.table.last_report == self.reports.current else None

    def _read_last(self, line: str, number: int) -> None:
        """A line with no end was either pasted so, or cut off."""
        heading, cells = self._heading, line.split()
        if heading is None or not cells:
            return
        table = heading.table
        if heading.is_cpu or self._lone_name:
            is_row, whole = bool(_NUMBER.match(cells[0])), table.is_whole(line)
        elif heading.name_last:
            is_row = bool(_NUMBER.match(cells[0]))
            whole = len(cells) > table.width and (self.reports.current == 0 or cells[-1] in table.last_seen)
        else:
            is_row = cells[0] in table.last_seen or (len(cells) > 1 and bool(_NUMBER.fullmatch(cells[1])))
            whole = table.is_whole(" ".join(cells[1:]))
        if whole:
            self._read(line, number)
        elif is_row and not clocks.DATE.match(line):
            self.reports.last_is_cut = True

    def _read(self, line: str, number: int) -> None:
        if (heading := self._known.get(line)) is not None:
            self._open(heading)
            return
        text = line.strip()
        if not text or len(text) > _LONGEST_LINE:
            return
        if self._heading is not None and self._read_row(self._heading, line, number):
            return
        if clocks.STAMP.fullmatch(text) or text.startswith("Time:") or (len(text) == 10 and text.isdigit()):
            self._start_report(text.removeprefix("Time:").strip())
        elif self.reports.read_banner(line):
            self._heading = None
        elif (heading := self._find_heading(line)) is not None:
            if len(self._known) < 1000:
                self._known[line] = heading
            self._open(heading)
        elif text.startswith("Filesystem:"):  # the NFS table of old versions
            self._heading = None
        else:
            self._lone_name = text if len(text.split()) == 1 else None
            self._after_text |= self._has_tables and any(letter.isalpha() for letter in text)

    def _find_heading(self, line: str) -> _Heading | None:
        words = line.split()
        first, last = words[0].lower().rstrip(":"), words[-1].lower().rstrip(":")
        if first == "avg-cpu" and len(words) > 1:
            return _Heading(self.reports.table("cpu", words[1:], CPU_COLUMNS), is_cpu=True)
        if "device" not in (first, last):
            return None
        headings = words[1:] if first == "device" else words[:-1]
        if not any(heading.lower().lstrip("%") in DEVICE_COLUMNS for heading in headings):
            return None
        table = self.reports.table("device", headings, DEVICE_COLUMNS)
        return _Heading(table, name_last=first != "device", indent=len(line) - len(line.lstrip()))

    def _start_report(self, stamp: str = "") -> None:
        self.reports.start_report(stamp)
        self.reports.has_text_between |= self._after_text
        self._has_tables = False
        if self._heading is not None and self._heading.is_cpu:
            self._heading = None

    def _open(self, heading: _Heading) -> None:
        reports = self.reports
        repeated = heading.table.last_report == reports.current
        if not reports.in_report or repeated or (heading.is_cpu and self._has_tables):
            self._start_report()
        heading.table.show(reports.current)
        self._heading, self._lone_name, self._has_tables = heading, None, True

    def _read_row(self, heading: _Heading, line: str, number: int) -> bool:
        cells, table = line.split(), heading.table
        if heading.is_cpu:
            if not _NUMBER.fullmatch(cells[0]) or clocks.STAMP.fullmatch(line.strip()):
                return False
            table.add(ALL_CPUS, line, number)
            self._heading = None
            return True
        if sum(_NUMBER.fullmatch(cell) is not None for cell in cells[:3] + cells[-2:]) < min(3, table.width):
            return False
        if clocks.STAMP.fullmatch(line.strip()):
            return False
        if self._lone_name and len(cells) == table.width:  # -h before 11.7.2
            name, self._lone_name, self._after_text = self._lone_name, None, False
        elif _NUMBER.fullmatch(cells[-1 if heading.name_last else 0]) and len(cells) <= table.width:
            self.reports.source.skip(number)
            return True
        else:
            name = cells.pop(-1 if heading.name_last else 0)
            # iostat puts a space before the name of a group.
            if heading.name_last:
                is_group = line.rstrip().endswith(f"  {name}") and not line.rstrip().endswith(f"   {name}")
            else:
                is_group = len(line) - len(line.lstrip()) == heading.indent + 1
            if is_group:
                self.groups.add(name)
        # Where grep has removed the headings, a device that comes again begins the next report.
        if table.last_seen.get(name) == self.reports.current:
            self._start_report()
        if table.last_report != self.reports.current:
            table.show(self.reports.current)
            self._has_tables = True
        table.add(name, " ".join(cells), number)
        return True
